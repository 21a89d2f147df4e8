// What the page tells its user: notices, confirmations and errors.

import { ITEM } from './kinds';
import { listen } from './listen';
import { namesOf } from './names';
import { shownText } from './text';
import { closest, queryAll } from './tree';
import { isOnShow } from './visible';
import { changeCount, onChange } from './watch';

export interface Message {
  text: string;
  /** The page marks it as a message, by role or class. */
  marked: boolean;
  alert: boolean;
  /** Its class says "error" or the like. */
  flagged: boolean;
  colour: '' | 'red' | 'green';
}

const FLAGGED = '[class*=error i],[class*=invalid i],[id*=error i]';
const ALERT = '[role=alert],[role=alertdialog],[aria-live=assertive]';
const MARKED = `${FLAGGED},${ALERT},[role=status],[aria-live=polite],output,[class*=alert i],[class*=toast i],[class*=snackbar i],[class*=flash i],[class*=success i]`;
const MOST_TOUCHED = 40;

const told = new WeakMap<Element, string>();
const touched = new Set<Element>();

onChange((records) => {
  for (const record of records.slice(-MOST_TOUCHED)) {
    const nodes = record.type === 'childList' ? [...record.addedNodes].slice(0, 5) : [record.target];
    for (const node of nodes) {
      const el = node instanceof Element ? node : node.parentElement;
      if (el) touched.add(el);
    }
  }
  for (const oldest of touched) if (touched.size > MOST_TOUCHED) touched.delete(oldest);
});

// The browser's own "Please fill out this field" bubble is not in the page. It shows on the field that then takes the focus.
let invalid: Element[] = [];
listen('invalid', (event) => void (event.target instanceof Element && invalid.push(event.target)));
listen('pointerdown', () => (invalid = []));
listen('keydown', () => (invalid = []));

function takeRefusal(): Message | undefined {
  const field = invalid[0];
  invalid = [];
  if (!(field instanceof HTMLElement) || field !== document.activeElement || !('validationMessage' in field)) return undefined;
  const text = `${namesOf(field, 'textbox').name}: ${String(field.validationMessage)}`;
  return { text, marked: true, alert: true, flagged: true, colour: 'red' };
}

function colourOf(el: Element): Message['colour'] {
  if (el.matches('[class*=success i]')) return 'green';
  const style = getComputedStyle(el.firstElementChild && !el.firstChild?.nodeValue?.trim() ? el.firstElementChild : el);
  for (const colour of [style.color, getComputedStyle(el).backgroundColor]) {
    const [r = 0, g = 0, b = 0, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
    if (alpha > 0 && r > 110 && g < r * 0.45 && b < r * 0.55) return 'red';
    if (alpha > 0 && g > 80 && r < g * 0.6 && b < g * 0.7) return 'green';
  }
  return '';
}

function textOf(el: Element): string {
  const small = (el.textContent?.length ?? 0) < 1200 && !el.matches('input,select,textarea,button,a,label,body') && !el.querySelector('input,select,textarea,table');
  return small && el.isConnected && isOnShow(el) ? shownText(el, 300) : '';
}

let marked: Element[] = [];
let markedAt = -1;
let standing: string[] = [];

/** All the marked messages at the last call of newMessages. The same "Saved" twice running is not new. */
export const standingMessages = (): string[] => standing;

/** The messages that have appeared or changed since the last call. */
export function newMessages(): Message[] {
  if (markedAt !== changeCount()) [marked, markedAt] = [queryAll(MARKED).slice(0, 200), changeCount()];
  const plain = [...touched].filter((el) => !closest(el, `${ITEM},[role=option],[contenteditable]`));
  touched.clear();
  const messages = new Map<string, Message>();
  for (const el of new Set([...marked, ...plain])) {
    const text = textOf(el);
    const fresh = text !== '' && told.get(el) !== text;
    told.set(el, text);
    if (!fresh) continue;
    const same = messages.get(text);
    const inData = el.closest('td,[role=gridcell]') !== null && !el.matches(ALERT) && !el.closest('td')?.querySelector('input,select,textarea');
    if (inData) continue;
    const colour = same?.colour || colourOf(el);
    messages.set(text, {
      text,
      marked: same?.marked || el.matches(MARKED) || colour === 'green',
      alert: same?.alert || el.matches(ALERT),
      flagged: same?.flagged || el.matches(FLAGGED),
      colour,
    });
  }
  standing = marked.flatMap((el) => told.get(el) || []).slice(0, 12);
  const refusal = takeRefusal();
  return [...(refusal ? [refusal] : []), ...messages.values()].slice(0, 12);
}
