// What using an element would set off, as far as the page's markup tells.

import { formOf, kindOf } from './facts';
import { checkedState, controlKind, isPassword, isSecret, valueOf } from './kinds';
import { pictureOn } from './looks';
import { namesOf } from './names';
import { byNumber } from './registry';
import { tidy } from './text';
import { closest, contains, queryAll, upFrom } from './tree';
import { faceOf } from './visible';

export interface Entered {
  label: string;
  /** Empty for a password. */
  value: string;
  typed: boolean;
  secret: boolean;
  password: boolean;
  autocomplete: string;
}

export interface Stakes {
  link: string;
  /** What the picture on an element with no name shows. */
  picture: string;
  /** The form that would be sent, with the name of the button that sends it and the fields that say what for. */
  submission?: { button: string; method: string; action: string; params: string };
  /** The fields of its form or, with none, those close by. */
  fields: Entered[];
  /** For a field, the names of the buttons close by. */
  beside: string[];
}

const NEARBY_BOXES = 4;
const MOST = 40;

const nameOf = (el: Element): string => namesOf(el, kindOf(el)).name;
const submits = (el: Element): boolean => (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && (el.type === 'submit' || el.type === 'image');
const holdsValue = (el: Element): boolean => ['textbox', 'select', 'checkbox', 'radio', 'file'].includes(controlKind(el));

/** A field called "action" or "getAttribute" hides its form's own property of that name. */
const attribute = (el: Element | undefined, name: string): string | null => (el ? Element.prototype.getAttribute.call(el, name) : null);

function nearest(el: Element, among: Element[]): Element[] {
  for (const box of [...upFrom(el)].slice(0, NEARBY_BOXES + 1)) {
    const inside = among.filter((other) => contains(box, other));
    if (inside.length > 0) return inside.slice(0, MOST);
  }
  return [];
}

function entered(field: Element): Entered {
  const checked = checkedState(field);
  const value = checked === undefined ? valueOf(field) : checked ? 'yes' : '';
  return {
    label: nameOf(field), value: isPassword(field) ? '' : tidy(value, 2000), typed: controlKind(field) === 'textbox',
    secret: isSecret(field), password: isPassword(field), autocomplete: attribute(field, 'autocomplete') ?? '',
  };
}

export function stakes(id: number, byEnter: boolean): Stakes | null {
  const el = byNumber(id);
  if (!el) return null;
  const pressed = closest(el, 'button,input') ?? el;
  const form = formOf(pressed);
  const controls = queryAll('input,button,select,textarea,[contenteditable],[role=button]').filter((other) => !form || formOf(other) === form || contains(form, other));
  const fields = controls.filter(holdsValue);
  const href = attribute(closest(el, 'a[href],area[href]'), 'href');
  const found: Stakes = {
    link: href === null ? '' : (URL.parse(href, document.baseURI)?.href ?? ''),
    picture: nameOf(el) || holdsValue(el) ? '' : pictureOn(el),
    fields: (form ? fields : nearest(el, fields.slice(0, 1000))).filter(faceOf).slice(0, MOST).map(entered),
    beside: byEnter ? nearest(el, controls.filter((other) => controlKind(other) === 'button').slice(0, 1000)).map(nameOf) : [],
  };
  const implicit = byEnter && pressed instanceof HTMLInputElement && controlKind(pressed) !== 'button';
  if (!form || !(implicit || submits(pressed))) return found;
  const button = implicit ? controls.find(submits) : pressed;
  const stating = controls.filter((other): other is HTMLInputElement => other === button || other.matches('[type=hidden]'));
  found.submission = {
    button: button ? nameOf(button) : '',
    method: (attribute(button, 'formmethod') ?? attribute(form, 'method') ?? '').toUpperCase() === 'POST' ? 'POST' : 'GET',
    action: URL.parse((attribute(button, 'formaction') ?? attribute(form, 'action')) || location.href, document.baseURI)?.href ?? '',
    params: String(new URLSearchParams(stating.slice(0, MOST).map((field) => [field.name, field.value.slice(0, 80)]))),
  };
  return found;
}
