// What the description says of one control.

import { shapeKind } from './drawing';
import { toggleState } from './facts';
import { checkedState, isDisabled, isField, isSecret, valueOf } from './kinds';
import { colourName, looksSelected, pictureOn } from './looks';
import { namesOf } from './names';
import { listens } from './reacting';
import { report } from './registry';
import { shownText, tidy } from './text';
import { canScroll } from './visible';

/** A run of text, a control, or the place of a frame. `away` is its distance from the viewport. */
export interface Line {
  away: number;
  text?: string;
  heading?: boolean;
  id?: number;
  kind?: string;
  value?: string;
  states?: string[];
  options?: string[];
}

const MOST_OPTIONS = 40;
/** Go shortens a value further, once it has masked it. */
const LONGEST_VALUE = 100_000;

export const isDraggable = (el: Element, cursor: string): boolean => el.getAttribute('draggable') === 'true' || /^(grab|move)$/.test(cursor);

export function scrollStates(el: Element): string[] {
  if (!canScroll(el)) return [];
  return [el.scrollTop > 1 && 'more-above', el.scrollTop + el.clientHeight < el.scrollHeight - 1 && 'more-below'].filter((state) => typeof state === 'string');
}

function statesOf(el: Element, kind: string): string[] {
  const checked = checkedState(el);
  const typed = el instanceof HTMLInputElement && kind === 'textbox' && el.type !== 'text';
  const unmarked = ['clickable', 'button', 'link'].includes(kind) && !toggleState(el);
  return [
    typed && el.type,
    el instanceof HTMLTextAreaElement && 'multiline',
    checked !== undefined && (checked ? 'checked' : 'unchecked'),
    isSecret(el) && valueOf(el) !== '' && 'filled',
    (el.ariaSelected === 'true' || (unmarked && looksSelected(el))) && 'selected',
    toggleState(el) || (kind === 'menuitem' && /true|menu/.test(el.ariaHasPopup ?? '') && 'submenu'),
    kind === 'clickable' && isDraggable(el, getComputedStyle(el).cursor) && 'draggable',
    el.matches('select[multiple]') && 'multiple',
    el.matches(':required') && 'required',
    el.matches('[readonly]') && 'readonly',
    el.matches('[aria-invalid=true],:user-invalid') && 'invalid',
    isDisabled(el) && 'disabled',
    ...(kind === 'textbox' ? scrollStates(el) : []),
  ].filter((state) => typeof state === 'string');
}

/** The entries under a folder have lines of their own. */
const isSublist = (el: Element): boolean => el.matches('ul,ol') && [...el.children].some(listens);

export function controlLine(el: Element, kind: string, away: number): Line {
  const names = namesOf(el, kind === 'clickable' ? 'text' : kind);
  const name = kind === 'clickable' && el.querySelector('ul,ol') ? shownText(el, 200, isSublist) : names.name;
  const states = statesOf(el, kind);
  const line: Line = { away, id: report(el), kind, text: name || names.aliases?.[0] || (isField(el) ? '' : pictureOn(el)), states };
  if (!line.text && el instanceof SVGGeometryElement) line.text = shapeKind(el);
  if (!line.text && (kind === 'clickable' || kind === 'button')) states.unshift(...[colourName(getComputedStyle(el).backgroundColor)].filter(Boolean));
  if (isField(el) && !isSecret(el)) line.value = valueOf(el).slice(0, LONGEST_VALUE);
  else if (names.shown && !names.name.includes(names.shown) && /[\p{L}\p{N}]/u.test(names.shown)) line.value = names.shown;
  if (el instanceof HTMLSelectElement) {
    line.options = [...el.options].slice(0, MOST_OPTIONS).map((option) => tidy(option.label, 60));
    if (el.options.length > MOST_OPTIONS) line.options.push(`… ${el.options.length - MOST_OPTIONS} more`);
  }
  return line;
}
