// Works out whether a hover opened the menu that a press landed in.

import { subjectOf } from '../facts';
import { ITEM } from '../kinds';
import { listen } from '../listen';
import { closest, contains, origin, parentOf, upFrom } from '../tree';
import { onChange } from '../watch';
import { lastGestureAt } from './signal';

const OPENS_WITHIN_MS = 1200;
const NEXT_TO_PX = 40;
const REVEALS = ['display', 'visibility', 'max-height', 'height', 'left', 'top', 'transform', 'pointer-events'];

interface Visit {
  el: Element;
  at: number;
}

/** Where the pointer has been since the last gesture, and what changed on the page at each stop. */
let trail: Visit[] = [];
let stirred: { el: Element; added: boolean; by: Element }[] = [];

function forgetOld(): void {
  if ((trail[0]?.at ?? Infinity) < lastGestureAt()) [trail, stirred] = [[], []];
}

export function followPointer(): void {
  let last = '';
  const visit = (event: PointerEvent): void => {
    const [el, place] = [origin(event), `${event.screenX},${event.screenY}`];
    // A page that changes under a resting pointer sends these events too.
    const moved = place !== last;
    if (event.type === 'pointermove') last = place;
    forgetOld();
    if (el && moved && event.buttons === 0 && el !== trail.at(-1)?.el) trail = [...trail.slice(-40), { el, at: performance.now() }];
  };
  listen('pointerover', visit);
  listen('pointermove', visit);
  onChange((records) => {
    forgetOld();
    const here = trail.at(-1);
    if (!here || performance.now() - here.at > OPENS_WITHIN_MS) return;
    for (const record of records.slice(0, 20)) {
      const added = record.type === 'childList';
      for (const el of added ? [...record.addedNodes].slice(0, 5) : [record.target]) if (el instanceof Element) stirred.push({ el, added, by: here.el });
    }
    stirred = stirred.slice(-200);
  });
}

function* hoverSelectors(rules: CSSRuleList): Generator<string> {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule && rule.selectorText.includes(':hover') && REVEALS.some((name) => rule.style.getPropertyValue(name))) {
      yield* rule.selectorText.split(/,(?![^(]*\))/).filter((selector) => /:hover\)?\s*[\s>+~]\s*\S/.test(selector));
    } else if (rule instanceof CSSGroupingRule) yield* hoverSelectors(rule.cssRules);
  }
}

const sheetSelectors = new WeakMap<CSSStyleSheet, string[]>();

function selectorsOf(sheet: CSSStyleSheet): string[] {
  try {
    if (!sheetSelectors.has(sheet)) sheetSelectors.set(sheet, [...hoverSelectors(sheet.cssRules)]);
  } catch {
    sheetSelectors.set(sheet, []); // Another site's sheet cannot be read. Replay opens such menus by itself.
  }
  return sheetSelectors.get(sheet) ?? [];
}

/** A selector that has been cut in two may no longer be one. */
const fits = (el: Element, selector: string): boolean => CSS.supports(`selector(${selector})`) && el.matches(selector);

/** The boxes around the target that a style sheet shows only under the pointer, with what was pointed at for each. */
function openedByStyle(target: Element): [Element, Element][] {
  const root = target.getRootNode() as Document | ShadowRoot;
  const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf);
  if (selectors.length === 0) return [];
  return [...upFrom(target)].flatMap((menu): [Element, Element][] => {
    const selector = selectors.find((each) => fits(menu, each));
    const opener = selector?.slice(0, selector.lastIndexOf(':hover')).replace(/(:[\w-]+)?\([^)]*$/, '') || '*';
    const holder = selector && (closest(parentOf(menu), (up) => fits(up, opener)) ?? parentOf(menu));
    if (!holder || menu.matches(':not(:has(*)):not(button,a)')) return [];
    const stops = trail.filter(({ el }) => contains(holder, el) && !contains(menu, el) && el.isConnected);
    const worded = stops.findLast(({ el }) => el !== holder)?.el ?? [...holder.children].find((child) => !contains(child, menu) && child.textContent?.trim());
    return [[menu, worded ?? holder]];
  });
}

function gap(a: Element, b: Element): number {
  const [x, y] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  return Math.max(x.left - y.right, y.left - x.right, x.top - y.bottom, y.top - x.bottom);
}

/** The boxes around the target that a script showed while the pointer was next to them. */
function openedByScript(target: Element): [Element, Element][] {
  const floats = (el: Element): boolean => /absolute|fixed/.test(getComputedStyle(el).position);
  return stirred.flatMap(({ el, added, by }): [Element, Element][] => {
    if (!by.isConnected || !contains(el, target) || by === document.body || by === document.documentElement) return [];
    const path = [...upFrom(target)];
    const floating = path.slice(0, path.indexOf(el) + 1).findLast((box) => floats(box) && !contains(box, by));
    const inRow = !contains(el, by) && (contains(closest(el, ITEM) ?? el, by) || (added && contains(parentOf(el) ?? el, by)));
    const menu = floating ?? (inRow ? el : undefined);
    const holdsPage = by.getBoundingClientRect().height > innerHeight / 2;
    return menu && !holdsPage && (inRow || gap(by, menu) <= NEXT_TO_PX) ? [[menu, by]] : [];
  });
}

/** What must be pointed at, in order, for the target to show. */
export function hoversBefore(target: Element): Element[] {
  forgetOld();
  const openers = new Map<Element, Element>();
  for (const [menu, by] of [...openedByStyle(target), ...openedByScript(target)]) if (!openers.has(menu)) openers.set(menu, subjectOf(by));
  const outermostFirst = [...upFrom(target)].reverse().flatMap((menu) => openers.get(menu) ?? []);
  return [...new Set(outermostFirst)].filter((el) => el !== target);
}
