// Gathers the elements that could be a recorded target. Go decides which one is, if any.

import { type Facts, factsOf, isDrawing, isUsable, kindOf, lastingClasses, subjectOf } from './facts';
import { CELL, CONTROL, controlKind, isField, ITEM, UNSEEN } from './kinds';
import { iconOf, namesOf } from './names';
import { type PageFacts, pageFacts } from './page';
import { byNumber } from './registry';
import { tidy } from './text';
import { closest, contains, focused, groupByAncestor, inPageOrder, parentOf, queryAll, roots, textNodes, upFrom } from './tree';

export interface Query {
  /** The kinds of control that could stand in for the target. */
  kinds: string[];
  /** The target's own kind. */
  kind: string;
  /** Its names, and pieces of the text that set it apart, in lower case. */
  names: string[];
  needles: string[];
  /** The first needle is of the target's own row. */
  inRow: boolean;
  /** Other names that mean the same. */
  synonyms?: string[];
  /** Leave out what has nothing in common with the target. */
  quick?: boolean;
  /** Any cell in a row that holds a needle will do. */
  cells?: boolean;
  tag: string;
  /** Its picture, when it had no name. */
  icon?: string;
  /** Its id, field name and test id. */
  marks: string[];
  classes: string[];
}

export interface Sighting {
  page: PageFacts;
  candidates: Facts[];
  /** Some candidates as likely as the best were left out. */
  overflow: boolean;
}

const FEW = 24;
const MOST = 120;
const CROWD = 500;
const WORD = /[\p{L}\p{N}]+/gu;

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Text and name differ in the spaces between boxes, and in the brackets around a count. */
const squeeze = (text: string): string => text.replace(/[\s()]/g, '');

