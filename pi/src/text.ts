// Makes text from a page, or from the model, safe to put on a terminal.

import { writeFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { truncateToWidth } from "@earendil-works/pi-tui";

export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, "");

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();

/** One line of at most `width` columns, without the style reset that pi-tui puts before its ellipsis. */
export const clip = (text: string, width: number): string => printable(truncateToWidth(oneLine(text), width, "…"));

/** Tells the user something, in any of Pi's modes. */
export function tell(ctx: ExtensionContext, text: string, level: "info" | "warning"): void {
  if (ctx.hasUI) ctx.ui.notify(printable(text), level);
  // Pi turns process.stdout into stderr, to keep stdout for the answer. A command's output is the answer.
  else if (ctx.mode === "print" && level === "info") writeFileSync(1, `${printable(text)}\n`);
  else console.error(printable(text));
}
