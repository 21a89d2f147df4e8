// Reads and prepares form fields.

import { checkedState, isDisabled, valueOf } from './kinds';
import { byNumber } from './registry';
import { tidy } from './text';
import { contains, focused } from './tree';
import { isVisible } from './visible';

export interface Field {
  gone?: boolean;
  value?: string;
  checked?: boolean;
  focused?: boolean;
  readOnly?: boolean;
  multiple?: boolean;
  options?: { label: string; value: string; selected: boolean; disabled: boolean }[];
}

// A field that a step replaces keeps its last value here, so it is still read after it has left the page.
let current: Element | undefined;
let currentId = 0;

/** Lists that depend on another hide the options that do not apply. */
const isLeftOut = (option: Element): boolean => [option, option.closest('optgroup')].some((el) => el && getComputedStyle(el).display === 'none');

export function readField(id: number): Field {
  const el = byNumber(id) ?? (id === currentId ? current : undefined);
  if (!el) return { gone: true };
  [current, currentId] = [el, id];
  const field: Field = {
    gone: !el.isConnected,
    value: valueOf(el),
    checked: checkedState(el),
    focused: contains(el, focused()),
    readOnly: el.matches('input[readonly],textarea[readonly]') || isDisabled(el),
  };
  if (!(el instanceof HTMLSelectElement)) return field;
  const options = [...el.options].map((option) => ({ label: tidy(option.label), value: option.value, selected: option.selected, disabled: option.matches(':disabled') || isLeftOut(option) }));
  return { ...field, multiple: el.multiple, options };
}

function caretEnds(el: Element, { focusNode, focusOffset, isCollapsed }: Selection): boolean {
  if (!isCollapsed || !focusNode || !el.contains(focusNode)) return false;
  const rest = document.createRange();
  rest.selectNodeContents(el);
  rest.setStart(focusNode, focusOffset);
  return !/[^\s\u200b\ufeff]/.test(rest.toString());
}

/** Focuses a field, with all of its text selected or the caret at its end. */
export function enterField(id: number, replace: boolean): Field {
  const el = byNumber(id);
  if (!(el instanceof HTMLElement)) return { gone: true };
  if (!contains(el, focused()) || !document.hasFocus()) el.focus();
  const selection = getSelection();
  // Moving the caret would drop a style, such as bold, that was just switched on for what comes next.
  if (!replace && el.isContentEditable && selection && caretEnds(el, selection)) return readField(id);
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) el.select();
  else if (el.isContentEditable && valueOf(el) !== '') selection?.selectAllChildren(el);
  if (!replace) selection?.modify('move', 'forward', 'documentboundary');
  return readField(id);
}

export function focus(id: number): Field {
  const el = byNumber(id);
  if (el instanceof HTMLElement && !contains(el, focused())) el.focus();
  return readField(id);
}

function announce(el: HTMLElement): void {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Sets what has no keys to type it with: a date, a colour, a slider. */
export function setValue(id: number, value: string): Field {
  const el = byNumber(id);
  if (el instanceof HTMLInputElement && el.value !== value) {
    el.focus();
    el.value = value;
    announce(el);
  }
  return readField(id);
}

/** Quietly selects the option above one, so that a single real ArrowDown chooses it. */
export function poise(id: number, position: number): Field {
  const el = byNumber(id);
  if (el instanceof HTMLSelectElement) {
    el.focus();
    if (focused() === el) el.selectedIndex = position - 1;
  }
  return readField(id);
}

/** Chooses options in one move: walking a list with the arrow keys would fire a change for each on the way. */
export function choose(id: number, positions: number[]): Field {
  const el = byNumber(id);
  if (el instanceof HTMLSelectElement && [...el.options].some((option, i) => option.selected !== positions.includes(i))) {
    el.focus();
    if (el.multiple) [...el.options].forEach((option, i) => (option.selected = positions.includes(i)));
    else el.selectedIndex = positions[0] ?? -1;
    announce(el);
  }
  return readField(id);
}

// Fields that were filled since the last press: what each held before, and what the filling made of it.
const filled = new Map<Element, { before: string; after: string }>();

const stateOf = (el: Element): string => String(checkedState(el) ?? valueOf(el));

export function noteFilling(el: Element): void {
  if (!filled.has(el) && !el.matches('[type=radio],[role=radio],[role=combobox]')) filled.set(el, { before: stateOf(el), after: stateOf(el) });
}

export function noteFilled(el: Element): void {
  const field = filled.get(el);
  if (field) field.after = stateOf(el);
}

/** The digits of a number however it is laid out, or undefined for other text. */
function digitsOf(text: string): string | undefined {
  if (!/^[^\p{L}]*\d[^\p{L}]*$/u.test(text) || /\d[-/:]\d/.test(text)) return undefined;
  return text.replace(/[.,](\d\d?)\D*$/, (_, cents: string) => cents.replace(/0+$/, '')).replace(/\D/g, '').replace(/^0+/, '');
}

/** The just-filled fields that have gone back to what they held before, or whose number the page has changed. */
export function spoilt(): Element[] {
  const isSpoilt = (now: string, before: string, after: string): boolean =>
    now !== after && (now === before || (digitsOf(after) !== undefined && digitsOf(now) !== undefined && digitsOf(now) !== digitsOf(after)));
  return [...filled].filter(([el, { before, after }]) => el.isConnected && isVisible(el) && isSpoilt(stateOf(el), before, after)).map(([el]) => el);
}

export const forgetFilled = (): void => filled.clear();
