// The whole document as a list, for Go to mask and then search. No query comes here, so none can probe a secret.

import { checkedState, isSecret, UNSEEN, valueOf } from './kinds';
import { byNumber, numberOf } from './registry';
import { isLigature } from './text';
import { childrenOf, parentOf } from './tree';
import { boxOf, labelsOf } from './visible';

/** An element or a text, in reading order. */
interface Item {
  depth: number;
  tag?: string;
  text?: string;
  /** Names and values in turn. */
  attrs?: string[];
  hidden?: boolean;
  /** Set apart from its neighbours by a line, or by a space. */
  apart?: 'line' | 'space';
  keepsLines?: boolean;
  struck?: boolean;
  frame?: number;
}

export interface Reading {
  title: string;
  items: Item[];
  cut: boolean;
  /** A field holds a password, code or card number; and one of those is drawn in clear. */
  filled: boolean;
  exposed: boolean;
}

const MOST_ITEMS = 400_000;
/** A longer attribute is dropped and not cut, since half a secret would not be masked. */
const LONGEST_ATTRIBUTE = 4000;
/** Pages copy a password into all sorts of attributes of its field. */
const HARMLESS = new Set(['id', 'name', 'type', 'class', 'placeholder', 'autocomplete', 'aria-label', 'required', 'disabled']);

let lastRead: Node[] = [];

function attributesOf(el: Element): [string, string][] {
  const attrs = new Map(el.getAttributeNames().map((name) => [name, el.getAttribute(name) ?? '']));
  if (el instanceof HTMLAnchorElement && attrs.has('href')) attrs.set('href', el.href);
  if (el instanceof HTMLImageElement) attrs.set('src', el.currentSrc || el.src);
  if (el instanceof HTMLInputElement) attrs.set('value', valueOf(el));
  const state = el instanceof HTMLOptionElement ? 'selected' : 'checked';
  attrs.delete(state);
  if (el instanceof HTMLOptionElement ? el.selected : checkedState(el)) attrs.set(state, '');
  const secret = isSecret(el);
  return [...attrs].filter(([name, value]) => (secret ? HARMLESS.has(name) : value.length <= LONGEST_ATTRIBUTE && name !== 'srcdoc' && !value.startsWith('data:')));
}

/** For each numbered element, the names and values of those of some attributes that it has. */
export const chosenAttributes = (ids: number[], names: string[]): string[][] =>
  ids.map(byNumber).map((el) => (el ? attributesOf(el).filter(([name]) => names.includes(name)) : []).flat());

/** What a field shows in place of children. */
function shownIn(el: Element): string | undefined {
  if (!el.matches('input,textarea,select')) return undefined;
  return isSecret(el) || el.matches('[type=checkbox],[type=radio]') ? '' : valueOf(el);
}

export function readAll(): Reading {
  const reading: Reading = { title: document.title, items: [], cut: false, filled: false, exposed: false };
  lastRead = [];
  const add = (node: Node, item: Item): void => {
    lastRead.push(node);
    reading.items.push(item);
  };

  function visit(el: Element, depth: number, undrawn: boolean): void {
    if (UNSEEN.has(el.localName) || el.matches('input[type=hidden i]')) return;
    if ((reading.cut ||= reading.items.length >= MOST_ITEMS)) return;
    const style = getComputedStyle(el);
    undrawn ||= (style.display !== 'contents' && !el.checkVisibility()) || isLigature(el);
    const styledAway = el instanceof HTMLInputElement && checkedState(el) !== undefined && labelsOf(el).some((label) => label.checkVisibility());
    const hidden = ((undrawn || style.visibility !== 'visible') && !styledAway) || undefined;
    const item: Item = { depth, tag: el.localName, attrs: attributesOf(el).flat(), hidden };
    if (!/^(inline|contents|ruby.*)$/.test(style.display)) item.apart = style.display.startsWith('inline') ? 'space' : 'line';
    if (/^(pre|break)/.test(style.whiteSpace) || el.localName === 'textarea') item.keepsLines = true;
    if (style.textDecorationLine.includes('line-through')) item.struck = true;
    add(el, item);
    if (el.matches('iframe,frame')) {
      item.frame = numberOf(el);
      return;
    }
    if (isSecret(el) && valueOf(el) !== '') {
      reading.filled = true;
      reading.exposed ||= !hidden && !el.matches('[type=password]');
      return;
    }
    const shown = shownIn(el);
    if (shown) add(el, { depth: depth + 1, text: shown, hidden });
    if (shown !== undefined && el.localName !== 'select') return;
    // A closed <details> and a box of skipped content are drawn, but their own text is not.
    const folded = el.matches('details:not([open])') || style.contentVisibility === 'hidden' || undefined;
    for (const node of childrenOf(el)) {
      if (node instanceof Element) visit(node, depth + 1, undrawn || shown !== undefined);
      else if (node instanceof Text && node.data) add(node, { depth: depth + 1, text: node.data, hidden: hidden ?? folded });
    }
  }

  if (document.firstElementChild) visit(document.firstElementChild, 0, false);
  return reading;
}

/** Scrolls to an item of the last reading. */
export function showRead(position: number): boolean {
  const node = lastRead[position];
  const el = node instanceof Element ? node : node && parentOf(node);
  if (!node || !el?.isConnected) return false;
  let box: Element | null = el;
  while (box && box.getClientRects().length === 0) box = parentOf(box);
  box?.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  // The text may be far down a tall box.
  const { top, bottom } = boxOf(node);
  if (bottom < 0 || top > innerHeight) scrollBy({ top: top - innerHeight / 2, behavior: 'instant' });
  return true;
}

/** The choices of a list that the page draws itself, open or not. */
export function listedOptions(id: number): { label: string; selected: boolean; disabled: boolean }[] {
  const el = byNumber(id);
  if (!el) return [];
  const root = el.getRootNode() as Document | ShadowRoot;
  const named = ['aria-controls', 'aria-owns', 'list'].flatMap((name) => el.getAttribute(name)?.split(/\s+/) ?? []).flatMap((name) => root.getElementById(name) ?? []);
  const choices = [el, ...named].flatMap((list) => [...list.querySelectorAll('option,[role=option],[role^=menuitem]')]);
  return [...new Set(choices)].map((choice) => ({
    label: choice instanceof HTMLOptionElement ? choice.value : choice.textContent,
    selected: choice.ariaSelected === 'true' || choice.ariaChecked === 'true',
    disabled: choice.ariaDisabled === 'true',
  }));
}
