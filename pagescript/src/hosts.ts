// Lists the elements that may hide a closed shadow root, for Go to look into.

import { addClosedRoot, customElementsWithoutRoot, queryAll, shadowOf } from './tree';

const examined = new WeakSet<Element>();
const MOST = 2000;

/** Any defined custom element may have one, and so may a plain box that takes up room with nothing in it. */
export function isSuspect(el: Element): boolean {
  if (examined.has(el) || shadowOf(el)) return false;
  const custom = el.localName.includes('-');
  if (custom && el.matches(':defined')) return true;
  if (el.firstChild || !(custom || el.matches('div,span,section,article,aside'))) return false;
  const box = el.getBoundingClientRect();
  return box.width > 30 && box.height > 12;
}

export function suspects(): Element[] {
  const found = [...customElementsWithoutRoot(), ...queryAll(':is(div,span,section,article,aside):empty')].filter(isSuspect).slice(0, MOST);
  for (const el of found) examined.add(el);
  return found;
}

export function adopt(...nodes: Node[]): void {
  for (const node of nodes) if (node instanceof ShadowRoot) addClosedRoot(node);
}
