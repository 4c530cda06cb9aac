// Numbers for elements, kept where the page cannot see them. A number is never given twice.

import { rememberClosedRoot } from "./tree.ts";

/** Tells this document from every other that the frame has shown. */
export const token = crypto.getRandomValues(new Uint32Array(2)).join("-");

const idByElement = new WeakMap<Element, number>();
const elementById = new Map<number, Element>();
let lastId = 0;
let pruneAt = 20000;

export function idOf(element: Element) {
  let id = idByElement.get(element);
  if (id === undefined) {
    id = ++lastId;
    idByElement.set(element, id);
  }
  elementById.set(id, element);
  return id;
}

/** The element with that number, if it is still in the document. */
export function findElement(id: number) {
  const element = elementById.get(id);
  return element?.isConnected && element.ownerDocument === document ? element : null;
}

/** Like findElement, but throws what the core knows as ErrDetached. */
export function elementOf(id: number) {
  const element = findElement(id);
  if (!element) throw new Error("pi-browser: detached");
  return element;
}

/** Like elementOf, for an element that may be in no document, as the input of a file chooser often is. */
export function elementEvenIfLoose(id: number) {
  return elementById.get(id) ?? elementOf(id);
}

/** Lets go of removed elements once there may be many. */
export function pruneIds() {
  if (elementById.size < pruneAt) return;
  for (const [id, element] of elementById) if (!element.isConnected) elementById.delete(id);
  pruneAt = Math.max(pruneAt, elementById.size * 2);
}

/** Takes nodes that only CDP could find. Gives each element's number, and 0 for anything else. */
export function adopt(nodes: unknown[]) {
  return nodes.map((node) => {
    if (node instanceof ShadowRoot) rememberClosedRoot(node);
    return node instanceof Element && node.ownerDocument === document ? idOf(node) : 0;
  });
}
