// Which elements react to the mouse although their markup does not say so.

import { closest } from './tree';

const listening = new WeakSet<Element>();
const dropZones = new WeakSet<Element>();
const offered = new WeakSet<Element>();

/** Go reports the elements that have a click listener, which no script can see. */
export function markClickable(...nodes: Node[]): void {
  for (const node of nodes) if (node instanceof Element) listening.add(node);
}

/** Go reports the elements that listen for a drop. */
export function markDropZone(...nodes: Node[]): void {
  for (const node of nodes) if (node instanceof Element && node !== document.body && node !== document.documentElement) dropZones.add(node);
}

export const listens = (el: Element): boolean => listening.has(el) || el.hasAttribute('onclick');

export const isDropZone = (el: Element): boolean => dropZones.has(el);

/** Notes that the model was told of this element as a thing of its own, inside another that can be clicked. */
export const offerApart = (el: Element): void => void offered.add(el);

/** Whether a press on `hit` would go to such a thing, such as a row's bin, and not to `el`. */
export function goesToInner(el: Element, hit: Element): boolean {
  const taker = closest(hit, (up) => up === el || offered.has(up));
  return taker !== undefined && taker !== el && el.contains(taker);
}
