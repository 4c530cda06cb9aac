// Where the time of pi-browser's calls goes, as the worker sees it.

import { CORE_START } from "./alone.ts";
import { findRef } from "./driver.ts";
import { medians } from "./table.ts";
import type { Trial } from "./trial.ts";

/** A request to the browser: when it left, and when it was answered. */
type Span = [began: number, ended: number];

const RECORD = `{
  globalThis.spans = [];
  for (const [api, name] of [[chrome.debugger, "sendCommand"], [chrome.debugger, "attach"], [chrome.tabs, "get"], [chrome.tabs, "create"], [chrome.tabs, "group"], [chrome.tabs, "update"]]) {
    const call = api[name];
    api[name] = (...args) => {
      const span = [performance.now(), 0];
      spans.push(span);
      return call(...args).finally(() => { span[1] = performance.now() });
    };
  }
}`;

/** The stretches in which the browser owed an answer. Requests that overlap share a round trip. */
function waits(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [began, ended] of spans) {
    const last = merged.at(-1);
    if (last && began <= last[1]) last[1] = Math.max(last[1], ended);
    else if (ended) merged.push([began, ended]);
  }
  return merged;
}

async function split(
  trial: Trial,
  label: string,
  action: (run: number) => Promise<unknown>,
  { times = 15, after = async (): Promise<unknown> => undefined } = {},
): Promise<void> {
  const take = () => trial.browser.peek<Span[]>("/worker.js", "spans.splice(0)");
  await trial.row(`${label}: ms / requests / waits / ms in them / in the longest / between them`, async () => {
    const runs: number[][] = [];
    for (let run = 0; run < times; run++) {
      await take();
      const began = performance.now();
      await action(run);
      const ms = performance.now() - began;
      const spans = await take();
      await after();
      const stretches = waits(spans);
      const lengths = stretches.map(([from, to]) => to - from);
      const waited = lengths.reduce((sum, length) => sum + length, 0);
      const firstToLast = (stretches.at(-1)?.[1] ?? 0) - (stretches[0]?.[0] ?? 0);
      runs.push([ms, spans.length, lengths.length, waited, Math.max(...lengths), firstToLast - waited]);
    }
    return medians(runs);
  });
}

export async function profile(trial: Trial): Promise<void> {
  let tool = await trial.start();
  await trial.browser.peek("/worker.js", RECORD);
  await split(trial, "form task", () => tool.formTask(trial.visit("form")));
  await split(trial, "navigate", () => tool.navigate(trial.visit("form")));
  const form = await tool.snapshot();
  await split(trial, "click", () => tool.click(findRef(form, "button", "Sign up", tool.refPattern)));
  await split(trial, "fill", (run) => tool.fill(findRef(form, "textbox", "City", tool.refPattern), `City ${run}`));
  await split(trial, "evaluate", () => tool.evaluate("document.title"));
  await split(trial, "screenshot", tool.screenshot);
  for (const page of ["table-1k", "table-10k"]) {
    await tool.navigate(trial.visit(page));
    await split(trial, `${page}: complete snapshot`, tool.snapshot);
  }
  await split(trial, "table-10k: default snapshot", tool.budgeted ?? tool.snapshot);
  await tool.navigate(trial.visit("table-100k"));
  await split(trial, "table-100k: complete snapshot", tool.snapshot, { times: 3 });
  await tool.stop();
  const open = async () => {
    tool = await trial.start();
    await tool.navigate(trial.visit("form"));
    await tool.snapshot();
  };
  await split(trial, "a new client's first snapshot", open, { times: 5, after: () => tool.stop() });
  await trial.row("the core's start: ms compiling / running", () => trial.browser.peek("/worker.js", CORE_START));
}
