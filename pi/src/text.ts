// Makes text from a page, or from the model, safe to put on a terminal.

import { stripVTControlCharacters } from "node:util";
import { truncateToWidth } from "@earendil-works/pi-tui";

export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, "");

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();

/** One line of at most `width` columns, without the style reset that pi-tui puts before its ellipsis. */
export const clip = (text: string, width: number): string => printable(truncateToWidth(oneLine(text), width, "…"));
