// The functions that Go calls.

import { aftermath, begin } from './acting';
import { aim, aimAround, aimThrough, isHovered } from './aim';
import { fileFieldNear } from './attach';
import { noticeButtons } from './cookies';
import { describe } from './describe';
import { choose, enterField, focus, poise, readField, setValue } from './fields';
import { frameFacts } from './frames';
import { adopt, suspects } from './hosts';
import { controlKind } from './kinds';
import { legible, whereElement, whereTexts } from './legible';
import { box, numberedPortrait } from './numbered';
import { pageFacts } from './page';
import { markClickable, markDropZone } from './reacting';
import { pointedAt, viewport } from './point';
import { chosenAttributes, listedOptions, readAll, showRead } from './reading';
import { showPanel } from './panel';
import { endEdit, keptFile, watchChooser } from './record/edits';
import { record } from './record/start';
import { byNumber, rewritten } from './registry';
import { leaf, readToEnd, scroll } from './scroll';
import { portrait, search } from './search';
import { forbidSpeculation } from './speculation';
import { stakes } from './stakes';
import { focused, upFrom } from './tree';
import { nextFrame } from './turns';

export const api = {
  adopt, aftermath, frameFacts, aim, aimAround, aimThrough, begin, choose, noticeButtons, describe, enterField, focus, isHovered,
  leaf, markClickable, nextFrame, pageFacts, poise, readField, readToEnd, scroll, search, setValue, suspects,
  endEdit, keptFile, record, watchChooser,
  chosenAttributes, fileFieldNear, listedOptions, pointedAt, readAll, showRead, viewport,
  forbidSpeculation, legible, showPanel, stakes, whereElement, whereTexts,
  box, markDropZone, portrait: numberedPortrait,

  isRewritten(id: number): boolean {
    const el = byNumber(id);
    return !el || rewritten(el);
  },

  /** The portrait of the control that has the keyboard, if this document has it. */
  focusedPortrait() {
    const el = focused();
    return el && document.hasFocus() && controlKind(el) ? portrait(el) : null;
  },

  /** The element, then everything that its events pass through. */
  chain(id: number): Node[] {
    const el = byNumber(id);
    return el ? [...upFrom(el), document] : [];
  },
};
