// Presses, releases and drags.

import { type Point, stackAt } from '../aim';
import { isDrawing, kindOf, subjectOf } from '../facts';
import { forgetFilled, noteFilled, noteFilling, spoilt } from '../fields';
import { checkedState, HEADING, isField } from '../kinds';
import { listen } from '../listen';
import { numberOf } from '../registry';
import { portrait } from '../search';
import { piecesOf, shapeOf } from '../text';
import { closest, contains, origin, parentOf, upFrom } from '../tree';
import { onChange } from '../watch';
import { keepFiles, noteTouched } from './edits';
import { hoversBefore } from './hovers';
import { beginGesture, continueGesture, signal, soon } from './signal';

const DRAG_PX = 8;

interface Held {
  subject: Element;
  from: Point;
  /** The subject and its ancestors, with where each was and what held it. */
  places: Map<Element, { box: DOMRect; parent: Element | null }>;
  scroll: Point;
  /** Ghosts and placeholders that the drag has made. */
  made: Set<Node>;
  native: boolean;
  travelled: boolean;
  /** The last thing that the drag passed over, other than empty list. */
  passed?: { el: Element; at: Point };
}

let held: Held | undefined;

export const modifiersOf = (event: MouseEvent | KeyboardEvent): string[] =>
  [event.ctrlKey && 'Control', event.altKey && 'Alt', event.metaKey && 'Meta', event.shiftKey && 'Shift'].filter((name) => typeof name === 'string');

function shareOf(el: Element, { x, y }: Point): Point {
  const box = el.getBoundingClientRect();
  const round = (share: number): number => Math.round(Math.min(0.9995, Math.max(0.0005, share)) * 1e5) / 1e5;
  return { x: round((x - box.left) / box.width), y: round((y - box.top) / box.height) };
}

/** Whether it matters where on the element one presses. */
function isSurface(el: Element): boolean {
  const kind = kindOf(el);
  if (el === document.body || el === document.documentElement) return false;
  return kind === 'canvas' || (kind === 'image' && el.clientWidth > 100) || (kind === 'area' && piecesOf(el, 1).length === 0);
}

/** Signals the press of an element, by mouse or by keyboard. */
export function signalPress(subject: Element, how: object, pointed: boolean): void {
  const hovers = pointed ? hoversBefore(subject).map((el) => portrait(el)) : [];
  beginGesture();
  noteTouched(subject);
  const ticks = checkedState(subject) !== undefined;
  if (ticks) noteFilling(subject);
  signal('press', { portrait: portrait(subject), hovers, ...how });
}

export function takeSpoilt(): number {
  const count = spoilt().length;
  forgetFilled();
  return count;
}

export function signalRelease(subject: Element): void {
  continueGesture();
  const fills = checkedState(subject) !== undefined || isField(subject);
  signal('release', { emptied: fills ? 0 : takeSpoilt() });
  if (checkedState(subject) === undefined) return;
  // A script may set the state a moment later.
  const report = (): void => {
    noteFilled(subject);
    signal('state', { id: numberOf(subject), checked: subject.isConnected ? checkedState(subject) : undefined });
  };
  soon(report);
  setTimeout(report, 400);
}

function onScrollbar(el: Element, event: MouseEvent): boolean {
  if (el === document.documentElement) return event.clientX >= el.clientWidth || event.clientY >= el.clientHeight;
  return el.clientWidth > 0 && ((el.scrollHeight > el.clientHeight && event.offsetX > el.clientWidth) || (el.scrollWidth > el.clientWidth && event.offsetY > el.clientHeight));
}

function press(event: PointerEvent): void {
  const el = origin(event);
  held = undefined;
  if (!el || event.button > 2 || !event.isPrimary || onScrollbar(el, event)) return;
  const subject = el instanceof HTMLOptionElement ? (el.closest('select') ?? el) : subjectOf(el);
  const from = { x: event.clientX, y: event.clientY };
  const places = new Map([...upFrom(subject)].slice(0, 8).map((up) => [up, { box: up.getBoundingClientRect(), parent: parentOf(up) }]));
  held = { subject, from, places, scroll: { x: scrollX, y: scrollY }, made: new Set(), native: false, travelled: false };
  signalPress(subject, { button: event.button, modifiers: modifiersOf(event), at: isSurface(subject) ? shareOf(subject, from) : undefined }, true);
}

