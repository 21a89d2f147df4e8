// The text around an element, in rings from its own row outwards, leaving out what belongs to its look-alikes.

import { CELL, controlKind, DIALOG, HEADING, isField, ITEM } from './kinds';
import { iconOf } from './names';
import { collect, type Piece, piecesOf, shapeOf, shownText, tidy } from './text';
import { childrenOf, closest, parentOf, upFrom } from './tree';
import { boxOf, isVisible } from './visible';

export interface Surroundings {
  rings: Piece[][];
  /** How many rings lie within the row or list item that holds the element. */
  itemRings?: number;
  /** Its first ring is a small box of its own, and not the page or a form. */
  card?: boolean;
  column?: string;
  dialog?: { title: string; question: string };
}

const MAX_RINGS = 5;
const PIECES_A_SIDE = 14;
const SIBLINGS_A_SIDE = 40;
const PAGE_LEVEL = 'html,body,main,form,nav,header,footer,aside,[role=main],[role=toolbar]';

const looks = (el: Element): string => `${tidy(el.textContent, 80)}|${el.ariaLabel}|${el.getAttribute('type')}|${el.getAttribute('placeholder')}`;

/** Tells whether a sibling of `branch` is another row, card or section with a control like `el`. */
function peerTest(el: Element): (sibling: Node, branch: Element) => boolean {
  const own = looks(el);
  const label = (field: Element): string => tidy((field as Partial<HTMLInputElement>).labels?.[0]?.textContent, 80);
  const worded = /\p{L}/u.test(el.textContent ?? '');
  const icon = worded ? '' : iconOf(el);
  const ownLabel = label(el);
  const alike = (other: Element): boolean => other.localName === el.localName && looks(other) === own && label(other) === ownLabel && (worded || iconOf(other) === icon);
  return (sibling, branch) => {
    if (!(sibling instanceof Element) || branch.matches(CELL)) return false;
    if (branch.matches(ITEM) && sibling.matches(ITEM)) return true;
    if (alike(sibling)) return true;
    const inner = sibling.getElementsByTagName(el.localName);
    for (let i = 0, other; i < 30 && (other = inner[i]); i++) if (alike(other)) return true;
    return false;
  };
}

interface Side {
  nodes: Node[];
  /** The peer that ended the run. */
  end?: Node;
  /** It holds more than one line of its own: it met a peer or a line break. */
  lines: boolean;
}

/** Siblings on one side, nearest first, up to the first peer. A box of replies or sub-items is only stepped over. */
function side(parent: Element, branch: Element, step: 1 | -1, isPeer: (node: Node) => boolean): Side {
  const slotted = branch.parentNode !== parent && parent instanceof HTMLSlotElement ? [...childrenOf(parent)] : undefined;
  const next = (node: Node): Node | null | undefined =>
    slotted ? slotted[slotted.indexOf(node) + step] : step > 0 ? node.nextSibling : node.previousSibling;
  const nodes: Node[] = [];
  let lines = false;
  for (let node = next(branch), seen = 0; node && seen < SIBLINGS_A_SIDE; node = next(node), seen++) {
    const peer = isPeer(node);
    lines ||= peer || node.nodeName === 'BR';
    if (!peer) nodes.push(node);
    else if (node.nodeName === branch.nodeName || branch.matches(ITEM) || (node as Element).childElementCount === 0) return { nodes, end: node, lines };
  }
  return { nodes, lines };
}

function onLineOf(branch: Element): (node: Node) => boolean {
  const { top, bottom } = branch.getBoundingClientRect();
  return (node) => {
    const box = boxOf(node);
    return box.height > 0 && box.top < bottom - 2 && box.bottom > top + 2;
  };
}

const isGrid = (el: Element): boolean => getComputedStyle(el).display.endsWith('grid');

/** In a grid of like controls, the text nearest to the left on the same line. */
function rowHeadingOf(cell: Element, grid: Element, isPeer: (node: Node) => boolean): Piece[] {
  const pieces: Piece[] = [];
  for (let other = cell.previousElementSibling; other && pieces.length === 0 && onLineOf(cell)(other); other = other.previousElementSibling) {
    if (!isPeer(other)) collect([other], grid, { before: true }, pieces, PIECES_A_SIDE);
  }
  return pieces;
}

/** The text at the top of a CSS grid's column, where its first line holds no controls. */
function gridColumnOf(el: Element): string {
  const cell = [el, el.parentElement].find((each) => each?.parentElement && isGrid(each.parentElement) && !tidy(each.textContent));
  const cells = [...(cell?.parentElement?.children ?? [])].slice(0, SIBLINGS_A_SIDE);
  const top = cells[0]?.getBoundingClientRect().top ?? 0;
  const heads = cells.filter((each) => Math.abs(each.getBoundingClientRect().top - top) < 4);
  if (!cell || heads.length < 3 || heads.some((head) => head === cell || head.querySelector('input,button,select'))) return '';
  const head = heads.find((each) => Math.abs(each.getBoundingClientRect().left - cell.getBoundingClientRect().left) < 4);
  return head ? shownText(head, 80) : '';
}

