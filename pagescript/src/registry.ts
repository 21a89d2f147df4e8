// Numbers by which Go names elements. A number stays with its element for the life of the document.

import { ITEM, isField } from './kinds';
import { closest } from './tree';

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

/** The element's own words and the start of its row's, less any running clock. */
function wording(el: Element): string {
  const own = isField(el) ? '' : (el.textContent ?? '');
  let lead = '';
  for (const cell of closest(el, ITEM)?.childNodes ?? []) {
    if (!cell.contains(el) && (lead = cell.textContent?.trim() ?? '')) break;
  }
  return `${own.slice(0, 200)}|${el.ariaLabel}|${lead.slice(0, 80)}`.replace(/\d+:\d\d|\d+ ?s(ec\w*)?\b/g, '');
}

/** Numbers an element that Go is being told about, and notes what it said. */
export function report(el: Element): number {
  lastRead.set(el, wording(el));
  return numberOf(el);
}

/** Lists reuse their elements for other rows, so the same element may no longer be the same thing. */
export const rewritten = (el: Element): boolean => lastRead.has(el) && lastRead.get(el) !== wording(el);
