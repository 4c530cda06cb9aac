// Writes an element's markup by hand. Cleaning a copy would load its images and run its custom elements.

import { isSecret } from "./facts.ts";
import { elementOf } from "./ids.ts";
import { childrenOf, shadowOf, tagOf } from "./tree.ts";

const MARKUP_VOID_TAGS = new Set(
  "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr".split(" "),
);
// These hold source, or markup that was never parsed and so could hide a password field.
const MARKUP_EMPTIED_TAGS = new Set(["script", "style", "noscript", "iframe", "noembed", "noframes"]);
const MARKUP_ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\u00a0": "&nbsp;",
};

const markupEntity = (character: string) => MARKUP_ENTITIES[character] ?? character;

/** The element's outer HTML, or "" if that is longer than limit. */
export function outerMarkup(id: number, limit: number) {
  /** Nodes and end tags, the next one last. */
  const pending: (Node | string)[] = [elementOf(id)];
  let markup = "";
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (typeof next === "string") {
      markup += next;
    } else if (next instanceof Text) {
      markup += next.data.replace(/[&<>\u00a0]/g, markupEntity);
    } else if (next instanceof ShadowRoot) {
      markup += `<template shadowrootmode="${next.mode}">`;
      pending.push("</template>");
      for (const child of childrenOf(next).reverse()) pending.push(child);
    } else if (next instanceof Element) {
      const tag = tagOf(next);
      markup += `<${tag}${markupAttributes(next)}>`;
      if (!(next instanceof HTMLElement && MARKUP_VOID_TAGS.has(tag))) {
        pending.push(`</${tag}>`);
        for (const child of markupChildren(next, tag).reverse()) pending.push(child);
      }
    }
    if (markup.length > limit) return "";
  }
  return markup.toWellFormed();
}

function markupAttributes(element: Element) {
  let markup = "";
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    // A srcdoc is unparsed markup too.
    if (name === "srcdoc" || (name === "value" && isSecret(element))) continue;
    const value = Element.prototype.getAttribute.call(element, name) ?? "";
    markup += ` ${name}="${value.replace(/[&<>"\u00a0]/g, markupEntity)}"`;
  }
  return markup;
}

function markupChildren(element: Element, tag: string): Node[] {
  if (MARKUP_EMPTIED_TAGS.has(tag) || isSecret(element)) return [];
  const children = childrenOf(element instanceof HTMLTemplateElement ? element.content : element);
  const shadow = shadowOf(element);
  return shadow ? [shadow, ...children] : children;
}
