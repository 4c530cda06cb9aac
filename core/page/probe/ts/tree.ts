// The flat tree, closed shadow roots included.

/**
 * A form's fields hide its properties of the same name, even in our world, so those are read from the prototype.
 * Binding the native getters instead would be shorter, but crashes the tab once Chromium 156 has optimised the calls.
 */
const builtIn = (form: HTMLFormElement, name: string) => Reflect.get(HTMLFormElement.prototype, name, form);

export const parentOf = (node: Node): Node | null =>
  node instanceof HTMLFormElement ? builtIn(node, "parentNode") : node.parentNode;
const firstChildOf = (node: Node): Node | null =>
  node instanceof HTMLFormElement ? builtIn(node, "firstChild") : node.firstChild;
const nextSiblingOf = (node: Node): Node | null =>
  node instanceof HTMLFormElement ? builtIn(node, "nextSibling") : node.nextSibling;
export const tagOf = (element: Element): string => (element instanceof HTMLFormElement ? "form" : element.localName);
const openRootOf = (element: Element): ShadowRoot | null =>
  element instanceof HTMLFormElement ? null : element.shadowRoot;

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function rememberClosedRoot(root: ShadowRoot) {
  closedRoots.set(root.host, root);
}

export function shadowOf(element: Element) {
  return openRootOf(element) ?? closedRoots.get(element) ?? null;
}

export function childrenOf(parent: Node) {
  const children = [];
  for (let child = firstChildOf(parent); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/** The slot that shows a node. assignedSlot does not tell of slots in closed roots. */
export function slotOf(node: Element | Text): HTMLSlotElement | null {
  const parent = parentOf(node);
  const root = parent instanceof Element ? shadowOf(parent) : null;
  if (!root) return null;
  if (root.mode === "open") return node.assignedSlot;
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? null;
}

export function flatParentOf(node: Element | Text): Element | null {
  const parent = slotOf(node) ?? parentOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

export function flatContains(outer: Element, inner: Element | null) {
  while (inner && inner !== outer) inner = flatParentOf(inner);
  return inner === outer;
}

/** The element that takes key presses in this document. */
export function focusedElement() {
  let element = document.activeElement;
  for (let inner = element; inner; inner = shadowOf(inner)?.activeElement ?? null) element = inner;
  return element;
}

/** The document and every shadow root in it. */
export function allRoots() {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export function countClosedRoots() {
  return allRoots().filter((root) => root instanceof ShadowRoot && root.mode === "closed").length;
}

/** The image that an area of an image map lies on. */
export function imageOf(area: Element) {
  const map = area.closest("map");
  return [...document.images].find((image) => map && image.useMap === `#${map.name || map.id}`) ?? null;
}

/** The box of a level or upright line has no room for its stroke. */
const withStroke = (box: DOMRect) => new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);

const LARGEST_ICON = 48;
const MAY_BE_CONTROL = "a,button,[title],[aria-label],[aria-expanded]";

/** The box of the icon that CSS draws for an empty control, out of the flow, so that the control has no size itself. */
export function iconBoxOf(element: Element) {
  if (!(element instanceof HTMLElement) || firstChildOf(element) || !element.matches(MAY_BE_CONTROL)) return null;
  for (const side of ["::before", "::after"]) {
    const style = getComputedStyle(element, side);
    if (style.content === "none" || style.position !== "absolute" || style.display === "none") continue;
    const pixels = (...names: string[]) =>
      names.reduce((sum, name) => sum + Number.parseFloat(style.getPropertyValue(name)), 0);
    const around = (from: string, to: string) =>
      style.boxSizing === "border-box"
        ? 0
        : pixels(`padding-${from}`, `padding-${to}`, `border-${from}-width`, `border-${to}-width`);
    const [width, height] = [pixels("width") + around("left", "right"), pixels("height") + around("top", "bottom")];
    const anchor = getComputedStyle(element).position === "static" ? element.offsetParent : element;
    if (!anchor || !(Math.min(width, height) > 0 && Math.max(width, height) <= LARGEST_ICON)) continue;
    const { x, y } = anchor.getBoundingClientRect();
    const left = x + anchor.clientLeft - anchor.scrollLeft + pixels("left", "margin-left");
    return new DOMRect(left, y + anchor.clientTop - anchor.scrollTop + pixels("top", "margin-top"), width, height);
  }
  return null;
}

/** An element's box. That of an area is the box around its shape. */
export function boxOf(element: Element) {
  const box = Element.prototype.getBoundingClientRect.call(element);
  if (box.width && box.height) return box;
  const image = element instanceof HTMLAreaElement ? imageOf(element) : null;
  if (image) return shapeBoxOf(element, image.getBoundingClientRect());
  return element instanceof SVGElement && (box.width || box.height) ? withStroke(box) : (iconBoxOf(element) ?? box);
}

/** @param box that of the image which the area lies on */
function shapeBoxOf(area: Element, box: DOMRect) {
  const coords = area
    .getAttribute("coords")
    ?.match(/-?[\d.]+/g)
    ?.map(Number);
  if (!coords || !box.width) return box;
  const [x = 0, y = 0, radius = 0] = coords;
  const corners = coords.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : coords.slice(0, 2000);
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2)];
  const [left, top] = [Math.min(...xs), Math.min(...ys, box.height)];
  return new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys, top) - top);
}

/** Where an element's content ends on the right, which may be far from where its box does. */
export function endOfWords(element: Element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect().right;
}

/** A form's field can take the place of the form's own method. */
export const matchesSelector = (element: Element, selector: string): boolean =>
  Element.prototype.matches.call(element, selector);