function pattern(phrases: string[]): RegExp | undefined {
  const escaped = phrases.filter(Boolean).map((phrase) => phrase.replace(/[^\p{L}\p{N}]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`));
  return escaped.length > 0 ? new RegExp(`(?<![a-z0-9])(?:${escaped.join('|')})(?![a-z0-9])`, 'iu') : undefined;
}

const spacedText = (el: Element): string =>
  el.firstElementChild && el.childNodes.length < 12 ? [...el.childNodes].map((node) => (node instanceof Element ? spacedText(node) : node.textContent)).join(' ') : (el.textContent ?? '');

/** Returns a quick stand-in for an element's names. Working out the real ones for a whole page takes seconds. */
function roughNamer(): (el: Element) => string[] {
  const labels = new Map<Element | null, string>();
  for (const label of queryAll('label')) labels.set((label as HTMLLabelElement).control, label.textContent ?? '');
  return (el) => {
    const labelled = el.getAttribute('aria-labelledby') !== null || (el.firstElementChild !== null && !el.textContent?.trim()) || el.querySelector('slot');
    const own = labelled ? namesOf(el, kindOf(el)).name : isField(el) ? '' : spacedText(el);
    const value = el instanceof HTMLInputElement && controlKind(el) === 'button' ? el.value : '';
    return [own, el.firstElementChild && !isField(el) ? el.textContent : '', labels.get(el), el.ariaLabel, el.getAttribute('title'), el.getAttribute('placeholder'), el.getAttribute('alt'), value]
      .filter(Boolean)
      .map((text) => tidy(text).toLowerCase());
  };
}

function withText(words: RegExp, within?: Node[]): Element[] {
  const found: Element[] = [];
  for (const node of textNodes(within)) {
    // A highlight can cut a word in two.
    const cut = node.nextSibling && node.parentElement;
    const text = cut && cut.childNodes.length < 6 && !cut.firstElementChild?.firstElementChild ? cut.textContent : node.data;
    const parent = text && words.test(text) ? node.parentElement : null;
    if (parent && !UNSEEN.has(parent.localName)) found.push(parent);
  }
  return found;
}

/** On a crowded page, the rows that hold the first needle: the target can only be in one of them. */
function rowsOfNeedle([needle]: string[]): Element[] | undefined {
  const test = needle ? pattern([needle]) : undefined;
  const holders = test ? withText(test) : [];
  const rows = holders.flatMap((holder) => closest(holder, ITEM) ?? []);
  const plain = rows.length > 0 && rows.length === holders.length && rows.length <= MOST && roots().length === 1;
  return plain ? [...new Set(rows.map((row) => closest(parentOf(row), ITEM) ?? row))] : undefined;
}

const sharedClasses = (el: Element, query: Query): number => query.classes.filter((name) => el.classList.contains(name)).length;

/** Of the boxes, one inside another, that bear the name, keeps the one most like the recorded box. */
function areas(query: Query, words: RegExp | undefined): Element[] {
  if (!words) {
    const sameTag = queryAll(CSS.escape(query.tag || 'body'));
    const best = sameTag.reduce((most, el) => Math.max(most, sharedClasses(el, query)), 0);
    return sameTag.filter((el) => sharedClasses(el, query) === best || query.marks.includes(el.id));
  }
  const titles = [...withText(words), ...queryAll('[aria-label]').filter((el) => words.test(el.ariaLabel ?? ''))].slice(0, 500);
  const picked = titles.flatMap((title) => {
    const name = namesOf(title, query.kind).name;
    const boxes = [...upFrom(title)].slice(0, 7).filter((el) => namesOf(el, query.kind).name === name);
    const likeness = (el: Element): number =>
      6 * sharedClasses(el, query) + (el.localName === query.tag ? 3 : 0) + (el.ariaLabel || el.clientHeight > 1.5 * title.getBoundingClientRect().height ? 2 : 0);
    return boxes.sort((a, b) => likeness(b) - likeness(a)).slice(0, 1);
  });
  return [...new Set(picked)].filter((el, _, all) => !all.some((inner) => inner !== el && contains(el, inner) && namesOf(inner, query.kind).name === namesOf(el, query.kind).name));
}

/** Each candidate, with a rough measure of how likely it is. */
function shortlist(query: Query, rows: Element[] | undefined, controls: Element[]): Map<Element, number> {
  const wanted = [...new Set([...query.names, ...(query.synonyms ?? [])].flatMap((name) => (wordsOf(name).length > 0 ? wordsOf(name) : [name])))];
  const words = pattern(wanted);
  const boxes = query.kind === 'area' || query.kind === 'zone';
  const within = rows ? [...controls.slice(0, MOST / 2), ...rows.flatMap((row) => [row, ...row.querySelectorAll(CONTROL)])] : controls;
  const pool = new Set(boxes ? areas(query, words) : within.filter((el) => query.kinds.includes(controlKind(el))));
  if (query.kinds.includes('text') && words) for (const el of withText(words, rows)) pool.add(subjectOf(el));
  if (query.kind === 'canvas') for (const el of queryAll('svg').filter(isDrawing)) pool.add(el);
  if (query.kinds.includes('image') && (query.kind === 'image' || query.kind === '' || !rows)) {
    for (const el of queryAll(words ? 'img[alt],[aria-label],[title],svg :has(> title)' : CSS.escape(query.tag || 'img'))) {
      if (!controlKind(el) && (el instanceof SVGElement || !el.textContent?.trim())) pool.add(subjectOf(el));
    }
  }

  const roughNames = roughNamer();
  const squeezedNames = new Set(query.names.map(squeeze));
  const active = focused();
  const scores = new Map<Element, number>();
  for (const el of pool) {
    const names = roughNames(el);
    const marked = query.marks.some((mark) => mark === el.id || mark === el.getAttribute('name') || mark === el.getAttribute('data-testid'));
    let score = 0;
    if (names.some((name) => squeezedNames.has(squeeze(name)))) score = 8;
    else if (query.icon && pool.size <= 4 * MOST && iconOf(el) === query.icon) score = 6;
    else if (words && names.some((name) => words.test(name))) score = 2 + (4 * wanted.filter((word) => names.some((name) => name.includes(word))).length) / wanted.length;
    else if (marked || el === active || (query.classes.length > 0 && sharedClasses(el, query) === query.classes.length && names.length === 0)) score = 4;
    else if (names.length === 0 && (!words || isField(el) || el instanceof HTMLInputElement)) score = 3;
    else if (boxes || query.kind === 'canvas' || (isField(el) && pool.size <= FEW) || (words && query.classes.length > 0 && pool.size <= 4 * FEW && sharedClasses(el, query) > 0)) score = 1;
    if (score > 0) scores.set(el, score);
  }
  const needles = query.cells ? pattern(query.needles) : undefined;
  for (const holder of needles ? withText(needles).slice(0, FEW) : []) {
    for (const cell of closest(holder, ITEM)?.querySelectorAll(CELL) ?? []) scores.set(subjectOf(innermost(cell)), 8);
  }
  return scores;
}

function innermost(el: Element): Element {
  const inner = [...el.children].find((child) => child.textContent?.trim() && child.textContent.trim() === el.textContent?.trim());
  return inner ? innermost(inner) : el;
}

/** Favours the candidates that stand nearest to each needle. */
function favourNeedles(scores: Map<Element, number>, needles: string[], rows?: Element[]): void {
  const best = Math.max(...new Set(scores.values()));
  const groups = groupByAncestor([...scores].filter(([, score]) => score > best - 3).map(([el]) => el));
  for (const needle of needles) {
    const test = pattern([needle]);
    const near = new Set<Element>();
    for (const holder of test ? withText(test, rows) : []) {
      let box: Element | null = holder;
      while (box && !groups.has(box)) box = parentOf(box);
      const group = (box && groups.get(box)) ?? [];
      if (group.length <= MOST) for (const el of group) near.add(el);
    }
    for (const el of near) scores.set(el, (scores.get(el) ?? 0) + 10);
  }
}

export function search(query: Query): Sighting {
  const controls = queryAll(CONTROL);
  const rows = controls.length > CROWD && query.inRow ? rowsOfNeedle(query.needles) : undefined;
  const scores = shortlist(query, rows, controls);
  if (scores.size > FEW) favourNeedles(scores, query.needles, rows);
  const ranked = [...scores].filter(([, score]) => !query.quick || score > 1).sort((a, b) => b[1] - a[1]);
  const shown: Element[] = [];
  const hidden: Element[] = [];
  let best: number | undefined;
  let overflow = false;
  for (const [el, score] of ranked) {
    if (shown.length >= FEW && score !== best) break;
    if ((overflow = shown.length >= MOST)) break;
    if (isUsable(el)) {
      best ??= score;
      shown.push(el);
    } else if (hidden.length < FEW && score >= 3) hidden.push(el);
  }
  const kindFor = (el: Element): string => (query.kind === 'area' || query.kind === 'zone' ? query.kind : kindOf(el));
  return { page: pageFacts(), candidates: [...shown, ...hidden].sort(inPageOrder).map((el) => factsOf(el, kindFor(el))), overflow };
}

export interface Portrait extends Sighting {
  element: Facts;
}

/** An element that is being used, beside the others that could be taken for it. */
export function portrait(el: Element, kind = kindOf(el)): Portrait {
  const element = factsOf(el, kind);
  const pressable = !isField(el) && !['checkbox', 'radio', 'canvas', 'area', 'zone'].includes(kind);
  const sighting = search({
    quick: kind !== 'area' && kind !== 'zone' && kind !== 'canvas' && !element.guessed,
    kind,
    kinds: pressable ? [kind, 'button', 'link', 'menuitem', 'tab', 'option', 'combobox', 'treeitem', 'cell', 'text'] : [kind],
    names: [element.name, ...(element.aliases ?? [])].filter(Boolean).map((name) => name.toLowerCase()),
    needles: (element.rings[0] ?? []).filter((piece) => !piece.control).slice(0, 1).map((piece) => piece.text.toLowerCase()),
    inRow: closest(el, ITEM) !== undefined && element.itemRings !== undefined,
    tag: el.localName,
    marks: [],
    classes: lastingClasses(el),
  });
  // A box inside or around the element that bears the same name is the same thing, not a rival.
  const isItself = ({ id, kind: otherKind, name }: Facts): boolean => {
    const other = byNumber(id);
    return other !== undefined && other !== el && otherKind === kind && name === element.name && !controlKind(other) && (contains(el, other) || contains(other, el));
  };
  return { ...sighting, candidates: sighting.candidates.filter((facts) => !isItself(facts)), element };
}
