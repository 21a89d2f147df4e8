// Brings an element within the mouse's reach, and makes sure that a press lands on it and nothing else.

import { spoilt } from './fields';
import { controlAround, DIALOG, isDisabled } from './kinds';
import { listen } from './listen';
import { goesToInner } from './reacting';
import { byNumber, leadOf, rewritten } from './registry';
import { shownText } from './text';
import { closest, contains, elementAt, origin, parentOf, textNodes } from './tree';
import { scriptsRun } from './turns';
import { boxOf, faceOf, isOnShow, isVisible, labelsOf } from './visible';

export interface Point {
  x: number;
  y: number;
}

export interface Aim extends Partial<Point> {
  obstacle?: 'gone' | 'hidden' | 'disabled' | 'covered' | 'moving';
  /** The words on what covers it. */
  by?: string;
}

const SPOTS = [0.5, 0.25, 0.75, 0.06, 0.94];
const MOVING = /^(transform|translate|scale|opacity|top|left|right|bottom|width|height|max|margin)/;

/** A press counts only if no other control inside the element, such as a row's Delete, takes it. */
function lands(el: Element, hit: Element | null, anyPart = false): boolean {
  if (!hit) return false;
  if (el === document.body || el === document.documentElement) return hit === document.body || hit === document.documentElement || (el as HTMLElement).isContentEditable;
  const control = controlAround(hit);
  const holder = [el, ...labelsOf(el)].find((part) => contains(part, hit));
  // Text that is slotted into a shadow root is reported as its host.
  if (!holder) return el.querySelector('slot') !== null && (el.getRootNode() as Partial<ShadowRoot>).host === hit;
  if (!anyPart && goesToInner(el, hit)) return false;
  return anyPart || !control || control === el || !contains(holder, control) || control.localName === 'canvas' || el.matches('select,[role=option],[role=menuitem],[role=tab]');
}

function points(face: Element, offset: Point | null): Point[] {
  const whole = face.getBoundingClientRect();
  if (offset) return [{ x: whole.left + offset.x * whole.width, y: whole.top + offset.y * whole.height }];
  const page = face === document.documentElement || (face === document.body && !document.body.isContentEditable);
  const own = page ? [new DOMRect(0, 0, innerWidth, innerHeight)] : [...face.getClientRects()].filter((box) => box.width > 1 && box.height > 1);
  // A wide item may listen only on its words.
  const words = face.matches('[role=treeitem],[role=option],[role=menuitem],[role=tab]') ? [...textNodes([face])].find((node) => /[\p{L}\p{N}]/u.test(node.data)) : undefined;
  if (words) own.unshift(boxOf(words));
  const boxes = own.length > 0 ? own : [...face.children].map((child) => child.getBoundingClientRect());
  return boxes.slice(0, 3).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 1 && height > 1 ? SPOTS.flatMap((v) => SPOTS.map((h) => ({ x: left + h * width, y: top + v * height }))) : [];
  });
}

function isMoving(el: Element): boolean {
  return document.getAnimations().some(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
    if (Number(effect.getComputedTiming().endTime) > 1500 || !contains(effect.target, el)) return false;
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVING.test(property)));
  });
}

function coveredBy(hit: Element | null): Aim {
  const layer = closest(hit, (up) => up.matches(DIALOG) || /fixed|sticky|absolute/.test(getComputedStyle(up).position)) ?? hit;
  return { obstacle: 'covered', by: layer ? shownText(layer, 70) : '' };
}

/** Finds a point of the element that nothing covers, scrolling past sticky bars if need be. */
export function aim(id: number, offset: Point | null, purpose: 'press' | 'hover' | 'drop'): Aim {
  const el = byNumber(id);
  if (!el || (purpose !== 'drop' && rewritten(el))) return { obstacle: 'gone' };
  const page = el === document.body || el === document.documentElement;
  const face = page ? el : faceOf(el);
  if (!face) return { obstacle: 'hidden' };
  if (purpose === 'press' && isDisabled(el)) return { obstacle: 'disabled' };
  if (isMoving(face)) return { obstacle: 'moving' };
  // The inside of a shape that is only an outline belongs to its drawing.
  const outlined = el instanceof SVGGeometryElement ? el.ownerSVGElement : null;
  const hits = ({ x, y }: Point): boolean =>
    purpose === 'drop' ? stackAt(x, y).some((hit) => lands(el, hit, true) || hit === outlined) : lands(el, elementAt(x, y), purpose === 'hover');
  const faces = new Set([face, ...(el.matches('[type=checkbox],[type=radio]') ? labelsOf(el).filter(isVisible) : [])]);
  for (const block of [undefined, 'center', 'end', 'start'] as const) {
    if (block) face.scrollIntoView({ block, inline: offset && block === 'start' ? 'start' : 'center', behavior: 'instant' });
    const point = [...faces].flatMap((each) => points(each, offset)).find(hits);
    if (point) return point;
  }
  face.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const middle = points(face, offset)[0];
  return middle ? coveredBy(elementAt(middle.x, middle.y)) : { obstacle: 'hidden' };
}

