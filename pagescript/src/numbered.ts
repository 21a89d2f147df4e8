// Portrays the element that a model chose by its number.

import { aim, type Point } from './aim';
import { subjectOf } from './facts';
import { controlKind } from './kinds';
import { isDropZone } from './reacting';
import { byNumber, rewritten } from './registry';
import { type Portrait, portrait } from './search';
import { contains } from './tree';

export interface Box extends Point {
  width: number;
  height: number;
}

export function box(id: number): Box | null {
  const rect = byNumber(id)?.getBoundingClientRect();
  return rect ? { x: rect.x, y: rect.y, width: rect.width, height: rect.height } : null;
}

/** Where a shape is in its drawing, in shares of the drawing's width and height. */
function spotIn(drawing: Element, shape: Element, id: number): Point {
  const aimed = aim(id, null, 'hover');
  const [own, frame] = [shape.getBoundingClientRect(), drawing.getBoundingClientRect()];
  const [x, y] = [aimed.x ?? own.x + own.width / 2, aimed.y ?? own.y + own.height / 2];
  return { x: (x - frame.x) / frame.width, y: (y - frame.y) / frame.height };
}

/**
 * The portrait of a numbered element, unless it has gone or now says something else. A shape with no name is
 * known as a spot of its drawing, as it is in a recording.
 */
export function numberedPortrait(id: number, toDropOn = false): (Portrait & { shape?: Point & { id: number } }) | null {
  const el = byNumber(id);
  if (!el || rewritten(el)) return null;
  if (controlKind(el)) return portrait(el);
  if (toDropOn && isDropZone(el)) return portrait(el, 'zone');
  const subject = subjectOf(el);
  if (subject === el || controlKind(subject) || !contains(subject, el)) return portrait(subject);
  if (subject instanceof SVGSVGElement) return { ...portrait(subject), shape: { id, ...spotIn(subject, el, id) } };
  // A press on the sentence around a word would miss the word.
  return portrait(el instanceof SVGElement ? subject : el);
}
