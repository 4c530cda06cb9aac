// An element's attributes and live state.

import { Flag } from "./flags.ts";
import { idOf } from "./ids.ts";
import { checksum } from "./pictures.ts";

const KEPT_ATTRIBUTES = new Set(
  `id class role title alt href src for name placeholder tabindex contenteditable draggable hidden inert open
  disabled readonly required multiple size list label min max maxlength start reversed colspan rowspan scope lang dir
  autocomplete controls popover data-testid data-id data-key data-row-key data-lang data-language
  download method loading summary xlink:href xlink:title`.split(/\s+/),
);
// What scripts go by to show a tooltip, or to tell one swatch or icon from the next.
const DESCRIBING_DATA =
  /^(data-([\w-]*(tooltip|title|label)(-content|-text)?|tip|value|colou?r|date)|[\w-]*icon(-name)?)$/;
// Style sheets tell a state by these, as they do by a class.
const STATE_ATTRIBUTE = /^(data-)?(selected|active|current|pressed|checked|indeterminate|state)$/;
const MAX_CLASS = 200;
const MAX_ATTRIBUTE = 4096;

/** Adds names and values to facts. */
export function addAttributes(element: Element, facts: string[]) {
  if (!Element.prototype.hasAttributes.call(element)) return;
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    const kept = KEPT_ATTRIBUTES.has(name) || name.startsWith("aria-");
    const isState = !kept && STATE_ATTRIBUTE.test(name);
    if (!kept && !isState && !DESCRIBING_DATA.test(name)) continue;
    const value = Element.prototype.getAttribute.call(element, name) ?? "";
    if (isState) addNamedState(element, name, value, facts);
    else if (name === "class") facts.push(name, shortClasses(value));
    else facts.push(kept ? name : ".data", value.slice(0, kept ? MAX_ATTRIBUTE : MAX_CLASS));
  }
}

/** Leaves out variants such as "hover:underline", and then the middle. Scripts add the class for a state at the end. */
function shortClasses(classes: string) {
  if (classes.length <= MAX_CLASS) return classes;
  const plain = classes
    .slice(-MAX_ATTRIBUTE)
    .split(/\s+/)
    .filter((name) => !name.includes(":"))
    .join(" ");
  if (plain.length <= MAX_CLASS) return plain;
  const half = MAX_CLASS / 2;
  return `${plain.slice(0, half).replace(/\s\S*$/, "")} ${checksum(plain)} ${plain.slice(-half).replace(/^\S*\s/, "")}`;
}

function addNamedState(element: Element, name: string, value: string, facts: string[]) {
  const isNative = !name.startsWith("data-") && /^(input|option)$/.test(element.localName); // that is only its default
  if (isNative || value === "false" || value === "0") return;
  const state = name.endsWith("state") ? value.slice(0, MAX_CLASS) : name.replace("data-", "");
  const at = facts.findIndex((fact, index) => fact === ".state" && index % 2 === 0);
  if (at < 0) facts.push(".state", state);
  else facts[at + 1] += ` ${state}`;
}

