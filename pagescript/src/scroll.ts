// Scrolls for the model, and to bring more of a list into the page.

import { listen } from './listen';
import { byNumber, rowWords } from './registry';
import { closest, elementAt, groupByAncestor, queryAll } from './tree';
import { canScroll, isVisible } from './visible';

const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

function move(box: Element, by: number): boolean {
  const before = box.scrollTop;
  box.scrollBy({ top: by, behavior: 'instant' });
  return Math.abs(box.scrollTop - before) >= 1;
}

/** Scrolls the box around an element or, with none, whatever scrolls in the middle of the window. */
export function scroll(id: number, pages: number): boolean {
  const box = closest(byNumber(id) ?? null, canScroll);
  if (box) return move(box, pages * box.clientHeight);
  const middle = closest(elementAt(innerWidth / 2, innerHeight / 2), canScroll);
  return move(pageScroller(), pages * innerHeight) || (middle !== undefined && move(middle, pages * middle.clientHeight));
}

let scrolledToEnd = false;

listen('scroll', ({ target }) => {
  const box = target instanceof Element ? target : pageScroller();
  scrolledToEnd ||= box.scrollTop > 0 && box.scrollTop + box.clientHeight >= box.scrollHeight - 30;
});

/** Whether anything on the page has been scrolled to its end, as terms must be before they can be accepted. */
export const hasReadToEnd = (): boolean => scrolledToEnd;

export function readToEnd(): void {
  for (const box of [...queryAll('div,section,article,main,textarea,pre').filter(canScroll), pageScroller()]) move(box, box.scrollHeight);
}

export interface Leafing {
  moved: boolean;
  /** The height of all that can be scrolled. It grows when more has loaded. */
  height: number;
}

/** How long a list that draws only its visible rows gets to catch up with a move. */
const REDRAW_MS = 300;
const lastWords = new WeakMap<Element, string>();
const lastMove = new WeakMap<Element, { at: number; words: string }>();

/** Moves every list of elements with this tag on to its last drawn row or, with `rewind`, back to its start. */
export function leaf(tag: string, rewind: boolean): Leafing {
  const groups = groupByAncestor(queryAll(CSS.escape(tag || 'li')).slice(-600).filter(isVisible));
  const lists = [...groups].filter(([box, rows]) => rows.length > 2 && box !== pageScroller() && canScroll(box));
  const boxes: [Element, Element[]][] = [...lists, [pageScroller(), groups.get(document.documentElement) ?? []]];
  const leafing = { moved: false, height: 0 };
  for (const [box, rows] of boxes) {
    const top = box === pageScroller() ? 0 : box.getBoundingClientRect().top;
    const lastRow = Math.max(0, ...rows.map((row) => row.getBoundingClientRect().top - top));
    const words = [rows[0], rows.at(-1)].map((row) => row && rowWords(row)).join();
    const before = lastMove.get(box);
    // Rows that were drawn since the last call have not been searched yet.
    const unsearched = lastWords.get(box) !== words;
    lastWords.set(box, words);
    if (unsearched || (before?.words === words && performance.now() - before.at < REDRAW_MS)) leafing.moved = true;
    // The page stays put while a list inside it still moves, so that the list remains in view.
    else if (box !== pageScroller() || !leafing.moved) {
      const moved = move(box, rewind ? -box.scrollTop : Math.max(0.8 * box.clientHeight, lastRow - 0.3 * box.clientHeight));
      if (moved) lastMove.set(box, { at: performance.now(), words });
      leafing.moved ||= moved;
    }
    leafing.height += box.scrollHeight;
  }
  return leafing;
}
