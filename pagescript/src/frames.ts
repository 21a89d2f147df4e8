// How a frame is known from outside.

import { numberOf } from './registry';
import { surroundingsOf } from './surroundings';
import { tidy } from './text';
import { queryAll } from './tree';
import { isVisible } from './visible';

export interface FrameFacts {
  id: number;
  title: string;
  name: string;
  visible: boolean;
  /** The heading or label above it. */
  label: string;
  /** Another frame has the same title and address, as two editors on one form have. */
  twinned: boolean;
}

const titleOf = (frame: Element): string => tidy(frame.getAttribute('title') ?? frame.ariaLabel);
const looksOf = (frame: Element): string => `${titleOf(frame)}|${frame.getAttribute('src')?.split('?')[0]}`;

export function frameFacts(frame?: Element): FrameFacts | null {
  if (!frame) return null;
  const above = surroundingsOf(frame, []).rings.slice(0, 3).flatMap((ring) => ring.filter((piece) => piece.before && !piece.control && piece.shape !== 'label').reverse());
  return {
    id: numberOf(frame),
    title: titleOf(frame),
    name: tidy(frame.getAttribute('name') ?? frame.id),
    visible: isVisible(frame),
    label: (above.find((piece) => piece.heading || piece.shape.startsWith('label.')) ?? above[0])?.text ?? '',
    twinned: queryAll('iframe,frame').some((other) => other !== frame && looksOf(other) === looksOf(frame) && isVisible(other)),
  };
}
