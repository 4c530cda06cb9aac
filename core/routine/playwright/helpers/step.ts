// Steps, and what goes on between them.

import { type BrowserContext, expect, type Page, type Request, test } from "@playwright/test";

/** How long to wait for each element and each outcome, in milliseconds. */
export const PATIENCE = 20_000;

/** The requests of the present step that have no answer yet. */
export const unanswered = new Set<Request>();

/** The dialogs that a step is about to answer. */
export const awaitedDialogs: unknown[] = [];

/** Returns a test.step that lets the pages come to rest afterwards, and fails on a dialog or a refusal that nothing expects. */
export function stepsIn(context: BrowserContext) {
  const strayDialogs: string[] = [];
  const refused: string[] = [];
  context.on("request", (request) => {
    if (["document", "script", "fetch", "xhr"].includes(request.resourceType())) unanswered.add(request);
  });
  context.on("response", (response) => {
    const request = response.request();
    if (unanswered.delete(request) && response.status() >= 400 && request.method() !== "GET")
      refused.push(`${request.method()} ${request.url()}: HTTP ${response.status()}`);
  });
  context.on("requestfailed", (request) => unanswered.delete(request));
  context.on("dialog", async (dialog) => {
    if (awaitedDialogs.length) return;
    strayDialogs.push(`${dialog.type()}: ${dialog.message()}`);
    await dialog.dismiss();
  });
  return (title: string, body: () => Promise<void>, { mayBeRefused = false } = {}) =>
    test.step(title, async () => {
      unanswered.clear();
      refused.length = 0;
      await body();
      for (const page of context.pages()) await settle(page);
      expect(strayDialogs, "dialogs that the test does not expect").toEqual([]);
      if (!mayBeRefused) expect(refused, "requests that the server has refused").toEqual([]);
    });
}

/** Waits for a page's requests and animations to end. Some never do, so after a while it goes on. */
export async function settle(page: Page) {
  const isBusy = async () => {
    const wasWaiting = unanswered.size > 0;
    const moves = await page.evaluate(async () => {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      const endsSoon = (a: Animation) =>
        a.playState === "running" && Number(a.effect?.getComputedTiming().endTime) <= 1000;
      return document.readyState !== "complete" || document.getAnimations().some(endsSoon);
    });
    return wasWaiting || moves || unanswered.size > 0;
  };
  await comesTrue(async () => page.isClosed() || !(await isBusy()));
}

/** Reports whether something that may never happen does so within a quarter of the patience. */
export function comesTrue(holds: () => Promise<boolean>) {
  const check = expect(async () => expect(await holds()).toBe(true));
  return check.toPass({ timeout: PATIENCE / 4, intervals: [50] }).then(
    () => true,
    () => false,
  );
}

/** Repeats a check until it passes. */
export function eventually(check: () => Promise<unknown>, timeout = PATIENCE) {
  return expect(check).toPass({ timeout, intervals: [50, 100, 250] });
}

/** Attaches what a step has read to the test's report. */
export async function report(name: string, value: unknown) {
  await test.info().attach(name, { body: typeof value === "string" ? value : JSON.stringify(value ?? null) });
}
