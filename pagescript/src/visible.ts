// Whether a person can see an element, and where they would press it.

import { parentOf, queryAll } from './tree';

export const isContents = (el: Element): boolean => getComputedStyle(el).display === 'contents';

export function isRendered(el: Element): boolean {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(el);
  return isContents(el) && parent !== null && isRendered(parent);
}

export function isVisible(el: Element): boolean {
  if (!el.checkVisibility({ visibilityProperty: true })) return false;
  const box = el.getBoundingClientRect();
  const offPage = box.right + scrollX < -2000 || box.bottom + scrollY < -9000;
  if (box.width > 1 && box.height > 1) return !offPage || scrollerOf(el) !== undefined;
  // A link around a floated picture has no size of its own.
  return getComputedStyle(el).overflow === 'visible' && [...el.children].some(isVisible);
}

/** Drawn, but put away: in a closed drawer or a folded box, or faded out and deaf to the mouse. */
function isStowed(el: Element): boolean {
  if (!el.checkVisibility({ opacityProperty: true }) && getComputedStyle(el).pointerEvents === 'none') return true;
  let escaping = false;
  for (let up: Element | null = el; up && up !== document.body; up = parentOf(up)) {
    const { position, overflow } = getComputedStyle(up);
    escaping &&= position === 'static';
    if (up !== el && !escaping && overflow !== 'visible' && up instanceof HTMLElement && (up.offsetHeight === 0 || up.offsetWidth === 0) && !isContents(up)) return true;
    if (position === 'fixed') {
      const box = el.getBoundingClientRect();
      const own = up.getBoundingClientRect();
      return box.right <= 0 || box.left >= innerWidth || (own.height > 0 && (own.bottom <= 0 || own.top >= innerHeight));
    }
    escaping ||= position === 'absolute';
  }
  return false;
}

export const isOnShow = (el: Element): boolean => isVisible(el) && !isStowed(el);

export const labelsOf = (el: Element): HTMLLabelElement[] => [...((el as Partial<HTMLInputElement>).labels ?? [])];

/** What shows for a control: itself, or the label that styled checkboxes and file fields put in its place. */
export function faceOf(el: Element): Element | undefined {
  if (isOnShow(el)) return el;
  if (!el.matches('input:is([type=checkbox],[type=radio],[type=file])')) return undefined;
  return labelsOf(el).find(isOnShow);
}

export function canScroll(el: Element): boolean {
  return el.scrollHeight > el.clientHeight + 2 && el.clientHeight > 0 && /auto|scroll/.test(getComputedStyle(el).overflowY);
}

/** The nearest box around the element that scrolls, other than the page. */
export function scrollerOf(el: Element): Element | undefined {
  for (let up = parentOf(el); up && up !== document.documentElement; up = parentOf(up)) if (canScroll(up)) return up;
  return undefined;
}

export const visibleAll = (selector: string): Element[] => queryAll(selector).filter(isVisible);

export function boxOf(node: Node): DOMRect {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
}
