// What an element is called.

import { computeAccessibleName } from 'dom-accessibility-api';
import { CELL, controlKind, HEADING, isField, ITEM } from './kinds';
import { collect, isLigature, type Piece, piecesOf, shapeOf, shownText, tidy } from './text';
import { childrenOf, closest, parentOf } from './tree';
import { boxOf, faceOf, isRendered, labelsOf } from './visible';

export interface Names {
  name: string;
  /** The name is only text that stands next to it. */
  guessed?: boolean;
  shown?: string;
  aliases?: string[];
}

const LABEL_GAP = 36;
const CARD = '[draggable=true],li,article,[role=listitem]';

function accessibleName(el: Element): string {
  const plain = el.childElementCount === 0 && el.matches('a,button:not([id])') && !el.ariaLabel && !el.hasAttribute('aria-labelledby');
  return tidy(plain ? el.textContent : computeAccessibleName(el, { hidden: !isRendered(el), computedStyleSupportsPseudoElements: false }));
}

/** The text right beside or above a field that the page gave no label. */
function neighbourText(el: Element, side: 'previousSibling' | 'nextSibling'): string {
  const box = (faceOf(el) ?? el).getBoundingClientRect();
  let from: Element | null = el;
  for (let depth = 0; from && depth < 4 && !from.matches(`${ITEM},form,body`); depth++, from = parentOf(from)) {
    for (let node = from[side]; node; node = node[side]) {
      if (node instanceof Element && !isRendered(node)) continue;
      if (node instanceof Element && (controlKind(node) || node.matches(HEADING) || node.querySelector('input,select,textarea,button'))) return '';
      const text = node instanceof Element ? shownText(node) : node instanceof Text ? tidy(node.data) : '';
      if (!text) continue;
      const other = boxOf(node);
      const sameLine = other.top < box.bottom && other.bottom > box.top;
      const above = side === 'previousSibling' && box.top - other.bottom < LABEL_GAP && other.left < box.right && other.right > box.left;
      return text.length <= 60 && (sameLine || above) ? text : '';
    }
  }
  return '';
}

/** In a row of bare checkboxes, the text before the first is the row's and not that one's. */
function isInMatrix(el: Element): boolean {
  const cell = el.parentElement;
  const bare = (each: Element | null | undefined): boolean => Boolean(each?.querySelector(':scope > [type=checkbox]')) && !tidy(each?.textContent);
  return bare(cell) && (bare(cell?.nextElementSibling) || bare(cell?.previousElementSibling));
}

/** A label that follows its field in the markup and is drawn on top of it. */
function floatingLabel(el: Element): string {
  const next = el.nextElementSibling;
  if (!next || controlKind(next) || getComputedStyle(next).position !== 'absolute') return '';
  const [box, label] = [el.getBoundingClientRect(), next.getBoundingClientRect()];
  return label.left < (box.left + box.right) / 2 && label.bottom > box.top - LABEL_GAP / 2 && label.top < box.bottom ? shownText(next, 60) : '';
}

/** The name as it reads: with a space at a line break, and without the word that an icon font draws as a picture. */
function readableName(el: Element): string {
  const name = accessibleName(el);
  const face = el.matches('input') ? labelsOf(el)[0] : el;
  if (!face?.firstElementChild || isField(face)) return name;
  const squeeze = (text: string | null): string => (text ?? '').replace(/\s/g, '');
  return squeeze(name) === squeeze(face.textContent) ? shownText(face) || name : name;
}

/** A box is known by its label or title, not by all that it holds. A drop zone is not even known by its first card. */
function areaName(el: Element, zone: boolean): string {
  if (el.ariaLabel || el.hasAttribute('aria-labelledby')) return accessibleName(el);
  if (el === document.body || el === document.documentElement) return '';
  let pieces: Piece[] = [];
  const isCard = (node: Node): boolean =>
    node instanceof Element && (node.matches(CARD) || node.querySelector(CARD) !== null || /grab|move/.test(getComputedStyle(node).cursor));
  collect([...childrenOf(el)].slice(0, 20).filter((node) => !zone || !isCard(node)), el, {}, pieces, 4);
  pieces = pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece.text));
  const own = pieces.length === 1 ? pieces[0] : pieces.find((piece) => piece.shape === shapeOf(el));
  return (pieces.find((piece) => piece.heading) ?? (zone ? own : pieces[0]))?.text ?? '';
}

export function namesOf(el: Element, kind: string): Names {
  if (kind === 'area' || kind === 'zone') return { name: areaName(el, kind === 'zone') };
  const field = isField(el) || kind === 'checkbox' || kind === 'radio';
  const onButton = el instanceof HTMLInputElement && kind === 'button' ? tidy(el.value) : '';
  const shown = isField(el) || kind === 'canvas' ? '' : onButton || shownText(el);
  const [placeholder, title] = [tidy(el.getAttribute('placeholder') ?? el.getAttribute('data-placeholder')), tidy(el.getAttribute('title'))];
  const given = kind === 'text' || (kind === 'treeitem' && !el.ariaLabel) ? shown : readableName(el) || shown || placeholder || title;
  let beside = '';
  if (field && (!given || given === placeholder) && !closest(el, CELL)?.closest('table')?.tHead && !isInMatrix(el)) {
    beside = (isField(el) ? floatingLabel(el) : neighbourText(el, 'nextSibling')) || neighbourText(el, 'previousSibling');
  }
  // A list's name often ends with its current choice, which is not who it is.
  const name = (kind === 'combobox' && shown && given.endsWith(` ${shown}`) ? given.slice(0, -shown.length).trim() : given) || beside;
  const aliases = [...new Set([placeholder, title, beside, tidy(el.ariaLabel)])].filter((alias) => alias && alias !== name);
  return { name, guessed: !given && beside !== '', shown, aliases };
}

/** A count in a bubble of its own at the end of a name. */
export function badgeOf(el: Element): string {
  const pieces = piecesOf(el, 4);
  const last = pieces.at(-1)?.text ?? '';
  return pieces.length > 1 && /^\d{1,3}\+?$/.test(last) ? last : '';
}

export function hash(text: string): string {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
  return (sum >>> 0).toString(36);
}

const ICON_CLASS = /^(fa|bi|mdi|ti|ri|pi|lucide|feather|glyphicon|ui-icon|icon)-(?!-|solid$|regular$|fw$|sm$|lg$)/;

/** Which picture stands on a control that has no words. */
export function iconOf(el: Element): string {
  for (const part of [el, ...[...el.querySelectorAll('*')].slice(0, 6)]) {
    const named =
      (isLigature(part) ? part.textContent : null) ??
      part.getAttribute('data-icon') ??
      [...part.classList].findLast((name) => ICON_CLASS.test(name)) ??
      (part.localName === 'use' ? (part.getAttribute('href') ?? part.getAttribute('xlink:href'))?.split('#').pop() : undefined);
    if (named) return tidy(named, 60);
    const suffixed = part.firstElementChild ? undefined : [...part.classList].findLast((name) => name.endsWith('-icon'));
    if (suffixed && !(part instanceof HTMLImageElement)) return suffixed;
    if (part instanceof HTMLImageElement) return part.src.startsWith('data:') ? hash(part.src) : tidy(part.src.split('?')[0]?.split('/').pop(), 60);
    if (part.localName === 'path') return hash(part.getAttribute('d') ?? '');
  }
  return '';
}
