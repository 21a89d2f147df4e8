// Words for what a control without any looks like. They are for the model alone: a hover or a click can change them.

import { iconOf } from './names';
import { tidy } from './text';

const NAMED_COLOURS: Record<string, string> = {
  '0,255,0': 'lime', '128,128,0': 'olive', '0,128,0': 'green', '128,0,128': 'purple', '255,192,203': 'pink', '0,128,128': 'teal',
  '0,0,128': 'navy', '128,0,0': 'maroon', '165,42,42': 'brown',
};

/** Each name holds up to this hue. */
const HUES: [number, string][] = [[15, 'red'], [45, 'orange'], [70, 'yellow'], [165, 'green'], [195, 'cyan'], [260, 'blue'], [290, 'purple'], [320, 'magenta'], [345, 'pink'], [360, 'red']];

/** The everyday name of a computed colour, or '' for none. */
export function colourName(css: string): string {
  const [r = 0, g = 0, b = 0, alpha = 1] = (css.match(/[\d.]+/g) ?? []).map(Number);
  if (!css.startsWith('rgb') || alpha < 0.2) return '';
  const [high, low] = [Math.max(r, g, b), Math.min(r, g, b)];
  const [chroma, lightness] = [high - low, (high + low) / 510];
  if (chroma < 12) return lightness < 0.15 ? 'black' : lightness > 0.95 ? 'white' : 'grey';
  const sixths = high === r ? (g - b) / chroma + 6 : high === g ? (b - r) / chroma + 2 : (r - g) / chroma + 4;
  const name = HUES.find(([upTo]) => (sixths * 60) % 360 <= upTo)?.[1] ?? '';
  return NAMED_COLOURS[[r, g, b].join()] ?? (lightness < 0.3 ? `dark ${name}` : lightness > 0.72 ? `light ${name}` : name);
}

/** The name of the file that a style sheet draws on an element. A sheet of many pictures names none of them. */
function styledPicture(el: Element): string {
  for (const pseudo of [null, '::before', '::after']) {
    const style = getComputedStyle(el, pseudo);
    const file = /url\("(?!data:)[^"?#]*?([^"/?#]+)\.\w+["?#]/.exec(style.content + style.maskImage + style.backgroundImage)?.[1];
    if (file && !/sprite|icons/i.test(file)) return file;
  }
  return '';
}

const PURPOSE = new RegExp(
  '(?:^|[-_])(?:add|attach|back|bold|calendar|cancel|cart|close|collaps[a-z]+|copy|delete|download|edit|expand[a-z]*|filter|forward|help|home|italic|like|menu|minus|more|next|' +
    'pause|play|plus|prev|previous|print|redo|refresh|remove|reply|save|search|send|settings|share|slider|sort|star|toggle|trash|underline|undo|upload|zoom)(?:$|[-_])',
  'i',
);

/** A class or id that says what the element is for. Most say only how it is laid out. */
const statedPurpose = (el: Element): string => [el.id, ...el.classList].find((name) => PURPOSE.test(name) && !name.includes(':')) ?? '';

/** What the picture on an element shows, as far as the page lets on. */
export function pictureOn(el: Element): string {
  const icon = iconOf(el);
  // The icon of a bare outline is a checksum, which tells pictures apart but names none.
  const checksum = /^[\da-z]{1,7}$/.test(icon) && el.querySelector('path,img[src^="data:"]') !== null && el.querySelector('[data-icon]') === null;
  if (icon && !checksum && !(el instanceof SVGGeometryElement)) return icon;
  const parts = [el, ...[...el.children].slice(0, 2)];
  const [files, purposes] = [parts.map(styledPicture), parts.map(statedPurpose)];
  return tidy(files.find((file) => PURPOSE.test(file)) ?? [...purposes, ...files].find(Boolean) ?? (checksum ? icon : ''), 40);
}

/** Pages that use no ARIA mark the chosen item with a class. */
export const looksSelected = (el: Element): boolean => [...el.classList].some((name) => /^(is-|.+--)?(selected|active|checked)$/.test(name));
