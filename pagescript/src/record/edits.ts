// What ends up in a field, however it got there.

import { noteFilled, noteFilling } from '../fields';
import { controlAround, controlKind, isSecret, valueOf } from '../kinds';
import { listen } from '../listen';
import { numberOf } from '../registry';
import { portrait } from '../search';
import { origin } from '../tree';
import { beginGesture, continueGesture, signal, soon } from './signal';

/** A spell of editing one field. */
interface Edit {
  el: Element;
  /** What the field held and kept. */
  kept: string;
  /** The keys, while they have only added to the end. A field may show them differently. */
  typed?: string;
}

let edit: Edit | undefined;
/** The element of the last real press or key. A script can cause a trusted input event, but not one of those. */
let touched: Element | undefined;
const files: File[] = [];

export function noteTouched(el: Element): void {
  if (edit && edit.el === el) edit.typed = undefined;
  else edit = undefined;
  touched = el;
}

export function noteKey(el: Element, movesCaret: boolean): void {
  touched = el;
  struck = undefined;
  if (edit && movesCaret) edit.typed = undefined;
}

export const endEdit = (): void => void (edit = undefined);

function isAllSelected(el: Element): boolean {
  const squeeze = (text: string | undefined): string => (text ?? '').replace(/\s/g, '');
  const plain = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
  const selected = plain && el.selectionStart !== null ? el.value.slice(el.selectionStart, el.selectionEnd ?? 0) : getSelection()?.toString();
  return squeeze(selected) === squeeze(valueOf(el)) || /^[\s()_/.-]*$/.test(valueOf(el));
}

function report(current: Edit): void {
  const { el, kept, typed } = current;
  const options = el instanceof HTMLSelectElement ? [...el.selectedOptions].map((option) => option.label.replace(/\s+/g, ' ').trim()) : undefined;
  noteFilled(el);
  signal('value', { id: numberOf(el), value: valueOf(el), kept, typed, options, multiple: el.matches('select[multiple]'), secret: isSecret(el) });
}

function editOf(el: Element): Edit {
  if (edit?.el !== el) {
    beginGesture();
    edit = { el, kept: valueOf(el), typed: '' };
    signal('edit', { portrait: portrait(el) });
  }
  continueGesture();
  return edit;
}

/** `text` is what is being added, or undefined for any other change. */
function noteEdit(el: Element, text: string | undefined): void {
  const current = editOf(el);
  if (isAllSelected(el) && (valueOf(el) !== '' || !current.typed)) Object.assign(current, { kept: '', typed: text === undefined ? '' : text });
  else current.typed = text === undefined || current.typed === undefined ? undefined : current.typed + text;
  noteFilling(el);
  signal('typing');
  soon(() => report(current));
}

let struck: string | undefined;

export function noteKeystroke(el: Element, character: string | undefined): void {
  noteEdit(el, character);
  struck = character;
}

export function keepFiles(chosen: File[]): number[] {
  return chosen.map((file) => files.push(file) - 1);
}

export const keptFile = (position: number): File | undefined => files[position];

const reported = new WeakMap<Element, File | undefined>();

function reportFiles(input: HTMLInputElement): void {
  const chosen = [...(input.files ?? [])];
  if (chosen.length === 0 || reported.get(input) === chosen[0]) return;
  reported.set(input, chosen[0]);
  signal('files', { portrait: input.isConnected ? portrait(input) : undefined, files: keepFiles(chosen) });
}

/** A file field that is not in the page sends no events to the window. */
export function watchChooser(input?: Node): void {
  if (!(input instanceof HTMLInputElement)) return;
  input.addEventListener('input', (event) => event.isTrusted && reportFiles(input), true);
  if (!input.isConnected) reportFiles(input);
}

function changed(el: Element): void {
  const kind = controlKind(el);
  if (el instanceof HTMLInputElement && kind === 'file') return reportFiles(el);
  const hasNoBeforeInput = kind === 'select' || el.matches('input:is([type=range],[type=color],[type^=date],[type=time],[type=month],[type=week],[type=number],[list])');
  if (kind === 'textbox' && edit?.el === el && !hasNoBeforeInput && !el.matches(':autofill')) return;
  if (el.matches(':autofill') ? !navigator.userActivation.hasBeenActive : !hasNoBeforeInput || touched !== el) return;
  const current = editOf(el);
  Object.assign(current, { kept: '', typed: undefined });
  signal('typing');
  report(current); // At once: a list may send its form as it changes.
}

export function recordEdits(): void {
  listen('beforeinput', (event) => {
    const el = controlAround(origin(event));
    const breaksLine = /^insert(LineBreak|Paragraph)$/.test(event.inputType);
    if (!el || controlKind(el) !== 'textbox' || (breaksLine && el instanceof HTMLInputElement) || event.inputType.startsWith('format')) return;
    const counted = edit?.el === el && event.inputType === 'insertText' && event.data === struck;
    struck = undefined;
    if (counted && edit) return soon(report.bind(null, edit));
    if (breaksLine) signal('newline');
    noteEdit(el, breaksLine ? '\n' : event.inputType === 'insertText' ? (event.data ?? '') : undefined);
    if (edit && !/^insert(Text|LineBreak|Paragraph)$/.test(event.inputType) && !event.inputType.startsWith('delete')) edit.typed = undefined;
  });
  // Editors that do their own pasting cancel the event before any beforeinput.
  for (const type of ['paste', 'cut'] as const) {
    listen(type, (event) => {
      const el = controlAround(origin(event));
      if (!el || controlKind(el) !== 'textbox') return;
      noteEdit(el, undefined);
      if (edit) edit.typed = undefined;
    });
  }
  listen('input', (event) => {
    const el = controlAround(origin(event));
    if (el) changed(el);
  });
  // A slider that the page draws has no input event.
  for (const type of ['pointerup', 'keyup'] as const) {
    listen(type, () => {
      if (!touched?.matches('[role=slider][aria-valuenow]:not(input)')) return;
      const current = editOf(touched);
      Object.assign(current, { kept: '', typed: undefined });
      signal('typing');
      soon(() => report(current));
    });
  }
}
