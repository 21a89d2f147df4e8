// Numbers by which Go names elements. A number stays with its element for the life of the document.

import { ITEM, isField } from './kinds';
import { closest, parentOf } from './tree';

const numbers = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const forget = new FinalizationRegistry<number>((id) => elements.delete(id));
const lastRead = new WeakMap<Element, string>();
let lastNumber = 0;

export function numberOf(el: Element): number {
  let id = numbers.get(el);
  if (id === undefined) {
    id = ++lastNumber;
    numbers.set(el, id);
    elements.set(id, new WeakRef(el));
    forget.register(el, id);
  }
  return id;
}

export function byNumber(id: number): Element | undefined {
  const el = elements.get(id)?.deref();
  return el?.isConnected ? el : undefined;
}

const NO_CLOCK = /\d+:\d\d|\d+ ?s(ec\w*)?\b/g;

/** How the row or card around the element begins. */
export function leadOf(el: Element): string {
  if (el.matches(ITEM)) return '';
  const item = closest(el, ITEM);
  let depth = 0;
  for (let branch = el, box = parentOf(el); box && box !== document.body && depth < 6; branch = box, box = parentOf(box), depth++) {
    if (item && box !== item) continue;
    if (!item && box.childNodes.length > 24) break;
    for (const part of box.childNodes) {
      const text = part === branch || (part instanceof Element && part.matches('button,script,style')) ? '' : part.textContent?.trim();
      if (text) return text.slice(0, 80).replace(NO_CLOCK, '');
    }
    if (item) break;
  }
  return '';
}

const wordsOn = (el: Element): string => `${isField(el) ? '' : el.textContent?.slice(0, 200)}|${el.ariaLabel}`.replace(NO_CLOCK, '');

export const rowWords = (el: Element): string => `${wordsOn(el)}|${leadOf(el)}`;

/** Numbers an element that Go is being told about, and notes what it and its row said. */
export function report(el: Element): number {
  lastRead.set(el, rowWords(el));
  return numberOf(el);
}

/** Lists reuse their elements for other rows, so the same element may no longer be the same thing. */
export const rewritten = (el: Element): boolean => lastRead.has(el) && lastRead.get(el) !== rowWords(el);