/** The card that is being dragged: the outermost box that has moved, or that the page marks as draggable. */
function cardOf(drag: Held): Element {
  const moved = [...drag.places].filter(([el, { box, parent }]) => {
    const now = el.getBoundingClientRect();
    const shift = Math.abs(now.left + scrollX - box.left - drag.scroll.x) + Math.abs(now.top + scrollY - box.top - drag.scroll.y);
    return parentOf(el) !== parent || (shift > DRAG_PX && Math.abs(now.height - box.height) < DRAG_PX && now.height < innerHeight / 2);
  });
  return closest(drag.subject, '[draggable=true]') ?? moved.at(-1)?.[0] ?? closest(drag.subject, 'li,tr') ?? drag.subject;
}

function under(drag: Held, card: Element, { x, y }: Point): Element | undefined {
  if (card instanceof HTMLCanvasElement) return card;
  return stackAt(x, y).find((el) => !contains(card, el) && !closest(el, (up) => drag.made.has(up)));
}

const cardAround = (el: Element | undefined, card: Element): Element | undefined =>
  closest(el ?? null, (up) => up !== card && !contains(up, card) && shapeOf(up) === shapeOf(card) && (card.classList.length > 0 || card.matches('li,tr,[draggable]')));

function move(event: MouseEvent): void {
  if (!held || isField(held.subject)) return;
  const at = { x: event.clientX, y: event.clientY };
  held.travelled ||= Math.hypot(at.x - held.from.x, at.y - held.from.y) > DRAG_PX;
  const card = cardOf(held);
  const other = held.travelled ? cardAround(under(held, card, at), card) : undefined;
  if (other) held.passed = { el: other, at: shareOf(other, at) };
}

/** Within one list a drop is about a neighbour. Anywhere else it is about the place. */
function destination(drag: Held, at: Point): object | undefined {
  const card = cardOf(drag);
  const hit = under(drag, card, at);
  if (!hit) return undefined;
  const home = drag.places.get(card)?.parent;
  const neighbour = cardAround(hit, card);
  const passed = neighbour ? { el: neighbour, at: shareOf(neighbour, at) } : hit === home ? drag.passed : undefined;
  if (passed && parentOf(passed.el) === home) return { portrait: portrait(passed.el), at: passed.at };
  const surface = hit instanceof HTMLCanvasElement ? hit : closest(hit, isDrawing);
  if (surface) return { portrait: portrait(surface), at: shareOf(surface, at) };
  const inner = neighbour ?? closest(hit, HEADING);
  const zone = (inner && parentOf(inner)) ?? hit;
  return { portrait: portrait(zone, 'zone'), at: contains(zone, home ?? null) || piecesOf(zone, 1).length === 0 ? shareOf(zone, at) : undefined };
}

function release(event: MouseEvent): void {
  const drag = held;
  if (!drag || (drag.native && event.type === 'pointerup')) return;
  held = undefined;
  const at = { x: event.clientX, y: event.clientY };
  const strayed = Math.hypot(at.x - drag.from.x, at.y - drag.from.y) > DRAG_PX || drag.subject instanceof HTMLCanvasElement;
  const slipped = contains(drag.subject, origin(event)) && cardOf(drag) === drag.subject && drag.subject.matches('button,a,label,input');
  if (!drag.native && (!drag.travelled || !strayed || slipped || isField(drag.subject))) return signalRelease(drag.subject);
  continueGesture();
  const selecting = !drag.native && getSelection()?.isCollapsed === false && cardOf(drag) === drag.subject && drag.made.size === 0 && !drag.subject.hasAttribute('style');
  const abandoned = event.type === 'dragend' && parentOf(cardOf(drag)) === drag.places.get(cardOf(drag))?.parent && !drag.passed;
  const to = selecting || abandoned ? undefined : destination(drag, at);
  signal(to ? 'drop' : 'abandon', to);
}

function dropFiles(event: DragEvent): void {
  const [el, files] = [origin(event), [...(event.dataTransfer?.files ?? [])]];
  if (!el || files.length === 0 || el.matches('input[type=file]')) return;
  beginGesture();
  signal('files', { portrait: portrait(el, 'zone'), files: keepFiles(files), dropped: true });
}

export function recordPointer(): void {
  listen('pointerdown', press);
  listen('pointermove', move);
  listen('dragover', move);
  listen('pointerup', release);
  listen('contextmenu', (event) => event.button === 2 && release(event));
  listen('dragstart', () => held && (held.native = true));
  listen('drop', (event) => (held ? release(event) : dropFiles(event)));
  listen('dragend', release);
  listen('dblclick', () => signal('double'));
  onChange((records) => {
    if (held) for (const record of records) for (const node of record.addedNodes) if (!held.places.has(node as Element) && !held.passed?.el.contains(node)) held.made.add(node);
  });
}
