// Makes text from a page, or from the model, safe to put on a terminal.

import { stripVTControlCharacters } from "node:util";

export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, "");

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, " ").trim();
