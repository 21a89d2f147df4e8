// Everything that Go needs to know of an element to recognise it again.

import { cookieNoticeAround } from './cookies';
import { checkedState, controlAround, controlKind, isDisabled, isSecret } from './kinds';
import { badgeOf, hash, iconOf, type Names, namesOf } from './names';
import { report } from './registry';
import { hasReadToEnd } from './scroll';
import { type Surroundings, surroundingsOf } from './surroundings';
import { type Piece, piecesOf, shownText, tidy } from './text';
import { closest, focused, parentOf, upFrom } from './tree';
import { faceOf, scrollerOf } from './visible';

export interface Facts extends Names, Surroundings {
  id: number;
  kind: string;
  parts: Piece[];
  badge: string;
  hidden: boolean;
  disabled: boolean;
  password: boolean;
  cookies: boolean;
  /** Its form also asks for a password. */
  withPassword: boolean;
  checked?: boolean;
  state: string;
  /** Two elements with the same one do the very same thing. */
  does: string;
  hints: Record<string, string | string[] | boolean>;
}

const hasOwnText = (el: Element): boolean => [...el.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');

/** An SVG that is too big for an icon: a chart, a map, a diagram. */
export const isDrawing = (el: Element): boolean => el instanceof SVGSVGElement && el.clientWidth > 100 && el.clientHeight > 64;

/** The labelled shape that was pressed or, with none, the whole drawing. */
function partOfDrawing(start: Element, svg: Element): Element {
  const words = (el: Element): string => tidy(el.textContent);
  let part = closest(start, (el) => el === svg || words(el) !== '' || el.ariaLabel !== null) ?? svg;
  if (part === svg || piecesOf(part, 4).length > 3) return svg;
  const smallEnough = (el: Element): boolean => el.getBoundingClientRect().width < svg.clientWidth / 2;
  for (let up = parentOf(part); up && up !== svg && words(part) && words(up) === words(part) && smallEnough(up); up = parentOf(up)) part = up;
  return smallEnough(part) ? part : svg;
}

/** The thing that a person means when they press on this element. */
export function subjectOf(start: Element): Element {
  const control = controlAround(start);
  const label = closest(start, 'label');
  if (label instanceof HTMLLabelElement && label.control && (!control || control.contains(label))) return label.control;
  if (control) return control;
  const svg = closest(start, 'svg');
  if (svg) return isDrawing(svg) ? partOfDrawing(start, svg) : svg;
  let el = start;
  for (let parent = parentOf(el); parent; el = parent, parent = parentOf(el)) {
    const inSentence = el.matches('b,strong,em,i,u,mark,span,slot') && hasOwnText(el) && hasOwnText(parent) && (parent.textContent?.length ?? 0) < 80;
    // A word with a pointer of its own is a link in all but markup.
    if (!inSentence || (getComputedStyle(el).cursor === 'pointer' && getComputedStyle(parent).cursor !== 'pointer')) break;
  }
  return el;
}

/** A control's kind; else text, a picture, or an area that holds several things. */
export function kindOf(el: Element): string {
  const kind = controlKind(el);
  if (kind) return kind;
  if (el === document.body || el === document.documentElement) return 'area';
  if (isDrawing(el)) return 'canvas';
  const pieces = piecesOf(el, 2).length;
  if (el instanceof SVGElement) return pieces > 0 && el.localName !== 'svg' ? 'text' : 'image';
  const box = el.getBoundingClientRect();
  if (el.matches('img,svg') || (pieces === 0 && box.width <= 64 && box.height <= 64)) return 'image';
  // Text is found again by the element that holds it, so a box around that element is an area.
  const holdsText = hasOwnText(el) || el.querySelector(':scope > :is(slot,mark,u)') !== null;
  return holdsText && (pieces === 1 || (pieces > 1 && shownText(el).length < 120)) ? 'text' : 'area';
}

function pathOf(el: Element): string {
  const position = (node: Element): number => {
    let n = 1;
    for (let other = node.previousElementSibling; other && n < 100; other = other.previousElementSibling) if (other.localName === node.localName) n++;
    return n;
  };
  return [...upFrom(el)].slice(0, 12).reverse().map((node) => node.localName + (position(node) > 1 ? `[${position(node)}]` : '')).join('/');
}

const PASSING_STATE = /focus|hover|active|selected|current|checked|open|expanded|pressed|highlight|dirty|touched|pristine|valid|blank|empty/i;

export const lastingClasses = (el: Element): string[] => [...el.classList].filter((name) => !PASSING_STATE.test(name)).slice(0, 8);

export function toggleState(el: Element): string {
  if (el.ariaPressed !== null) return el.ariaPressed === 'true' ? 'on' : 'off';
  const open = el.localName === 'summary' ? String(el.parentElement?.hasAttribute('open')) : el.ariaExpanded;
  return open === null ? '' : open === 'true' ? 'open' : 'closed';
}

export function formOf(el: Element): HTMLFormElement | undefined {
  return (el as Partial<HTMLInputElement>).form ?? undefined;
}

function doing(el: Element): string {
  if (el instanceof HTMLAnchorElement) return /^http/.test(el.href) && !el.getAttribute('href')?.startsWith('#') ? el.href : '';
  const form = formOf(el);
  if (!form || !el.matches('[type=submit],button:not([type])') || closest(el, 'tr,li')) return '';
  return [[...document.forms].indexOf(form), ...['name', 'value', 'formaction', 'onclick'].map((name) => el.getAttribute(name)), ...el.getAttributeNames().filter((name) => name.startsWith('data-')).map((name) => el.getAttribute(name))].join('|');
}

/** Code editors take their keys through a field that has the focus but cannot be seen. */
export const isUsable = (el: Element): boolean =>
  faceOf(el) !== undefined || el === document.body || el === document.documentElement || (el instanceof HTMLTextAreaElement && focused() === el);

/** `kind` may say "zone": a place to drop things on, whose contents come and go. */
export function factsOf(el: Element, kind = kindOf(el)): Facts {
  const attribute = (name: string): string => tidy(el.getAttribute(name), 120);
  const names = namesOf(el, kind);
  const parts = kind === 'link' || kind === 'option' ? piecesOf(el, 8) : [];
  const form = formOf(el);
  const own = kind === 'area' && el !== document.body ? piecesOf(el, 10).filter((piece) => piece.text !== names.name) : [];
  return {
    id: report(el),
    kind,
    ...names,
    ...surroundingsOf(el, own.length < 9 ? own : []),
    parts: parts.length > 1 ? parts : [],
    badge: badgeOf(el),
    hidden: !isUsable(el),
    disabled: isDisabled(el),
    password: isSecret(el),
    cookies: cookieNoticeAround(el) !== undefined,
    withPassword: Boolean(form?.querySelector('[type=password]')?.checkVisibility()),
    checked: checkedState(el),
    state: toggleState(el),
    does: doing(el),
    hints: {
      tag: el.localName,
      type: el instanceof HTMLInputElement || el instanceof HTMLButtonElement ? el.type : '',
      id: attribute('id'),
      field: attribute('name'),
      test_id: attribute('data-testid') || attribute('data-test') || attribute('data-qa') || attribute('data-cy'),
      href: el instanceof HTMLAnchorElement && doing(el) ? el.pathname + (el.search && `?${hash(el.search)}`) : '',
      classes: lastingClasses(el),
      icon: iconOf(el),
      path: pathOf(el),
      form: form ? (URL.parse(form.getAttribute('action') ?? '', document.baseURI)?.pathname ?? '') : '',
      autocomplete: attribute('autocomplete'),
      focused: focused() === el,
      read_to_end: hasReadToEnd(),
      listed: scrollY > 0 || scrollerOf(el) !== undefined,
    },
  };
}