function ringAt(parent: Element, branch: Element, isPeer: (node: Node) => boolean, hasText: boolean): Piece[] {
  const [ahead, behind] = [side(parent, branch, -1, isPeer), side(parent, branch, 1, isPeer)];
  // In a flat run of titles and buttons, a button's own are those on its line, or else those ahead of it.
  let keepBehind = !behind.end || (!ahead.end && !hasText && !ahead.nodes.some((node) => tidy(node.textContent)));
  if (!hasText && (ahead.lines || behind.lines) && !parent.matches(`${ITEM},${CELL}`)) {
    const [left, right] = [ahead.nodes.filter(onLineOf(branch)), behind.nodes.filter(onLineOf(branch))];
    const sharesLine = [ahead.end, behind.end].some((other) => other && onLineOf(branch)(other));
    if (sharesLine && isGrid(parent)) return rowHeadingOf(branch, parent, isPeer);
    const pieces: Piece[] = [];
    collect([...left, ...right], parent, {}, pieces, PIECES_A_SIDE);
    if (pieces.some((piece) => !piece.control) && !sharesLine) [ahead.nodes, behind.nodes, keepBehind] = [left, right, true];
  }
  let before: Piece[] = [];
  collect(ahead.nodes.reverse(), parent, { before: true }, before, 3 * PIECES_A_SIDE);
  if (before.length > PIECES_A_SIDE) before = before.filter((piece, i) => piece.heading || i < 4 || i >= before.length - 8);
  const after: Piece[] = [];
  if (keepBehind) collect(behind.nodes, parent, {}, after, PIECES_A_SIDE);
  const label = tidy(parent.ariaLabel);
  return [...(label ? [{ text: label, shape: 'label', strong: true, heading: true, before: true }] : []), ...before, ...after];
}

function columnOf(el: Element): string {
  const cell = closest(el, CELL);
  const table = cell && closest(cell, 'table,[role=grid],[role=treegrid],[role=table]');
  if (!cell || !table) return gridColumnOf(el);
  const box = cell.getBoundingClientRect();
  const middle = (box.left + box.right) / 2;
  const headers = table instanceof HTMLTableElement ? (table.tHead ?? table.rows[0])?.querySelectorAll('th') : table.querySelectorAll('[role=columnheader]');
  const header = [...(headers ?? [])].findLast((candidate) => {
    const { left, right } = candidate.getBoundingClientRect();
    return !candidate.parentElement?.contains(cell) && left <= middle && middle <= right;
  });
  return header ? shownText(header, 80) : '';
}

/** A bubble or strip that asks something and offers two or three answers, without being marked as a dialog. */
function questionAround(el: Element): Element | undefined {
  if (controlKind(el) !== 'button') return undefined;
  const small = [...upFrom(el)].slice(1, 5).filter((box) => !box.matches(`${PAGE_LEVEL},${ITEM}`) && (box.textContent?.length ?? 0) < 300);
  return small.find((box) => {
    const answers = box.querySelectorAll('button,[role=button]').length;
    return answers >= 2 && answers <= 3 && !box.querySelector(`input,select,textarea,h1,${ITEM}`) && piecesOf(box, 8).some((piece) => !piece.control && !piece.shape.startsWith('a.') && /[?？]/.test(piece.text));
  });
}

function dialogOf(el: Element): Surroundings['dialog'] {
  const dialog = closest(el, DIALOG) ?? questionAround(el);
  if (!dialog) return undefined;
  const heading = dialog.querySelector(HEADING);
  const controls = [...dialog.querySelectorAll('button,a[href],[role=button],input,select,textarea,td,[role=option]')].filter(isVisible);
  const asks = controls.length <= 4 && !controls.some((control) => control.matches('input:not([type=button],[type=submit]),select,textarea'));
  const words = asks ? piecesOf(dialog, 12).filter((piece) => !piece.control) : [];
  return { title: heading ? shownText(heading) : tidy(dialog.ariaLabel), question: tidy(words.map((piece) => piece.text).join(' '), 300) };
}

/** A row that is not marked as one: its neighbour is built the same way, around the same sort of control. */
function isRepeated(box: Element, el: Element): boolean {
  if (box === el || isField(el) || box.matches(`${PAGE_LEVEL},${CELL},section,fieldset`) || box.querySelector('input:not([type=checkbox]),select,textarea,h1,h2')) return false;
  return [box.previousElementSibling, box.nextElementSibling].some(
    (other) =>
      other !== null &&
      shapeOf(other) === shapeOf(box) &&
      other.childElementCount === box.childElementCount &&
      other.querySelector(el.localName) !== null &&
      piecesOf(other, 4).some((piece) => !piece.control),
  );
}

/** `own` is the text inside an element that is a row or card itself. */
export function surroundingsOf(el: Element, own: Piece[]): Surroundings {
  const found: Surroundings = { rings: [], column: columnOf(el), dialog: dialogOf(el) };
  const isPeer = peerTest(el);
  let ring = own;
  let branch = el;
  const endRing = (box: Element): void => {
    if (ring.some((piece) => !piece.control)) {
      found.card ??= !box.matches(PAGE_LEVEL) && ring.length <= 8 && !box.querySelector('h1');
      found.rings.push(ring);
      ring = [];
    }
    if (found.rings.length > 0 && (box.matches(ITEM) || isRepeated(box, el)) && (box.textContent?.length ?? 0) < 3000) found.itemRings ??= found.rings.length;
  };
  endRing(el);
  for (let parent = parentOf(el); parent && found.rings.length < MAX_RINGS; branch = parent, parent = parentOf(parent)) {
    const child = branch;
    const added = ringAt(parent, child, (node) => isPeer(node, child), found.rings.length > 0);
    ring = [...added.filter((piece) => piece.before), ...ring, ...added.filter((piece) => !piece.before)];
    endRing(parent);
    if (parent === document.body) break;
  }
  if (ring.length > 0) found.rings.push(ring);
  return found;
}
