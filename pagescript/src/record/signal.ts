// Tells Go what the person did, and what the page did in answer.

import { newMessages } from '../messages';
import { pageFacts } from '../page';
import { changeCount, onChange, watch } from '../watch';

/** Go's binding. It exists only in this isolated world, so the page cannot call it. */
declare const errandSignal: (payload: string) => void;

const AT_ONCE_MS = 300;
const LISTEN_MS = 15_000;

let lastGesture = -Infinity;
let toldChange = true;
let looking = 0;
let beforeNext: (() => void) | undefined;

export function signal(type: string, facts: object = {}): void {
  errandSignal(JSON.stringify({ type, ...facts }));
}

export const lastGestureAt = (): number => lastGesture;

function look(): void {
  clearTimeout(looking);
  looking = 0;
  const messages = newMessages();
  if (messages.length > 0) signal('seen', { messages });
}

/** Has `report` run once the page has reacted, or before the next gesture if that comes sooner. */
export function soon(report: () => void): void {
  beforeNext = report;
  setTimeout(flush);
}

function flush(): void {
  const report = beforeNext;
  beforeNext = undefined;
  report?.();
}

/** Closes the books on the gesture before. Call it ahead of signalling a new one. */
export function beginGesture(): void {
  flush();
  watch();
  changeCount();
  look();
  toldChange = false;
  continueGesture();
}

export function continueGesture(): void {
  lastGesture = performance.now();
}

export function reportPage(): void {
  signal('page', { page: pageFacts(), messages: newMessages() });
}

export function reportChanges(): void {
  onChange(() => {
    const since = performance.now() - Math.max(lastGesture, 0);
    if (!toldChange && since < AT_ONCE_MS) {
      toldChange = true;
      signal('changed');
    }
    if (since < LISTEN_MS) looking ||= setTimeout(look, 60);
  });
}
