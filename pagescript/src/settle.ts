// Lets the page finish answering the last input before it is described.

import { listen } from './listen';
import { focused } from './tree';
import { nextFrame } from './turns';
import { changeCount, quietFor } from './watch';

/** Long enough for a panel to slide open, or for the pause after which a field suggests. */
const LONGEST_MS = 700;
const SUGGESTS = '[aria-autocomplete],[role=combobox]';

let inputAt = -Infinity;
let typedAt = -Infinity;

listen('pointerup', () => (inputAt = performance.now()));
listen('keyup', () => (inputAt = performance.now()));
listen('input', () => (inputAt = typedAt = performance.now()));

const isAnimating = (): boolean =>
  document.getAnimations().some(({ effect, playState }) => playState === 'running' && Number(effect?.getComputedTiming().endTime) <= LONGEST_MS);

function maySuggest(heard: boolean): boolean {
  const sinceTyping = performance.now() - typedAt;
  return sinceTyping < LONGEST_MS && quietFor() + 1 >= sinceTyping && Boolean(focused()?.matches(heard ? `${SUGGESTS},[autocomplete=off]` : SUGGESTS));
}

/** `heard` says that a script listens on the very field that was last typed in. */
export async function settle(heard: boolean): Promise<void> {
  while (performance.now() - inputAt < LONGEST_MS) {
    const before = changeCount();
    await nextFrame();
    if (changeCount() === before && !isAnimating() && !maySuggest(heard)) return;
  }
}
