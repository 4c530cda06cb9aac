// One driver in one fresh browser, and the ways to take figures there.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, quietEnv } from "./browser.ts";
import { type Context, type Driver, run, type Tool } from "./driver.ts";
import { PAGES } from "./pages.ts";
import { median } from "./table.ts";

export const countTokens: (text: string) => number = createRequire(import.meta.url)(
  "gpt-tokenizer/encoding/o200k_base",
).countTokens;

export interface Trial extends Context {
  /** The replies since the list was last emptied. */
  replies: string[];
  start(): Promise<Tool>;
  /** A new address of a page, which `expect` then looks at. */
  visit(page: string): string;
  peek<T>(expression: string): Promise<T>;
  expect(expression: string, wanted: unknown): Promise<void>;
  /** Fills in a cell of the table. A measurement that throws fails the run. */
  row(label: string, measure: () => Promise<number | number[]>): Promise<void>;
}

export type Put = (label: string, figures: number[]) => void;

export async function inTrial(driver: Driver, origin: string, put: Put, work: (trial: Trial) => Promise<void>) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "bench-"));
  const browser = await launch(dir, (await driver.prepare?.(dir)) ?? []);
  let visits = 0;
  let url = "";
  const trial: Trial = {
    browser,
    dir,
    env: quietEnv(dir),
    replies: [],
    meter(text) {
      trial.replies.push(text);
      return text;
    },
    start: () => driver.start(trial),
    visit(page) {
      url = `${origin}/${page}${page in PAGES ? `?${++visits}` : ""}`;
      return url;
    },
    peek: (expression) => browser.peek(url, expression),
    expect: async (expression, wanted) => assert.deepEqual(await trial.peek(expression), wanted),
    async row(label, measure) {
      try {
        put(label, [await measure()].flat());
      } catch (error) {
        console.error(label, error);
        process.exitCode = 1;
        put(label, []);
      }
    },
  };
  const disconnect = await driver.connect?.(trial);
  try {
    await sleep(2000); // the browser finishes starting
    await work(trial);
  } finally {
    await disconnect?.();
    await browser.stop();
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** The median of 3 to `most` runs, which stop after 3 s. `check` runs after each, and is not timed. */
export async function sample<T>(
  action: (round: number) => Promise<T>,
  check: (value: T, round: number) => unknown,
  most = 15,
): Promise<{ ms: number; value: T }> {
  const times: number[] = [];
  for (let spent = 0, round = 0; ; round++) {
    const began = performance.now();
    const value = await action(round);
    times.push(performance.now() - began);
    spent += times[round] ?? 0;
    await check(value, round);
    if (times.length < most && (times.length < 3 || spent < 3000)) continue;
    return { ms: median(times), value };
  }
}

/** The resident memory of processes and their children. */
export async function residentMb(pids: number[]): Promise<number> {
  const { stdout } = await run("ps", ["-o", "rss=", "-p", pids.join(), "--ppid", pids.join()]);
  const kilobytes = stdout.trim().split(/\s+/);
  return Math.round(kilobytes.reduce((sum, size) => sum + Number(size), 0) / 1024);
}
