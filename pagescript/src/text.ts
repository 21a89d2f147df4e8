// The words that a person sees.

import { controlKind, HEADING, isField, isSecret, UNSEEN, valueOf } from './kinds';
import { childrenOf } from './tree';
import { isRendered } from './visible';

/** One run of text, with what its styling says about it. */
export interface Piece {
  text: string;
  /** Tag and first class: two pieces of one shape play the same part in different rows. */
  shape: string;
  heading?: boolean;
  strong?: boolean;
  /** On a button, or the value of a field. */
  control?: boolean;
  /** In a <time> element. */
  time?: boolean;
  /** The heading of its table column. */
  under?: string;
  /** Ahead of the element that it surrounds. */
  before?: boolean;
}

export type Style = Omit<Piece, 'text' | 'shape'>;

export const tidy = (text: string | null | undefined, limit = 200): string =>
  (text ?? '').slice(0, limit * 8).replace(/\u200b/g, '').replace(/\s+/g, ' ').trim().slice(0, limit);

/** An icon font draws this element's one word as a picture. */
export const isLigature = (el: Element): boolean => el.matches('[class*=material-icons],[class*=material-symbols],mat-icon') && !el.matches('button,a');

/** The items under an item of a tree are not part of its name. */
const isBranch = (el: Element): boolean => el.matches('[role=treeitem] > :is([role=group],ul,ol)');

export const shapeOf = (el: Element): string => `${el.localName}.${el.classList[0] ?? ''}`;

function headerRow(cell: Element): HTMLTableRowElement | undefined {
  const table = cell.closest('table');
  const first = table?.tHead?.rows[0] ?? table?.querySelector('tr');
  return first && first !== cell.parentElement && (table?.tHead || !first.querySelector('td')) ? first : undefined;
}

function styleWithin(el: Element, outer: Style): Style {
  const kind = controlKind(el);
  const style = { ...outer };
  if (el.matches(HEADING)) style.heading = style.strong = true;
  if (kind === 'link' || el.matches('b,strong,th,dt,[role=rowheader]')) style.strong = true;
  if (kind === 'button' || kind === 'menuitem' || kind === 'combobox') style.control = true;
  if (el.localName === 'time') style.time = true;
  if (el instanceof HTMLTableCellElement) style.under = tidy(headerRow(el)?.cells[el.cellIndex]?.textContent, 60);
  return style;
}

/** Appends the pieces of sibling nodes to `into`, until it holds `limit`. */
export function collect(nodes: Iterable<Node>, parent: Element, style: Style, into: Piece[], limit: number, evenHidden = false): void {
  let run = '';
  const endRun = (): void => {
    const text = tidy(run);
    if (text && into.length < limit) into.push({ text, shape: shapeOf(parent), ...style });
    run = '';
  };
  for (const node of nodes) {
    if (into.length >= limit) return;
    if (node instanceof Text) run += node.data;
    if (!(node instanceof Element) || UNSEEN.has(node.localName)) continue;
    if (node.matches('mark,u') && node.childElementCount === 0) {
      run += node.textContent; // A search highlight is not a word of its own.
      continue;
    }
    endRun();
    if (isLigature(node) || (!evenHidden && !isRendered(node))) continue;
    if (isField(node)) {
      const text = isSecret(node) ? '' : tidy(valueOf(node), 80);
      if (text) into.push({ text, shape: shapeOf(node), ...style, control: true });
    } else if (node instanceof HTMLImageElement && node.alt) {
      into.push({ text: tidy(node.alt), shape: shapeOf(node), ...style });
    } else {
      collect(childrenOf(node), node, styleWithin(node, style), into, limit, evenHidden);
    }
  }
  endRun();
}

export function piecesOf(el: Element, limit: number): Piece[] {
  const pieces: Piece[] = [];
  collect(childrenOf(el), el, styleWithin(el, {}), pieces, limit, !isRendered(el));
  return pieces;
}

/** The text on an element, through slots and shadow roots, with a space wherever a box ends. */
export function shownText(el: Element, limit = 200, leaveOut?: (part: Element) => boolean): string {
  const evenHidden = !isRendered(el);
  let text = '';
  const visit = (parent: Element): void => {
    for (const node of childrenOf(parent)) {
      if (text.length > limit * 8) return;
      if (node instanceof Text) text += node.data;
      if (!(node instanceof Element) || UNSEEN.has(node.localName) || isField(node) || isLigature(node) || isBranch(node) || leaveOut?.(node) || !(evenHidden || isRendered(node))) continue;
      const gap = node.localName !== 'br' && /^(inline|contents)$/.test(getComputedStyle(node).display) ? '' : ' ';
      text += gap;
      visit(node);
      text += gap;
    }
  };
  visit(el);
  return tidy(text, limit);
}
