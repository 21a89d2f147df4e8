// What lies at a point of the viewport.

import { subjectOf } from './facts';
import { controlKind } from './kinds';
import { numberOf, report } from './registry';
import { elementAt } from './tree';

export interface Pointed {
  id: number;
  frame?: boolean;
  /** For a frame, the point in its own viewport. Otherwise in shares of the element, where the place matters. */
  at?: { x: number; y: number };
}

export function pointedAt(x: number, y: number): Pointed | null {
  const hit = elementAt(x, y);
  if (!hit) return null;
  if (hit instanceof HTMLElement && hit.matches('iframe,frame')) {
    const box = hit.getBoundingClientRect();
    const { paddingLeft, paddingTop } = getComputedStyle(hit);
    const at = {
      x: ((x - box.left) * hit.offsetWidth) / box.width - hit.clientLeft - parseFloat(paddingLeft),
      y: ((y - box.top) * hit.offsetHeight) / box.height - hit.clientTop - parseFloat(paddingTop),
    };
    return { id: numberOf(hit), frame: true, at };
  }
  const el = controlKind(hit) ? hit : subjectOf(hit);
  const box = el.getBoundingClientRect();
  const at = { x: (x - box.left) / box.width, y: (y - box.top) / box.height };
  const placeMatters = ['', 'canvas', 'slider'].includes(controlKind(el)) && [at.x, at.y].every((share) => share >= 0 && share <= 1);
  return { id: report(el), at: placeMatters ? at : undefined };
}

export const viewport = (): { height: number; density: number } => ({ height: innerHeight, density: devicePixelRatio });