/** Adds the colour that fills an empty element, by its name if the page wrote one. */
export function addColor(element: Element, style: CSSStyleDeclaration, facts: string[]) {
  const isShape = element instanceof SVGGeometryElement;
  const color = isShape ? style.fill : style.backgroundColor;
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(color)?.slice(1);
  if (!channels) return;
  const written = isShape ? element.getAttribute("fill") : (element as HTMLElement).style?.backgroundColor;
  const hex = `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
  facts.push(".color", written && /^[a-z]+$/.test(written) && written !== "currentcolor" ? written : hex);
}

/** Whether a field shows dots in place of its value. */
export function isSecret(element: Element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  const masking = getComputedStyle(element).getPropertyValue("-webkit-text-security");
  return element.type === "password" || (masking !== "none" && masking !== "");
}

/** An element with the properties of any control. Its tag says which of them it has. */
export type Control = HTMLInputElement & { selected: boolean; open: boolean; editContext?: { updateText: unknown } };

/** Adds a control's value to facts, and returns its flags. */
export function addState(control: Element, tag: string, facts: string[]) {
  const element = control as Control;
  let flags = 0;
  switch (tag) {
    case "input":
      facts.push("type", element.type);
      if (element.list) facts.push(".suggests", "");
      if (element.checked) flags |= Flag.Checked;
      if (element.indeterminate || factOf(facts, ".state") === "indeterminate") flags |= Flag.Indeterminate;
      flags |= addValue(element, facts);
      break;
    case "textarea":
      flags |= addValue(element, facts);
      break;
    case "option":
      facts.push(".value", element.value);
      if (element.selected) flags |= Flag.Selected;
      break;
    case "progress":
    case "meter":
      if (element.hasAttribute("value")) facts.push(".value", String(element.value));
      return 0;
    case "li":
      if (element.hasAttribute("value")) facts.push("value", String(element.value));
      return 0;
    case "dialog":
      return element.matches(":modal") ? Flag.Modal : 0;
    case "details":
      return element.open ? 0 : Flag.Folded;
    case "button":
    case "select":
    case "optgroup":
    case "fieldset":
      break;
    default:
      if (element.editContext?.updateText) facts.push(".editcontext", ""); // not a form's field of that name
      if (!tag.includes("-") || !element.matches(":enabled,:disabled")) return 0;
      facts.push(".labelable", "");
  }
  return element.matches(":disabled") ? flags | Flag.Disabled : flags;
}

/** A secret never leaves the page, so no later step can leak it. */
function addValue(field: HTMLInputElement | HTMLTextAreaElement, facts: string[]) {
  if (isSecret(field)) return Flag.Secret | (field.value ? Flag.Filled : 0);
  if (field instanceof HTMLInputElement && field.type === "file") {
    facts.push(".value", [...(field.files ?? [])].map((file) => file.name).join(", "));
  } else if (field.type !== "hidden" && (field.value || field.hasAttribute("value"))) {
    facts.push(".value", field.value);
  }
  return 0;
}

/** Adds what a role or name takes from the elements nearby, which a narrowed read may leave out. */
export function addSurroundings(element: Element, tag: string, facts: string[]) {
  if (tag === "tr") {
    if (isMixedRow(element)) facts.push(".mixed", "");
  } else if (tag === "summary") {
    if (element.matches("details > summary:first-of-type")) facts.push(".summary", "");
  } else if (element instanceof SVGElement && element.firstElementChild) {
    const title = element.querySelector(":scope > title")?.textContent;
    if (title) facts.push(".title", title.slice(0, MAX_ATTRIBUTE));
  }
  // Setting the property leaves the attribute empty.
  if (factOf(facts, "aria-labelledby") === "") {
    facts.push(".labelledby", labelledByOf(element).map(idOf).join(" "));
  }
}

function isMixedRow(row: Element) {
  let header = false;
  let data = false;
  for (let cell = row.firstElementChild; cell && !(header && data); cell = cell.nextElementSibling) {
    header ||= cell.localName === "th";
    data ||= cell.localName === "td" && cell.hasChildNodes();
  }
  return header && data;
}

export function labelledByOf(element: Element): readonly Element[] {
  return Reflect.get(Element.prototype, "ariaLabelledByElements", element) ?? [];
}

export function factOf(facts: string[], name: string) {
  for (let at = 0; at < facts.length; at += 2) if (facts[at] === name) return facts[at + 1];
  return undefined;
}

/** Adds the content of ::before and ::after. */
export function addPseudoContent(element: Element, facts: string[]) {
  for (const side of ["before", "after"]) {
    const generated = getComputedStyle(element, `::${side}`);
    const content = generated.content;
    if (content === "none" || content === "normal") continue;
    if (generated.display === "none" || generated.visibility !== "visible") continue;
    facts.push(`.${side}`, content.slice(0, MAX_ATTRIBUTE));
    if (generated.display !== "inline") facts.push(`.${side}-apart`, "");
  }
}
