// The core's words for tools and rules, in the user's language.

import { text, textFor } from "./text.ts";

/** A call that ran into a rule, as core/guard defines it. Detail is outside text. */
export interface Request {
  id?: string;
  time: number;
  session: string;
  client: string;
  tabId?: number;
  reason: string;
  site: string;
  category: string;
  source: string;
  always: boolean;
  tool: string;
  detail?: string;
}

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
