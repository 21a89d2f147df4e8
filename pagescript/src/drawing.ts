// Describes the shapes of an SVG drawing that can be worked with the mouse.

import { colourName } from './looks';
import { listens } from './reacting';
import { closest, upFrom } from './tree';

const SHAPES = 'circle,ellipse,rect,polygon,polyline,line,path,text';
const MOST_SHAPES = 60;
const LARGEST_ICON = 64;

/** Whether the shape, or a group that holds it, reacts. */
function reacts(shape: Element, svg: Element): boolean {
  const chain = [...upFrom(shape)];
  const cursor = getComputedStyle(shape).cursor;
  return chain.slice(0, chain.indexOf(svg)).some(listens) || (/pointer|grab|move/.test(cursor) && cursor !== getComputedStyle(svg).cursor);
}

/** The shapes worth a line each. There are none in a mere picture, or where they would crowd out the page. */
export function shapesOf(svg: Element): Element[] | undefined {
  if (!(svg instanceof SVGSVGElement) || Math.min(svg.clientWidth, svg.clientHeight) <= LARGEST_ICON || svg.querySelector('a,foreignObject,[role=button],[role=link]')) return undefined;
  const all = svg.querySelectorAll(SHAPES);
  if (all.length > 3 * MOST_SHAPES) return undefined;
  const drawn = [...all].filter((shape) => shape.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && !closest(shape, 'defs,clipPath,mask,marker,symbol'));
  const reacting = drawn.filter((shape) => reacts(shape, svg));
  if (reacting.length === 0 && !listens(svg)) return undefined;
  // A path that does nothing has no name but "shape", which tells the model nothing.
  const shapes = drawn.filter((shape) => (shape.localName !== 'path' || reacting.includes(shape)) && hasSize(shape));
  const essential = shapes.filter((shape) => shape.localName === 'text' || reacting.includes(shape));
  return [shapes, essential].find((some) => some.length <= MOST_SHAPES);
}

function hasSize(shape: Element): boolean {
  const box = shape.getBoundingClientRect();
  return box.width > 1 || box.height > 1;
}

export function shapeKind(shape: Element): string {
  if (shape instanceof SVGPolygonElement) return shape.points.length === 3 ? 'triangle' : 'polygon';
  return { rect: 'rectangle', polyline: 'line', path: 'shape' }[shape.localName] ?? shape.localName;
}

export function sizeOf(el: Element): string {
  const box = el.getBoundingClientRect();
  return `${Math.round(box.width)}x${Math.round(box.height)}`;
}

/** Its colour and size, and where its middle is, in pixels from the drawing's top left corner. */
export function shapeStates(shape: Element, svg: Element): string[] {
  const [style, box, frame] = [getComputedStyle(shape), shape.getBoundingClientRect(), svg.getBoundingClientRect()];
  const [fill, stroke] = [shape.localName === 'line' ? '' : colourName(style.fill), colourName(style.stroke)];
  const middle = [box.left + box.width / 2 - frame.left, box.top + box.height / 2 - frame.top].map(Math.round);
  return [fill || (stroke && `${stroke} outline`), sizeOf(shape), `at ${middle.join()}`].filter(Boolean);
}
