// Selects that the page draws: their lists, their options, and what they show as chosen.

import { elementAt } from "./aim.js";
import { elementOf, idOf } from "./ids.js";
import { painted } from "./timers.js";
import { flatParentOf, focusedElement } from "./tree.js";

const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
const FIELDS = "input,select,textarea,[role=combobox]";
// How far around its input a select shows what is chosen.
const FRAME_LEVELS = 4;

/** @param {Element} element */
function isDrawn(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} select */
const comboboxOf = (select) => select.closest("[role=combobox]") ?? select;

/**
 * The elements that a select names as its list.
 * @param {Element} select
 */
function namedLists(select) {
  const root = /** @type {Document | ShadowRoot} */ (select.getRootNode());
  const ids = [select, comboboxOf(select)].flatMap((e) => [
    e.getAttribute("aria-controls"),
    e.getAttribute("aria-owns"),
  ]);
  return ids.flatMap((list) => list?.split(/\s+/) ?? []).flatMap((id) => root.getElementById(id) ?? []);
}

/**
 * Whether a select says that it is open, and has not hidden its list.
 * @param {Element} select
 */
function isExpanded(select) {
  const named = namedLists(select);
  return comboboxOf(select).ariaExpanded === "true" && (!named.length || named.some((e) => e.checkVisibility()));
}

/**
 * The list of a select, if that is open.
 * @param {Element} select
 * @returns {Element | null}
 */
function openListOf(select) {
  if (select.role === "listbox") return select;
  const [named, expanded] = [namedLists(select), isExpanded(select)];
  if (named.length) {
    // A virtual list may name a stand-in of no size for screen readers, beside the rows that it draws.
    const beside = expanded && named[0]?.querySelector(OPTIONS);
    const list = named.find(isDrawn) ?? (beside ? named[0]?.parentElement : null);
    return list && isDrawn(list) ? list : null;
  }
  const root = /** @type {Document | ShadowRoot} */ (select.getRootNode());
  const lists = expanded ? [...root.querySelectorAll("[role=listbox]")].filter(isDrawn) : [];
  return lists.findLast((list) => floatsApart(list, select)) ?? (lists.length === 1 ? (lists[0] ?? null) : null);
}

/**
 * Whether a list lies over the page, and not in the flow with its select.
 * @param {Element} list
 * @param {Element} select
 */
function floatsApart(list, select) {
  for (let e = /** @type {Element | null} */ (list); e && !e.contains(select); e = flatParentOf(e)) {
    if (/absolute|fixed/.test(getComputedStyle(e).position)) return true;
  }
  return false;
}

/**
 * The texts that are drawn in an element, each with the block that it is in.
 * @param {Element} scope
 * @param {Element | null} [except]
 */
function textsIn(scope, except) {
  const texts = [];
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    const aside = parent?.closest("[aria-hidden=true],[aria-live]");
    if (!parent || !node.textContent?.trim() || except?.contains(node) || !isDrawn(parent)) continue;
    if (!aside || aside.contains(scope)) texts.push({ node, parent, text: node.textContent.trim().toWellFormed() });
  }
  return texts;
}

/**
 * The options that a list has drawn. Where they have no role, they are the blocks of text under a hand.
 * @param {Element} list
 */
function optionsIn(list) {
  const options = [...list.querySelectorAll(OPTIONS)].filter((e) => isDrawn(e) && isDrawn(e.parentElement ?? e));
  if (options.length) return options;
  const blocks = textsIn(list).map(({ parent }) => {
    let block = parent;
    while (block.parentElement && getComputedStyle(block).display === "inline") block = block.parentElement;
    return block;
  });
  const isRow = (/** @type {Element} */ e) => /pointer|not-allowed/.test(getComputedStyle(e).cursor);
  return [...new Set(blocks)].filter((block) => !block.closest(OPTIONS) && isRow(block));
}

/** @param {Element} option */
function describeOption(option) {
  let text = /** @type {HTMLElement} */ (option).innerText;
  for (const mark of option.querySelectorAll("[aria-hidden=true]")) text = text.replace(mark.textContent.trim(), "");
  return {
    id: idOf(option),
    text: (text.trim() || option.ariaLabel || "").toWellFormed(),
    value: option.getAttribute("data-value") ?? option.getAttribute("value") ?? "",
    selected: option.ariaSelected === "true" || option.ariaChecked === "true",
    disabled: Boolean(option.closest("[aria-disabled=true]")),
    link: Boolean(option.closest("a[href]") ?? option.querySelector("a[href]")),
  };
}

/**
 * Whether something holds a field other than a select and its list.
 * @param {Element} scope
 * @param {Element} select
 */
function holdsOtherField(scope, select) {
  const isOther = (/** @type {Element} */ e) => !e.contains(select) && !select.contains(e) && e.ariaHidden !== "true";
  return [...scope.querySelectorAll(FIELDS)].some((e) => isOther(e) && isDrawn(e));
}

