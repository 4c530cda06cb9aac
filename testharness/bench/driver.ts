// What the benchmark needs of a tool, through the interface that an agent would use.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import type { Browser } from "./browser.ts";
import { FIELDS, type Field, type PageName } from "./pages.ts";

export interface Context {
  browser: Browser;
  dir: string;
  env: NodeJS.ProcessEnv;
  /** Each reply that the agent would read goes through this. */
  meter(text: string): string;
}

export interface Tool {
  definitions: string;
  /** Finds the ref on a snapshot's line, after the name. */
  refPattern?: RegExp;
  pids(): Promise<number[]>;
  stop(): Promise<unknown>;
  navigate(url: string): Promise<string>;
  /** The whole page. */
  snapshot(): Promise<string>;
  /** Only what can be acted on. */
  interactive?(): Promise<string>;
  /** What the tool gives unasked, if that has a budget. */
  budgeted?(): Promise<string>;
  click(ref: string): Promise<string>;
  fill(ref: string, text: string): Promise<string>;
  evaluate(expression: string): Promise<string>;
  screenshot(): Promise<Buffer>;
  /** Opens the form, looks, fills it by ref, submits and looks again, with no script. Returns the last reply. */
  formTask(url: string): Promise<string>;
}

export interface Driver {
  /** Runs before the browser starts, and returns more arguments for it. */
  prepare?(dir: string): Promise<string[]>;
  /** Runs once it has started, as what a user has running before any agent does. Returns what undoes that. */
  connect?(context: Context): Promise<() => Promise<unknown>>;
  start(context: Context): Promise<Tool>;
  /** The pages on which it differs from another driver, if not all. */
  pages?: PageName[];
}

export const run = promisify(execFile);
export const installed = (file: string): string => path.join(import.meta.dirname, "node_modules", file);

export function findRef(snapshot: string, role: string, name: string, pattern = /(?:ref|uid)=(\w+)/): string {
  const label = `${role} "${name}"`;
  const line = snapshot.split("\n").find((line) => line.includes(label)) ?? "";
  const ref = line.slice(line.indexOf(label)).match(pattern) ?? line.match(pattern);
  return ref?.[1] ?? assert.fail(`no ref for ${label}`);
}

export function formRefs(snapshot: string, pattern?: RegExp): { fields: (Field & { ref: string })[]; submit: string } {
  return {
    fields: FIELDS.map((field) => ({ ...field, ref: findRef(snapshot, field.role, field.name, pattern) })),
    submit: findRef(snapshot, "button", "Sign up", pattern),
  };
}
