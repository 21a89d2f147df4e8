// Notices when the page changes.

import { onEachDocument } from './listen';
import { type Root, roots } from './tree';

const observed = new WeakSet<Root>();
const listeners: ((records: MutationRecord[]) => void)[] = [];
let changes = 0;
let lastRebuilt = 0;

const observer = new MutationObserver(note);

function note(records: MutationRecord[]): void {
  if (records.length === 0) return;
  changes++;
  // A ticking clock or an animation is not the page still being built.
  const isElement = (node: Node): boolean => node instanceof Element;
  if (records.some((record) => [...record.addedNodes].some(isElement) || [...record.removedNodes].some(isElement))) lastRebuilt = performance.now();
  for (const listener of listeners) listener(records);
}

/** Starts watching, or takes in shadow roots that are new. Nothing is watched while the page first loads. */
export function watch(): void {
  if (!observed.has(document)) lastRebuilt = performance.now();
  for (const root of roots()) {
    if (observed.has(root)) continue;
    observed.add(root);
    changes += root === document ? 0 : 1;
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  }
}

/** An action is about to happen, so the page is not settled however quiet it has been. */
export function stir(): void {
  watch();
  lastRebuilt = performance.now();
}

export const onChange = (listener: (records: MutationRecord[]) => void): void => void listeners.push(listener);

/** A count that grows with every change. */
export function changeCount(): number {
  watch();
  note(observer.takeRecords());
  return changes;
}

export function quietFor(): number {
  watch();
  return Math.round(performance.now() - lastRebuilt);
}

onEachDocument(() => (lastRebuilt = performance.now()));
