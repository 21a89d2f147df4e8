// What a picture of the document could spell out, and where. Go picks the texts: no secret comes here.

import { UNSEEN } from './kinds';
import { byNumber } from './registry';
import { parentOf, queryAll, textNodes } from './tree';

/** In shares of the viewport's width and height. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const readings = new Map<number, Node[]>();
const KEPT_READINGS = 4;
let lastReading = 0;

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  const { value = '', placeholder = '', alt = '', type } = node as Partial<HTMLInputElement>;
  return `${type === 'password' ? '' : value} ${placeholder} ${alt}`;
}

export function legible(): { reading: number; texts: string[] } {
  const written = [...textNodes()].filter((node) => node.data.trim() !== '' && !UNSEEN.has(node.parentElement?.localName ?? ''));
  const nodes = [...written, ...queryAll('input:not([type=hidden]),textarea,img[alt]')];
  readings.set(++lastReading, nodes);
  readings.delete(lastReading - KEPT_READINGS);
  return { reading: lastReading, texts: nodes.map(textOf) };
}

function rectsOf(node: Node): DOMRect[] {
  const whole = node instanceof Element ? node : parentOf(node)?.closest('select,textarea');
  if (whole) return [...whole.getClientRects()];
  const range = document.createRange();
  range.selectNodeContents(node);
  return [...range.getClientRects()];
}

const boxesOf = (nodes: Node[]): Box[] =>
  nodes.flatMap(rectsOf).map((r) => ({ left: r.left / innerWidth, top: r.top / innerHeight, right: r.right / innerWidth, bottom: r.bottom / innerHeight }));

/** Where some texts of a reading are, or null once that reading is forgotten. */
export function whereTexts(reading: number, positions: number[]): Box[] | null {
  const nodes = readings.get(reading);
  return nodes ? boxesOf(positions.flatMap((position) => nodes[position] ?? [])) : null;
}

export const whereElement = (id: number): Box[] => boxesOf([byNumber(id) ?? []].flat());
