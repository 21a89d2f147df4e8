// The file field that an element stands for.

import { controlKind } from './kinds';
import { byNumber } from './registry';
import { contains, queryAll, upFrom } from './tree';
import { faceOf, isVisible } from './visible';

const NEAR = 4;

/** The one file field near an element, or none when pressing the element is the surer way to learn which it means. */
export function fileFieldNear(id: number): Element[] {
  const el = byNumber(id);
  if (!el) return [];
  const fields = queryAll('input[type=file]:not(:disabled)');
  const box = [...upFrom(el)].slice(0, NEAR).find((up) => fields.some((field) => contains(up, field)));
  const [field, rival] = fields.filter((each) => box && contains(box, each));
  if (!box || !field || rival) return [];
  const sendsForm = el instanceof HTMLElement && el.matches(':is(button:not([type=button],[type=reset]),[type=submit]):default');
  const opensOne = ['button', 'link', 'menuitem'].includes(controlKind(el)) || getComputedStyle(el).cursor === 'pointer';
  const alone = !faceOf(field) && ![...box.querySelectorAll('button,[role=button]')].some((other) => other !== el && isVisible(other));
  return box === el || sendsForm || !opensOne || alone ? [field] : [];
}
