// The page as it is drawn: one tree through slots and shadow roots, open or closed.

export type Root = Document | ShadowRoot;

const closedRoots = new WeakMap<Element, ShadowRoot>();
let anyClosed = false;

export function addClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
  anyClosed = true;
  census = undefined;
}

export const shadowOf = (el: Element): ShadowRoot | undefined => el.shadowRoot ?? (anyClosed ? closedRoots.get(el) : undefined);

export function childrenOf(el: Element): ArrayLike<Node> & Iterable<Node> {
  if (el instanceof HTMLSlotElement) {
    const assigned = el.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  return (shadowOf(el) ?? el).childNodes;
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const root = shadowOf(parent);
  // assignedSlot hides the slots of closed roots.
  return (root && [...root.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node))) ?? parent;
}

/** The element, then its ancestors. */
export function* upFrom(start: Element | null): Generator<Element> {
  for (let el = start; el; el = parentOf(el)) yield el;
}

export function closest(start: Element | null, test: string | ((el: Element) => boolean)): Element | undefined {
  for (const el of upFrom(start)) if (typeof test === 'string' ? el.matches(test) : test(el)) return el;
  return undefined;
}

export const contains = (outer: Element, inner: Element | null): boolean => closest(inner, (el) => el === outer) !== undefined;

/** Attaching a shadow root changes nothing that an observer sees, so a census is trusted only this long. */
const CENSUS_MS = 400;

interface Census {
  at: number;
  roots: Root[];
  /** Custom elements that had no root yet. */
  custom: Element[];
}

let census: Census | undefined;
const addsElements = (records: MutationRecord[]): boolean => records.some((record) => [...record.addedNodes].some((node) => node instanceof Element));
const growth = new MutationObserver((records) => addsElements(records) && (census = undefined));

/** Walking a big page takes longer than most steps, so it is done again only when the page has grown. */
function takeCensus(): Census {
  if (addsElements(growth.takeRecords())) census = undefined;
  if (census && performance.now() - census.at < CENSUS_MS && !census.custom.some(shadowOf)) return census;
  const fresh: Census = { at: performance.now(), roots: [document], custom: [] };
  for (const root of fresh.roots) {
    growth.observe(root, { childList: true, subtree: true });
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    for (let el; (el = walker.nextNode() as Element | null); ) {
      const shadow = shadowOf(el);
      if (shadow) fresh.roots.push(shadow);
      else if (el.localName.includes('-')) fresh.custom.push(el);
    }
  }
  return (census = fresh);
}

/** The document and every shadow root in it. */
export const roots = (): Root[] => takeCensus().roots.filter((root) => root.isConnected);

export const customElementsWithoutRoot = (): Element[] => takeCensus().custom;

export const queryAll = (selector: string): Element[] => roots().flatMap((root) => [...root.querySelectorAll(selector)]);

export function* textNodes(within: Node[] = roots()): Generator<Text> {
  for (const root of within) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) yield walker.currentNode as Text;
  }
}

function descend(start: Element | null, next: (root: ShadowRoot) => Element | null): Element | null {
  let el = start;
  while (el) {
    const root = shadowOf(el);
    const inner = root && next(root);
    if (!root || !inner || inner.getRootNode() !== root) break;
    el = inner;
  }
  return el;
}

export const focused = (): Element | null => descend(document.activeElement, (root) => root.activeElement);

export const elementAt = (x: number, y: number): Element | null =>
  descend(document.elementFromPoint(x, y), (root) => root.elementFromPoint(x, y));

/** Where an event really happened: its path stops at the host of a closed root. */
export function origin(event: Event): Element | null {
  const first = event.composedPath()[0];
  if (!(first instanceof Element)) return null;
  const pointed = event instanceof MouseEvent && (event.detail > 0 || event.type !== 'click');
  return descend(first, (root) => (pointed ? root.elementFromPoint(event.clientX, event.clientY) : root.activeElement));
}

export function inPageOrder(a: Element, b: Element): number {
  const [left, right] = [[...upFrom(a)].reverse(), [...upFrom(b)].reverse()];
  const fork = left.findIndex((el, i) => el !== right[i]);
  const [x, y] = [left[fork], right[fork]];
  if (!x || !y) return left.length - right.length;
  return x.compareDocumentPosition(y) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** Counts, for every ancestor, the given elements that lie within it. */
export function groupByAncestor(elements: Element[]): Map<Element, Element[]> {
  const groups = new Map<Element, Element[]>();
  for (const el of elements) {
    for (let up: Element | null = el; up; up = parentOf(up)) {
      const group = groups.get(up);
      if (group) group.push(el);
      else groups.set(up, [el]);
    }
  }
  return groups;
}
