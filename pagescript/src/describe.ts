// Gathers what a person would see in and near the viewport, in reading order. Go turns it into text.

import { shapeKind, shapesOf, shapeStates, sizeOf } from './drawing';
import { CELL, controlKind, HEADING, isField, UNSEEN } from './kinds';
import { controlLine, isDraggable, type Line, scrollStates } from './lines';
import { pictureOn } from './looks';
import { namesOf } from './names';
import { type PageFacts, pageFacts } from './page';
import { isDropZone, listens, markClickable, offerApart } from './reacting';
import { numberOf, report } from './registry';
import { settle } from './settle';
import { shownText, tidy } from './text';
import { childrenOf, closest, contains, elementAt, upFrom } from './tree';
import { canScroll, faceOf, labelsOf } from './visible';

export interface Description {
  page: PageFacts;
  title: string;
  lines: Line[];
  /** Screens of the page that lie above and below the viewport. */
  above: number;
  below: number;
}

interface Place {
  /** The part of the viewport that the enclosing boxes leave visible. */
  top: number;
  bottom: number;
  /** The nearest clipping box can be scrolled, so what lies outside it is not hidden for good. */
  scrolls: boolean;
  fixed: boolean;
  pointer: boolean;
  /** Inside something that already has a line, so only further controls matter. */
  named: boolean;
  /** The line of the nearest control around it. */
  within?: Line;
}

const REACH = 1000;
const MANY_CHILDREN = 150;

/** Elements under a grid of points, and their ancestors: a fixed bar can belong to a box that is far away. */
function onScreen(): Set<Element> {
  const seen = new Set<Element>();
  for (const y of [0.02, 0.25, 0.5, 0.75, 0.93, 0.98]) {
    for (const x of [0.04, 0.3, 0.5, 0.7, 0.95]) for (const el of upFrom(elementAt(x * innerWidth, y * innerHeight))) seen.add(el);
  }
  return seen;
}

/** Whether a layer, such as a dialog's backdrop, lies over the whole page. */
function isVeiled(seen: Set<Element>): boolean {
  const fills = (el: Element): boolean => el.clientWidth > 0.9 * innerWidth && el.clientHeight > 0.9 * innerHeight;
  return [...seen].some((el) => el.matches(':modal') || (fills(el) && getComputedStyle(el).position === 'fixed'));
}

function isUncovered(el: Element, box: DOMRect, place: Place): boolean {
  const [top, bottom] = [Math.max(box.top, place.top), Math.min(box.bottom, place.bottom)];
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  return [0.5, 0.1, 0.9].some((share) => {
    const hit = elementAt(left + share * (right - left), top + share * (bottom - top));
    return hit !== null && (contains(el, hit) || contains(hit, el) || labelsOf(el).some((label) => contains(label, hit)));
  });
}

/** In a long column of rows, skips to those near the viewport without measuring the rest. */
function nearChildren(el: Element, seen: Set<Element>): Iterable<Node> {
  const rows = el.children;
  if (rows.length < MANY_CHILDREN || el.shadowRoot) return childrenOf(el);
  const topOf = (i: number): number => rows[i]?.getBoundingClientRect().top ?? 0;
  const samples = [0, 0.2, 0.4, 0.6, 0.8, 0.97].map((share) => topOf(Math.floor(share * rows.length)));
  if (samples.some((top, i) => i > 0 && top <= (samples[i - 1] ?? 0))) return childrenOf(el);
  const firstBelow = (y: number): number => {
    let [low, high] = [0, rows.length];
    while (low < high) {
      let middle = (low + high) >> 1;
      const probe = middle;
      while (middle < high - 1 && !rows[middle]?.checkVisibility()) middle++;
      if (rows[middle]?.checkVisibility() && topOf(middle) < y) low = middle + 1;
      else high = probe;
    }
    return low;
  };
  const last = rows[firstBelow(innerHeight + REACH)];
  const nodes = new Set<Node>();
  for (let node: Node | null | undefined = rows[Math.max(0, firstBelow(-REACH) - 2)]; node && node !== last; node = node.nextSibling) nodes.add(node);
  for (const other of seen) if (other.parentNode === el) nodes.add(other);
  return nodes;
}

