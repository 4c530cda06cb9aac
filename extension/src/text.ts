// Texts in the browser's language.

import type english from "../_locales/en/messages.json";

export type TextName = keyof typeof english;

export const text = (name: TextName, ...values: (string | number)[]): string =>
  chrome.i18n.getMessage(name, values.map(String));

/** The text for one of the core's words, if there is one. The core may know more of them than the pages do. */
export const textFor = (kind: string, word: string): string | undefined =>
  chrome.i18n.getMessage(`${kind}_${word}`) || undefined;