/** What is being dragged usually lies on top of where it will drop. */
export const stackAt = (x: number, y: number): Element[] => [elementAt(x, y) ?? [], ...document.elementsFromPoint(x, y)].flat();

/** Aims at the visible box that holds a hidden element, which a hover may open. */
export function aimAround(id: number): Aim {
  const el = byNumber(id);
  const holder = el && closest(parentOf(el), isOnShow);
  if (!holder || holder === document.body) return { obstacle: 'hidden' };
  holder.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return points(holder, null).find(({ x, y }) => contains(holder, elementAt(x, y))) ?? { obstacle: 'hidden' };
}

/** Turns a point in a frame into one in this document, which holds the frame. */
export function aimThrough(frameId: number, inner: Point): Aim {
  const frame = byNumber(frameId);
  if (!(frame instanceof HTMLElement) || !isVisible(frame)) return { obstacle: 'hidden' };
  if (isMoving(frame)) return { obstacle: 'moving' };
  const style = getComputedStyle(frame);
  const outer = (): Point => {
    const box = frame.getBoundingClientRect();
    const scale = box.width / frame.offsetWidth;
    return {
      x: box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + inner.x) * scale,
      y: box.top + (frame.clientTop + parseFloat(style.paddingTop) + inner.y) * scale,
    };
  };
  const hit = (): Element | null => elementAt(outer().x, outer().y);
  if (hit() !== frame) frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  if (hit() !== frame) scrollBy({ left: outer().x - innerWidth / 2, top: outer().y - innerHeight / 2, behavior: 'instant' });
  return hit() === frame ? outer() : coveredBy(hit());
}

// The page can shift between aiming and pressing. A press that would hit something else is 'missed' and swallowed
// whole, which makes it safe to try again. Between a press and its click, a list may also redraw, and the field
// that loses the focus may change its value: then only the click is swallowed, and the press is 'interrupted'.
export type Press = 'none' | 'hit' | 'missed' | 'interrupted';

interface Guarded {
  el: Element;
  press: Press;
  /** The row's words and the count of spoilt fields, as the press's own handlers last left them. */
  state: string;
  disturbed: boolean;
  clicked: boolean;
}

let guarded: Guarded | undefined;
/** A missed press stays swallowed until its button is up again. */
let swallowing = false;
let hovered: Element | null = null;

const stateAround = (el: Element): string => `${leadOf(el)}|${spoilt().length}`;

export function expectPress(el: Element | undefined): void {
  guarded = el && { el, press: 'none', state: stateAround(el), disturbed: false, clicked: false };
}

export function takePress(): Press {
  const outcome = guarded?.press ?? 'none';
  guarded = undefined;
  return outcome;
}

/** Whether the mouse's last move reached the element. */
export function isHovered(id: number): boolean {
  const el = byNumber(id);
  return el !== undefined && (!scriptsRun() || lands(el, hovered, true));
}

listen('pointermove', (event) => (hovered = origin(event)));

function guard(event: MouseEvent): void {
  const g = guarded;
  if (event.type === 'pointerdown') {
    if (g?.press === 'none') g.press = lands(g.el, origin(event)) && !rewritten(g.el) ? 'hit' : 'missed';
    swallowing = g?.press === 'missed' || g?.press === 'interrupted';
  } else if (g?.press === 'hit' && !g.clicked && g.el.isConnected) {
    g.disturbed ||= g.state !== stateAround(g.el);
    g.clicked = event.type === 'click';
    if (g.clicked && g.disturbed && g.el.matches('button,a,input:is([type=submit],[type=button],[type=checkbox])')) [g.press, swallowing] = ['interrupted', true];
  }
  if (!swallowing) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

listen('keydown', () => (swallowing = false));
for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'] as const) {
  listen(type, guard, { passive: false });
  // What the page does in answer to the press itself, as a stepper does, is no disturbance.
  listen(type, () => guarded && (guarded.state = stateAround(guarded.el)), { capture: false });
}
