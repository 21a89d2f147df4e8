// Recognises cookie notices.

import { controlKind, DIALOG } from './kinds';
import { namesOf } from './names';
import { report } from './registry';
import { shownText } from './text';
import { closest } from './tree';
import { visibleAll } from './visible';

const NAMED = /cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp\b/i;
const MENTIONS = /cookie|privacy|tracking|datenschutz|confidentialit|privacidad/i;
// A bakery's "Add cookies to the order?" is not a notice.
const EXPLAINS =
  /\b(use|uses|using|set|sets|store|stores|verwende\w*|nutz\w+|utilis\w+|utiliz\w+|usamos|gebruik\w*)\b.{0,60}cookie|^.{0,60}cookies?[ -](policy|settings|preferences|notice|consent|einstellungen)|cookies.{0,40}\b(are used|help us|to improve)/i;

// Agreeing to these is the person's business, even where cookies are mentioned too.
const BINDS = /\p{Sc} ?\d|\d ?\p{Sc}|\b(fees?|new terms|updated? (our )?terms|terms[\w ]{0,20} changed)\b/iu;

const verdicts = new WeakMap<Element, { length: number; notice: boolean }>();

const marksOf = (el: Element): string => `${el.id} ${el.getAttribute('class')} ${el.ariaLabel}`;

function isNotice(el: Element): boolean {
  const wholeFrame = el === document.body && window !== top;
  if (el === document.documentElement || (el === document.body && !wholeFrame)) return false;
  const named = NAMED.test(marksOf(el));
  if (!named && !wholeFrame && !el.matches(DIALOG) && !/fixed|sticky/.test(getComputedStyle(el).position)) return false;
  const length = el.textContent?.length ?? 0;
  let verdict = verdicts.get(el);
  if (verdict?.length !== length) {
    const text = shownText(el, 2500);
    const isPage = text.length >= 2500 || el.querySelector('main,input:is([type=text],[type=email],[type=password],:not([type])),textarea') !== null;
    const aboutCookies = /cookie/i.test(marksOf(el)) || /cookie/i.test(text);
    const floats = wholeFrame || closest(el, (up) => up.matches(DIALOG) || getComputedStyle(up).position === 'fixed') !== undefined;
    verdict = { length, notice: !isPage && !BINDS.test(text) && ((named && floats && aboutCookies && MENTIONS.test(text)) || EXPLAINS.test(text)) };
    verdicts.set(el, verdict);
  }
  return verdict.notice;
}

export const cookieNoticeAround = (el: Element): Element | undefined => closest(el, isNotice);

/** The buttons of any cookie notice that is showing, and of any dialog. */
export function noticeButtons(): { id: number; name: string; cookies: boolean }[] {
  return visibleAll('button,[role=button],a,input:is([type=button],[type=submit])').flatMap((el) => {
    const cookies = cookieNoticeAround(el) !== undefined;
    const floats = (): boolean => closest(el, (up) => up.matches(DIALOG) || getComputedStyle(up).position === 'fixed') !== undefined;
    return cookies || floats() ? [{ id: report(el), name: namesOf(el, controlKind(el)).name, cookies }] : [];
  });
}
