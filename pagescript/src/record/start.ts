// The recorder's half in the page. It only listens: no event is cancelled or delayed.

import { isSuspect } from '../hosts';
import { listen } from '../listen';
import { origin } from '../tree';
import { recordEdits } from './edits';
import { followPointer } from './hovers';
import { recordKeys } from './keys';
import { recordPointer } from './pointer';
import { reportChanges, reportPage, signal } from './signal';

interface Traversal extends Event {
  navigationType: string;
  userInitiated: boolean;
}

let recording = false;

export function record(): void {
  if (recording) return;
  recording = true;
  followPointer();
  recordPointer();
  recordEdits();
  recordKeys();
  reportChanges();

  for (const type of ['pointerover', 'focusin'] as const) {
    listen(type, (event) => {
      const el = origin(event);
      if (el && isSuspect(el)) signal('suspect');
    });
  }
  // Chrome reports history.back() just as it does the Back button.
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    const { navigationType, userInitiated } = event as Traversal;
    if (event.isTrusted && navigationType === 'traverse' && !userInitiated) signal('traverse');
  });
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', reportPage, { once: true });
  else reportPage();
  listen('pageshow', () => setTimeout(reportPage, 100));
}