/** Whether the element is only a box around a control that has its own line, as a title bar is around Close. */
function wrapsControl(el: Element): boolean {
  if (el.firstElementChild?.matches('[role=menuitem],[role=option],[role=tab],[role=treeitem]')) return true;
  return el.querySelector('button') !== null && shownText(el) !== '' && shownText(el, 200, (part) => part.localName === 'button') === '';
}

function drawingLines(svg: Element, shapes: Element[], away: number): Line[] {
  const nameOf = (el: Element): string => tidy(el.ariaLabel ?? el.textContent, 80) || pictureOn(el);
  return [
    { away, id: numberOf(svg), kind: 'drawing', text: tidy(svg.ariaLabel), states: [sizeOf(svg)] },
    ...shapes.map((shape) => ({ away, id: report(shape), kind: shapeKind(shape), text: nameOf(shape), states: shapeStates(shape, svg) })),
  ];
}

export async function describe(heard: boolean): Promise<Description> {
  await settle(heard);
  const lines: Line[] = [];
  const seen = onScreen();
  const veiled = isVeiled(seen);
  let run: Line | undefined;

  const addText = (text: string, away: number): void => {
    if (run) run.text += text;
    else if (text.trim()) lines.push((run = { away, text }));
  };
  const addLine = (line: Line): void => {
    lines.push(line);
    run = undefined;
  };

  function visit(el: Element, outer: Place): void {
    if (UNSEEN.has(el.localName) || el.localName === 'option') return;
    const box = el.getBoundingClientRect();
    const far = box.top > innerHeight + REACH || (box.bottom < -REACH && box.top + el.scrollHeight < -REACH);
    if (far && box.height > 0 && !seen.has(el)) return;
    const style = getComputedStyle(el);
    let kind = controlKind(el);
    const face = kind ? faceOf(el) : el;
    if (!face || (face === el && style.display !== 'contents' && !el.checkVisibility()) || (style.opacity === '0' && !el.matches('input,select'))) return;

    const place = { ...outer };
    if (style.position === 'fixed' || el.matches(':modal')) Object.assign(place, { top: 0, bottom: innerHeight, scrolls: true, fixed: true });
    const faceBox = face === el ? box : face.getBoundingClientRect();
    const away = Math.round(Math.max(0, place.top - faceBox.bottom + 1, faceBox.top - place.bottom + 1));
    const beside = faceBox.right <= 0 || faceBox.left >= innerWidth;
    const shows = (test: boolean): boolean => {
      if (style.visibility !== 'visible' && face === el) return false;
      if (beside) return faceBox.right + scrollX > 0 && !place.fixed && !veiled;
      if (away > 0) return place.scrolls && (!veiled || place.fixed);
      return !test || isUncovered(el, faceBox, place);
    };

    const shapes = kind || outer.named ? undefined : shapesOf(el);
    if (shapes) {
      if (shows(veiled)) for (const line of drawingLines(el, shapes, away)) addLine(line);
      return;
    }

    place.pointer = style.cursor === 'pointer' || isDraggable(el, style.cursor);
    const holdsControls = (): boolean => el.querySelector('a[href],button,input,select,textarea') !== null;
    const standsForField = el instanceof HTMLLabelElement && el.control !== null && faceOf(el.control) !== undefined;
    // A row that opens when clicked may hold icons that do something else.
    const apart = outer.within?.kind === 'clickable' && listens(el) && (el.matches('li') || shownText(el) !== outer.within.text);
    const reacts = listens(el) || el.getAttribute('draggable') === 'true' || (place.pointer && !outer.pointer);
    if (!kind && reacts && (!outer.named || apart) && !standsForField && el !== document.body) {
      // A list with one listener for all its rows is not a control, but each row is.
      if (listens(el) && el.matches('ul,ol,tbody') && el.childElementCount > 0) markClickable(...el.children);
      else if (box.height > 1 && box.height < 300 && (place.pointer || !holdsControls()) && !wrapsControl(el)) kind = 'clickable';
    }
    if (kind === 'cell' && holdsControls()) kind = '';

    const inline = style.display === 'inline' || style.display === 'contents';
    const cell = !inline && el.matches(CELL);
    if (cell && run) addText(' | ', away);
    else if (!inline || el.localName === 'br') run = undefined;

    if (kind) {
      const line = shows(true) ? controlLine(el, kind, away) : undefined;
      // A press on a tab or a menu's item lands on the link that it is made of.
      const repeats = kind === 'link' && /^(tab|menuitem)$/.test(outer.within?.kind ?? '') && line?.text === outer.within?.text;
      if (line && !repeats) addLine((place.within = line));
      if (line && apart) offerApart(el);
      if (isField(el)) return;
      place.named = (el.textContent?.length ?? 0) <= 200;
    } else if (isDropZone(el) && !outer.named) {
      if (box.height > 1 && shows(veiled)) addLine({ away, id: numberOf(el), kind: 'dropzone', text: namesOf(el, 'zone').name });
    } else if (el instanceof HTMLIFrameElement || el.localName === 'frame') {
      if (box.width > 1 && box.height > 1 && shows(true)) addLine({ away, id: numberOf(el), kind: 'frame', text: tidy(el.getAttribute('title')) });
      return;
    } else if (el instanceof HTMLImageElement) {
      if (el.alt && !place.named && shows(veiled)) addText(` (picture: ${el.alt}) `, away);
    } else if (!place.named && el.matches(HEADING) && !holdsControls()) {
      if (box.width > 1 && shows(veiled)) addLine({ away, heading: true, text: shownText(el) });
      return;
    }
    if (standsForField) place.named = true;

    if (style.overflowY !== 'visible' && !inline && el !== document.body && el !== document.documentElement) {
      if (box.width <= 1 || box.height <= 1) {
        if (!seen.has(el)) return;
      } else if (away === 0) {
        Object.assign(place, { top: Math.max(place.top, box.top), bottom: Math.min(place.bottom, box.bottom), scrolls: canScroll(el) });
        if (place.scrolls && !kind && shows(true)) addLine({ away, id: numberOf(el), kind: 'scrollable', text: tidy(el.ariaLabel), states: scrollStates(el) });
      }
    }
    // What is positioned from further out escapes a box that clips.
    let textShows: boolean | undefined;
    for (const node of nearChildren(el, seen)) {
      if (node instanceof Element) visit(node, place.scrolls || !escapes(node, el) ? place : outer);
      else if (node instanceof Text && !place.named && (textShows ??= shows(veiled))) addText(node.data, away);
    }
    if (!inline && !cell) run = undefined;
  }

  // A document that is being written has no root yet.
  const root = document.firstElementChild;
  if (root) visit(root, { top: 0, bottom: innerHeight, scrolls: true, fixed: false, pointer: false, named: false });
  for (const line of lines) line.text = tidy(line.text, 2000);
  const height = (document.scrollingElement ?? root)?.scrollHeight ?? 0;
  const screens = (pixels: number): number => Math.max(0, pixels) / Math.max(1, innerHeight);
  return { page: pageFacts(), title: tidy(document.title), lines, above: screens(scrollY), below: screens(height - scrollY - innerHeight) };
}

const escapes = (child: Element, box: Element): boolean =>
  child instanceof HTMLElement && child.offsetParent !== box && getComputedStyle(child).position === 'absolute' && closest(child.offsetParent, (up) => up === box) === undefined;
