// The flat tree, closed shadow roots included.

/**
 * A form's fields hide its properties of the same name, even in our world, so those are read from the prototype.
 * Binding the native getters instead would be shorter, but crashes the tab once Chromium 156 has optimised the calls.
 * @param {HTMLFormElement} form
 * @param {string} name
 */
const builtIn = (form, name) => Reflect.get(HTMLFormElement.prototype, name, form);

/** @type {(node: Node) => Node | null} */
export const parentOf = (node) => (node instanceof HTMLFormElement ? builtIn(node, "parentNode") : node.parentNode);
/** @type {(node: Node) => Node | null} */
const firstChildOf = (node) => (node instanceof HTMLFormElement ? builtIn(node, "firstChild") : node.firstChild);
/** @type {(node: Node) => Node | null} */
const nextSiblingOf = (node) => (node instanceof HTMLFormElement ? builtIn(node, "nextSibling") : node.nextSibling);
/** @type {(element: Element) => string} */
export const tagOf = (element) => (element instanceof HTMLFormElement ? "form" : element.localName);
/** @type {(element: Element) => ShadowRoot | null} */
const openRootOf = (element) => (element instanceof HTMLFormElement ? null : element.shadowRoot);

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @param {ShadowRoot} root */
export function rememberClosedRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} element */
export function shadowOf(element) {
  return openRootOf(element) ?? closedRoots.get(element) ?? null;
}

/** @param {Node} parent */
export function childrenOf(parent) {
  const children = [];
  for (let child = firstChildOf(parent); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/**
 * The slot that shows a node. assignedSlot does not tell of slots in closed roots.
 * @param {Element | Text} node
 * @returns {HTMLSlotElement | null}
 */
export function slotOf(node) {
  const parent = parentOf(node);
  const root = parent instanceof Element ? shadowOf(parent) : null;
  if (!root) return null;
  if (root.mode === "open") return node.assignedSlot;
  return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? null;
}

/**
 * @param {Element | Text} node
 * @returns {Element | null}
 */
export function flatParentOf(node) {
  const parent = slotOf(node) ?? parentOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

/**
 * @param {Element} outer
 * @param {Element | null} inner
 */
export function flatContains(outer, inner) {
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
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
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

/**
 * The image that an area of an image map lies on.
 * @param {Element} area
 */
export function imageOf(area) {
  const map = area.closest("map");
  return [...document.images].find((image) => map && image.useMap === `#${map.name || map.id}`) ?? null;
}

/**
 * The box of a level or upright line has no room for its stroke.
 * @param {DOMRect} box
 */
const withStroke = (box) => new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);

/**
 * An element's box. That of an area is the box around its shape.
 * @param {Element} element
 */
export function boxOf(element) {
  const image = element instanceof HTMLAreaElement ? imageOf(element) : null;
  const box = Element.prototype.getBoundingClientRect.call(image ?? element);
  if (!box.width !== !box.height && element instanceof SVGElement) return withStroke(box);
  const coords = image
    ? element
        .getAttribute("coords")
        ?.match(/-?[\d.]+/g)
        ?.map(Number)
    : null;
  if (!coords || !box.width) return box;
  const [x = 0, y = 0, radius = 0] = coords;
  const corners = coords.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : coords.slice(0, 2000);
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2)];
  const [left, top] = [Math.min(...xs), Math.min(...ys, box.height)];
  return new DOMRect(box.x + left, box.y + top, Math.max(...xs) - left, Math.max(...ys, top) - top);
}
