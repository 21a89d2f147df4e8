// Scrolls for the model, and to bring more of a list into the page.

import { byNumber } from './registry';
import { closest, elementAt, groupByAncestor } from './tree';
import { canScroll, visibleAll } from './visible';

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

export interface Leafing {
  moved: boolean;
  /** The height of all that can be scrolled. It grows when more has loaded. */
  height: number;
}

/** Moves every list of elements with this tag on to its last drawn row or, with `rewind`, back to its start. */
export function leaf(tag: string, rewind: boolean): Leafing {
  const groups = groupByAncestor(visibleAll(CSS.escape(tag || 'li')).slice(-400));
  const lists = [...groups].filter(([box, rows]) => rows.length > 2 && box !== pageScroller() && canScroll(box));
  const boxes: [Element, Element[]][] = [...lists, [pageScroller(), groups.get(document.documentElement) ?? []]];
  const leafing = { moved: false, height: 0 };
  for (const [box, rows] of boxes) {
    const top = box === pageScroller() ? 0 : box.getBoundingClientRect().top;
    const lastRow = Math.max(0, ...rows.map((row) => row.getBoundingClientRect().top - top));
    // The page stays put while a list inside it still moves, so that the list remains in view.
    if (box !== pageScroller() || !leafing.moved) {
      leafing.moved = move(box, rewind ? -box.scrollTop : Math.max(0.8 * box.clientHeight, lastRow - 0.3 * box.clientHeight)) || leafing.moved;
    }
    leafing.height += box.scrollHeight;
  }
  return leafing;
}
