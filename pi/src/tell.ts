// Tells the user something, in any of Pi's modes.

import { writeFileSync } from "node:fs";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { printable } from "./text.ts";

export function tell(ctx: ExtensionContext, text: string, level: "info" | "warning"): void {
  if (ctx.hasUI) ctx.ui.notify(printable(text), level);
  // Pi turns process.stdout into stderr, to keep stdout for the answer. A command's output is the answer.
  else if (ctx.mode === "print" && level === "info") writeFileSync(1, `${printable(text)}\n`);
  else console.error(printable(text));
}
