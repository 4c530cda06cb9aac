// Texts in the browser's language, and the core's words for tools and rules in it.

import type english from "../_locales/en/messages.json";
import type { Request } from "./core.gen.ts";

export type TextName = keyof typeof english;

export const text = (name: TextName, ...values: (string | number)[]): string =>
  chrome.i18n.getMessage(name, values.map(String));

/** The text for one of the core's words, if there is one. The core may know more of them than the pages do. */
export const textFor = (kind: string, word: string): string | undefined =>
  chrome.i18n.getMessage(`${kind}_${word}`) || undefined;

export const categoryName = (category: string): string => textFor("category", category) ?? category;

export const reasonOf = ({ reason, category }: Request): string =>
  reason === "category" ? categoryName(category) : (textFor("reason", reason) ?? categoryName(reason));

export const questionOf = ({ reason }: Request): string => textFor("question", reason) ?? text("question_category");

/** A tool needs no text of its own: mark_handoff is then Mark handoff. */
const toolName = (tool: string): string =>
  textFor("tool", tool) ?? tool.charAt(0).toUpperCase() + tool.slice(1).replaceAll("_", " ");

/** Some tools with several actions are better named by the action. */
export function actionName(tool: string, variant?: string): string {
  const name = toolName(tool);
  if (!variant) return name;
  return (["locator", "cua", "dom_cua"].includes(tool) && textFor("tool", variant)) || `${name} (${variant})`;
}