/**
 * The element in which a select shows what is chosen. An input has that beside it, within one border.
 * @param {Element} select
 * @param {Element | null} list
 */
function frameOf(select, list) {
  if (!(select instanceof HTMLInputElement)) return select;
  /** @type {Element} */
  let frame = select;
  for (let level = 0; level < FRAME_LEVELS; level++) {
    const around = frame.parentElement;
    if (textsIn(frame, list).length || Number.parseFloat(getComputedStyle(frame).borderBottomWidth) > 0) break;
    if (!around || around.matches("label,:has(label)") || holdsOtherField(around, select)) break;
    frame = around;
  }
  return frame;
}

/**
 * The icon that follows a text in a chip of its own, and takes that value away.
 * @param {Node} text
 * @param {Element} select
 * @param {Element} frame
 */
function removerOf(text, select, frame) {
  const isChip = (/** @type {Element} */ e) => e !== frame && !e.querySelector("input");
  for (let chip = text.parentElement; chip && isChip(chip); chip = chip.parentElement) {
    const last = chip.lastElementChild;
    const follows = last && text.compareDocumentPosition(last) === Node.DOCUMENT_POSITION_FOLLOWING;
    if (!follows) continue;
    // Without an input beside it, a bare icon may as well be the arrow of a caption.
    const isControl = select instanceof HTMLInputElement || last.matches("button,[role=button]");
    return isControl && /^[×✕✖]?$/.test(last.textContent.trim()) && isDrawn(last) ? idOf(last) : 0;
  }
  return 0;
}

/**
 * What to press to open a select: itself, or the text that it lays over its input.
 * @param {Element} select
 * @param {Element} frame
 */
function openerOf(select, frame) {
  const { x, y, width, height } = select.getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  return hit && frame !== select && frame.contains(hit) ? hit : select;
}

/**
 * The texts next to a menu that holds its own list and gives its options no role. Such a one shows its values there.
 * @param {Element} select
 */
function textsBeside(select) {
  const around = select.parentElement;
  const isMenu = namedLists(select).some((list) => select.contains(list)) && !select.querySelector(OPTIONS);
  return around && isMenu && !holdsOtherField(around, select) ? textsIn(around, select).map(({ text }) => text) : [];
}

/** @param {number} id */
export function choiceState(id) {
  const select = elementOf(id);
  const list = openListOf(select);
  const frame = frameOf(select, list);
  const inputs = [select, ...(list?.querySelectorAll("input") ?? []), ...select.querySelectorAll("input")];
  const filter = inputs.find(
    (e) =>
      e instanceof HTMLInputElement &&
      /^(text|search)$/.test(e.type) &&
      !e.readOnly &&
      e.ariaReadOnly !== "true" &&
      (e === select || isDrawn(e)),
  );
  return {
    open: list !== null,
    expanded: isExpanded(select),
    floats: list !== null && floatsApart(list, select),
    multiple: Boolean(list?.matches("[aria-multiselectable=true],:has([aria-multiselectable=true])")),
    options: list ? optionsIn(list).map(describeOption) : [],
    opener: idOf(openerOf(select, frame)),
    filter: filter ? idOf(filter) : 0,
    typed: select instanceof HTMLInputElement && select.type !== "password" ? select.value.toWellFormed() : "",
    shown: textsIn(frame, list).map(({ node, text }) => ({ text, remover: removerOf(node, select, frame) })),
    beside: textsBeside(select),
  };
}

/**
 * Scrolls a select's list to its start, or on by all that it has drawn. Returns whether it moved.
 * @param {number} id
 * @param {boolean} toStart
 */
export async function scrollOptions(id, toStart) {
  const list = openListOf(elementOf(id));
  const last = list && optionsIn(list).at(-1);
  const scrolls = (/** @type {Element} */ e) =>
    e.scrollHeight > e.clientHeight + 1 && e.clientHeight > 40 && getComputedStyle(e).overflowY !== "visible";
  let pane = last?.parentElement;
  while (pane && !scrolls(pane) && !pane.contains(list?.parentElement ?? null)) pane = pane.parentElement;
  if (!last || !pane || !scrolls(pane) || pane === document.body) return false;
  const before = pane.scrollTop;
  const top = toStart ? 0 : before + last.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  pane.scrollTo({ top, behavior: "instant" });
  await painted();
  return pane.scrollTop !== before;
}

/**
 * Takes the focus off a select, which closes most lists and discards what was typed to filter them.
 * @param {number} id
 */
export async function leaveChoice(id) {
  const focused = focusedElement();
  if (focused instanceof HTMLElement && comboboxOf(elementOf(id)).contains(focused)) focused.blur();
  await painted();
}
