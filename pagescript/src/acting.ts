// The start and end of one action in this document.

import { expectPress, type Press, takePress } from './aim';
import { kindOf } from './facts';
import { forgetFilled, noteFilled, noteFilling, spoilt } from './fields';
import { type Message, newMessages, standingMessages } from './messages';
import { namesOf } from './names';
import { type PageFacts, pageFacts } from './page';
import { byNumber } from './registry';
import { nextTask, scriptsRun } from './turns';
import { changeCount, stir } from './watch';

let changesBefore = 0;
let submitting = false;
let filling: Element | undefined;

export interface Beginning {
  /** The names of filled fields that have lost their value. */
  emptied: string[];
  /** What the page has said since the last action ended. */
  messages: Message[];
  standing: string[];
}

/** Notes how things stand before an action. */
export function begin(id: number, purpose: 'fill' | 'submit' | 'other', press: boolean): Beginning {
  const el = byNumber(id);
  stir();
  changesBefore = changeCount();
  expectPress(press ? el : undefined);
  filling = purpose === 'fill' ? el : undefined;
  submitting = purpose === 'submit';
  if (filling) noteFilling(filling);
  return { emptied: submitting ? spoilt().map((field) => namesOf(field, kindOf(field)).name) : [], messages: newMessages(), standing: standingMessages() };
}

export interface Aftermath {
  page: PageFacts;
  press: Press;
  changed: boolean;
  messages: Message[];
  standing: string[];
}

/** With `afterTimers`, the page first gets to run what the action's own events queued. Chrome holds that back until it has drawn a frame. */
export async function aftermath(afterTimers: boolean): Promise<Aftermath> {
  const press = takePress();
  if (submitting && press !== 'missed' && press !== 'interrupted') forgetFilled();
  submitting = false;
  if (afterTimers) await nextTask();
  if (filling) noteFilled(filling);
  const changed = changeCount() > changesBefore;
  return { page: pageFacts(), press: scriptsRun() ? press : 'hit', changed, messages: newMessages(), standing: standingMessages() };
}
