// Reading pages, and running scripts in them.

import { Script } from "node:vm";
import { type BrowserContext, expect, type Locator, type Page } from "@playwright/test";
import { find } from "./pointer.ts";

/** Runs a script in the page: an expression, statements, or a function that is given the target's element. */
export async function evaluate(page: Page, source: string, target?: Locator) {
  const compiles = (form: string) => {
    try {
      return Boolean(new Script(form)); // it is never run here
    } catch {
      return false;
    }
  };
  const element = target && (await (await find(target)).elementHandle());
  const frame = (await element?.ownerFrame()) ?? page;
  const asBody = `async (element) => {${source}\n}`;
  const form = [`async (element) => (${source}\n)`, ...(element ? [] : [`{${source}\n}`])].find(compiles) ?? asBody;
  return (await frame.evaluateHandle(form)).evaluate(async (script, element) => {
    const value = typeof script === "function" ? await script(element) : script;
    return typeof value === "function" ? value(element) : value;
  }, element);
}

/** Returns the text or the HTML of an element or, if there are several, of the only visible one. */
export async function extract(target: Locator, format: "text" | "html" = "text") {
  const element = await find(target);
  return format === "html" ? element.evaluate((e) => e.outerHTML) : element.innerText();
}

/** Is extract for another page, in a tab of its own. */
export async function extractFrom(
  context: BrowserContext,
  address: string,
  target: (page: Page) => Locator,
  format?: "text" | "html",
) {
  const page = await context.newPage();
  expect((await page.goto(address))?.status() ?? 0, "the page's HTTP status").toBeLessThan(400);
  const content = await extract(target(page), format);
  await page.close();
  return content;
}
