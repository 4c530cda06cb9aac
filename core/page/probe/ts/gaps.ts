// Gaps that styles leave around an inline element. Text has no box, by which they could be seen, and a box includes its padding.

const VISIBLE_MARGIN = 2;
export const VISIBLE_PADDING = 4;

/** The first or last character within a node, or "". */
function characterAt(node: Node | null, side: "firstChild" | "lastChild") {
  while (node instanceof Element) node = node[side];
  return (node instanceof Text && node.data.at(side === "firstChild" ? 0 : -1)) || "";
}

/** Whether a number would run into the text beside it. Elsewhere a gap is only looks, as around code before a full stop. */
function runTogether(left: Node | null, right: Node | null) {
  return (
    left && right && /^(\d[\p{L}\d]|\p{L}\d)$/u.test(characterAt(left, "lastChild") + characterAt(right, "firstChild"))
  );
}

export function hasGapBefore(element: Element, style: CSSStyleDeclaration) {
  const previous = element.previousSibling;
  // A margin is within the box of an inline parent, where no other box shows it.
  const beforeParent = previous ? null : (element.parentElement?.previousSibling ?? null);
  const followsWord = /\S/.test(characterAt(previous instanceof Text ? previous : beforeParent, "lastChild"));
  if (followsWord && Number.parseFloat(style.marginLeft) > VISIBLE_MARGIN) return true;
  const isItem = previous instanceof Element && previous.localName === element.localName; // as the tabs of a bar
  return (isItem || runTogether(previous, element)) && Number.parseFloat(style.paddingLeft) >= VISIBLE_PADDING;
}

export function hasGapAfter(element: Element, style: CSSStyleDeclaration) {
  if (!runTogether(element, element.nextSibling)) return false;
  return (
    Number.parseFloat(style.marginRight) > VISIBLE_MARGIN || Number.parseFloat(style.paddingRight) >= VISIBLE_PADDING
  );
}
