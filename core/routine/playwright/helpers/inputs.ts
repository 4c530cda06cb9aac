// Inputs, and the ways to write one so that it stays data.

import { existsSync } from "node:fs";

/** Returns what is wrong with a value, if anything. */
export type Rule = (value: string) => string | false;

/** Reads an input from the environment. Without a fallback it must be there. */
export function input(variable: string, fallback?: string, ...rules: Rule[]) {
  const value = process.env[variable] ?? fallback;
  if (value === undefined) throw new Error(`Set the environment variable ${variable}.`);
  const fault = rules.map((rule) => rule(value)).find(Boolean);
  if (fault) throw new Error(`${variable} ${fault}.`);
  return value;
}

/** For an input that finds an element, or a secret that a CI job may have been denied. */
export const notBlank: Rule = (value) => !value.trim() && "is empty";

/** For an input that is typed key by key. */
export const noKeys: Rule = (value) => /[\r\n\t]/.test(value) && "has a line break or a tab, which would press a key";

/** For an input that begins an address. */
export const webAddress: Rule = (value) => !/^https?:\/\//i.test(value) && "must start with http:// or https://";

/** For an input in the path of an address. */
export const noDots: Rule = (value) => /^\.\.?$/.test(value) && "would lead elsewhere in an address";

/** For a file to upload. */
export const existingFile: Rule = (value) => !existsSync(value) && "names no file";

/** For a file to save. */
export const newFile: Rule = (value) => existsSync(value) && "names a file that exists, and would be replaced";

/** Returns the selector for an element that has this text of its own. */
export function ownText(text: string) {
  return `text="${text.replace(/\s+/g, " ").replace(/["\\]/g, "\\$&")}"`;
}

/** Writes a text as a string of a script, with no sign that could end it or anything around it. */
export function asString(text: string) {
  return `"${text.replace(/[^a-z\d ]/gi, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
}
