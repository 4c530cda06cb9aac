// Gaps that styles leave around an inline element. Text has no box, by which they could be seen, and a box includes its padding.

const VISIBLE_MARGIN = 2;
const VISIBLE_PADDING = 4;

/**
 * The first or last character within a node, or "".
 * @param {Node | null} node
 * @param {"firstChild" | "lastChild"} side
 */
function characterAt(node, side) {
  while (node instanceof Element) node = node[side];
  return (node instanceof Text && node.data.at(side === "firstChild" ? 0 : -1)) || "";
}

/**
 * Whether a number would run into the text beside it. Elsewhere a gap is only looks, as around code before a full stop.
 * @param {Node | null} left
 * @param {Node | null} right
 */
function runTogether(left, right) {
  return (
    left && right && /^(\d[\p{L}\d]|\p{L}\d)$/u.test(characterAt(left, "lastChild") + characterAt(right, "firstChild"))
  );
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function hasGapBefore(element, style) {
  const previous = element.previousSibling;
  const followsWord = previous instanceof Text && /\S/.test(previous.data.at(-1) ?? "");
  if (followsWord && Number.parseFloat(style.marginLeft) > VISIBLE_MARGIN) return true;
  return runTogether(previous, element) && Number.parseFloat(style.paddingLeft) >= VISIBLE_PADDING;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function hasGapAfter(element, style) {
  if (!runTogether(element, element.nextSibling)) return false;
  return (
    Number.parseFloat(style.marginRight) > VISIBLE_MARGIN || Number.parseFloat(style.paddingRight) >= VISIBLE_PADDING
  );
}
