// Keeps the package out of a Pi that is too old for it.

import { type ExtensionAPI, type ExtensionContext, VERSION } from "@earendil-works/pi-coding-agent";
import { tell } from "./text.ts";

/** An older one does not say that a turn was aborted, so Esc would close tabs with half-filled forms. */
const OLDEST_PI = "1.1";

export const isPiTooOld = (): boolean => VERSION.localeCompare(OLDEST_PI, "en", { numeric: true }) < 0;

/** Stands in for the whole package. */
export function askForNewerPi(pi: ExtensionAPI): void {
  const advice = `pi-browser needs Pi ${OLDEST_PI} or later, and this is ${VERSION}, so its tools are off. Run \`pi update\`.`;
  const advise = async (_: unknown, ctx: ExtensionContext) => tell(ctx, advice, "warning");
  pi.on("session_start", advise);
  pi.registerCommand("chrome", { description: "Needs a newer Pi", handler: advise });
}
