// What sort of thing an element is, in the few words that Go and the model use.

import { closest } from './tree';

const ROLE_KINDS: Record<string, string> = {
  button: 'button', link: 'link', checkbox: 'checkbox', switch: 'checkbox', menuitemcheckbox: 'checkbox',
  radio: 'radio', menuitemradio: 'radio', combobox: 'combobox', option: 'option', menuitem: 'menuitem',
  tab: 'tab', treeitem: 'treeitem', slider: 'slider', gridcell: 'cell',
};

const INPUT_KINDS: Record<string, string> = {
  button: 'button', submit: 'button', reset: 'button', image: 'button',
  checkbox: 'checkbox', radio: 'radio', range: 'slider', file: 'file',
};

export const CONTROL = [
  'a[href],button,input,select,textarea,summary,option,canvas,[contenteditable],[aria-haspopup=listbox],body',
  ...Object.keys(ROLE_KINDS).map((role) => `[role=${role}]`),
].join();

export const ITEM = 'tr,li,article,[role=row],[role=listitem],[role=article]';
export const CELL = 'td,th,[role=cell],[role=gridcell],[role=rowheader]';
export const HEADING = 'h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]';
export const DIALOG = 'dialog,[role=dialog],[role=alertdialog],[aria-modal=true],.modal';
export const UNSEEN = new Set(['script', 'style', 'noscript', 'template', 'head', 'title', 'desc', 'defs']);

const isEditor = (el: Element): boolean =>
  el instanceof HTMLElement && el.isContentEditable && (el === document.body || !el.parentElement?.isContentEditable);

/** The kind of a control, or '' for anything else. */
export function controlKind(el: Element): string {
  if (el instanceof HTMLInputElement) return el.type === 'hidden' ? '' : (INPUT_KINDS[el.type] ?? 'textbox');
  if (el instanceof HTMLTextAreaElement || isEditor(el)) return 'textbox';
  if (el instanceof HTMLSelectElement) return 'select';
  if (el.getAttribute('aria-haspopup') === 'listbox') return 'combobox';
  const byRole = ROLE_KINDS[el.getAttribute('role') ?? ''];
  if (byRole) return byRole;
  switch (el.localName) {
    case 'a':
      return el.hasAttribute('href') ? 'link' : '';
    case 'button':
    case 'summary':
      return 'button';
    case 'option':
    case 'canvas':
      return el.localName;
  }
  return '';
}

export const isField = (el: Element): boolean => ['textbox', 'select', 'slider', 'file'].includes(controlKind(el));

export const controlAround = (el: Element | null): Element | undefined => closest(el, (up) => controlKind(up) !== '');

export function checkedState(el: Element): boolean | undefined {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) return el.checked;
  return el.ariaChecked === null ? undefined : el.ariaChecked === 'true';
}

export const isDisabled = (el: Element): boolean => el.matches(':disabled') || closest(el, '[aria-disabled=true]') !== undefined;

const passwordFields = new WeakSet<Element>();

const passwordMarks = new Set<string>();

/** A password field stays one when its "show" button turns it into plain text, or swaps it for a plain twin. */
export function isPassword(el: Element): boolean {
  if (!(el instanceof HTMLInputElement) || (el.type !== 'password' && el.type !== 'text')) return false;
  const marks = [el.name && `name:${el.name}`, el.id && `id:${el.id}`, el.placeholder.trim() && `placeholder:${el.placeholder}`].filter(Boolean);
  const dotted = (): boolean => /disc|circle|square/.test(getComputedStyle(el).getPropertyValue('-webkit-text-security'));
  if (el.type === 'password' || /-password$/.test(el.autocomplete) || marks.some((mark) => passwordMarks.has(mark)) || (el.matches(':focus') && dotted())) {
    passwordFields.add(el);
    for (const mark of marks) passwordMarks.add(mark);
  }
  return passwordFields.has(el);
}

/** One-time codes and card numbers are kept like passwords. */
export const isSecret = (el: Element): boolean => isPassword(el) || /one-time-code|cc-(number|csc)/.test(el.getAttribute('autocomplete') ?? '');

export function valueOf(el: Element): string {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join(', ');
  if (el instanceof HTMLInputElement && el.type === 'file') return [...(el.files ?? [])].map((file) => file.name).join(', ');
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (!(el instanceof HTMLElement) || !el.isContentEditable) return el.ariaValueNow ?? '';
  // innerText would double the break between paragraphs.
  const blocks = [...el.childNodes];
  const lines = blocks.every((node) => node instanceof HTMLParagraphElement) ? blocks.map((p) => p.innerText.replace(/\n$/, '')) : [el.innerText];
  return lines.join('\n').replace(/[\u200b\ufeff]/g, '').replace(/\u00a0/g, ' ').replace(/\n+$/, '');
}
