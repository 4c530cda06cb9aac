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

export const isEnglish = (): boolean => text("language") === "en";

export const errorName = (code: string): string => textFor("error", code) ?? text("outcome_failed");

/** A page without a host has its scheme for a site. */
export const siteName = (site = ""): string => (site.endsWith(":") && textFor("scheme", site.slice(0, -1))) || site;

/** Some tools with several actions are better named by the action. */
export function actionName(tool: string, variant?: string): string {
  const name = textFor("tool", tool) ?? tool;
  if (!variant) return name;
  if (["locator", "cua", "dom_cua"].includes(tool)) return textFor("tool", variant) ?? name;
  return text("withVariant", name, textFor("variant", variant) ?? variant);
}

// A page's text in quotes, or else the core's own words around it, as in: button "Pay" near "$5".
const DESCRIPTION = /"(?:[^"\\]|\\.)*"|(?<=^| )(a frame of(?= )|the page$|[a-z]+(?= "| [a-z-]+="|,|$))/g;

/** Puts the core's description of an element in the browser's language. */
export const described = (description = ""): string =>
  description.replace(DESCRIPTION, (all, word) => (word && textFor("word", word.replaceAll(" ", "_"))) || all);

/** A script is shown as it is. */
export const detailOf = ({ tool, category, detail = "" }: Request): string =>
  category === "eval" || ["evaluate", "wait", "cdp"].includes(tool) ? detail : described(detail);

/** The core words its progress in English. */
export function progressOf(said: string): string {
  const [, step, steps] = /^Step (\d+) of (\d+)/.exec(said) ?? [];
  if (step && steps) return text("runningStep", step, steps);
  if (said.startsWith("Waiting for your answer")) return text("runWaits");
  return isEnglish() ? said : text("outcome_running");
}
