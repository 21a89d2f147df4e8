// Facts about the document as a whole.

import { isPassword } from './kinds';
import { shownText, tidy } from './text';
import { queryAll } from './tree';
import { isVisible, visibleAll } from './visible';
import { quietFor } from './watch';

export interface PageFacts {
  url: string;
  origin: string;
  heading: string;
  /** The text that follows the heading. */
  lede: string;
  passwords: number;
  ready: DocumentReadyState;
  /** Milliseconds since elements last came or went. */
  quietMs: number;
}

export function pageFacts(): PageFacts {
  const heading = visibleAll('main h1')[0] ?? visibleAll('h1').at(-1);
  return {
    url: location.href,
    origin: self.origin,
    heading: heading ? shownText(heading, 120) : tidy(document.title, 120),
    lede: heading?.nextElementSibling?.matches('p,div:not(:has(div,input,button))') ? shownText(heading.nextElementSibling) : '',
    passwords: queryAll('input:not([type=checkbox],[type=hidden])').filter((el) => isPassword(el) && isVisible(el)).length,
    ready: document.readyState,
    quietMs: quietFor(),
  };
}
