// What must come of a step.

import { type BrowserContext, expect, type Frame, type Page } from "@playwright/test";
import { awaitedDialogs, eventually, PATIENCE } from "./step.ts";

/** What the whole of a text is compared with. */
export type Pattern = { shown: string; regex: RegExp };

/** In a pattern, any text. */
export const ANY_TEXT = { shown: "…", source: ".*" };

/** In a pattern, any number but zero. */
export const ANY_NUMBER = { shown: "#", source: "(0[^\\p{L}\\p{Nd}]*)*[1-9][^\\p{L}]*" };

/** Returns the letters and digits of a text. */
export function letters(text: string) {
  return text.match(/[\p{L}\p{Nd}]/gu) ?? [];
}

/** Makes a pattern. Only letters and digits count, in either case, and only the start of a long input, since apps restyle texts and cut them. */
export function like(texts: TemplateStringsArray, ...values: (string | { shown: string; source: string })[]): Pattern {
  const gap = "[^\\p{L}\\p{Nd}]*";
  const spell = (signs: string[]) => signs.map((sign) => sign + gap).join("");
  const startOf = (value: string) => {
    const isAddress = value.includes("://") && !/[ \n]/.test(value);
    const start = isAddress ? letters(value) : letters(value.trim().split("\n")[0] ?? "").slice(0, 30);
    return { shown: value, source: spell(start) + (start.length < letters(value).length ? ".*" : "") };
  };
  const parts = texts.flatMap((text, i) => {
    const value = values[i] ?? "";
    return [{ shown: text, source: spell(letters(text)) }, typeof value === "string" ? startOf(value) : value];
  });
  const source = parts.map((part) => part.source).join("");
  return { shown: parts.map((part) => part.shown).join(""), regex: new RegExp(`^${gap}${source}$`, "isu") };
}

/** Returns a page's frames, without the hidden ones. */
export async function shownFrames(page: Page) {
  const frames: Frame[] = [page.mainFrame()];
  for (const parent of frames) {
    for (const frame of parent.childFrames()) if (await (await frame.frameElement()).isVisible()) frames.push(frame);
  }
  return frames;
}

/** Returns the whole text of each element that shows some of its own, apart from what has been entered in fields. */
export async function shownTexts(page: Page) {
  const read = () => {
    const textsIn = (parent: Element, nodes: Node[]): string[] => {
      const inner = nodes.flatMap((node) =>
        node instanceof Element ? textsIn(node, [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])]) : [],
      );
      const own = nodes.flatMap((node) => (node instanceof Text && node.data.trim() ? node.data : []));
      if (!own.length || parent.matches("textarea,:read-write")) return inner;
      let box = parent;
      while (box.parentElement && getComputedStyle(box).display === "contents") box = box.parentElement;
      if (!box.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return inner;
      const whole = (parent instanceof HTMLElement && parent.innerText) || own.join("");
      return [...(parent.querySelectorAll("*").length > 10 ? own : []), whole.slice(0, 300), ...inner];
    };
    return textsIn(document.documentElement, [...document.documentElement.childNodes]);
  };
  return (await Promise.all((await shownFrames(page)).map((frame) => frame.evaluate(read)))).flat();
}

/** Expects an element with such a text to show. */
export async function expectShown(page: Page, { shown, regex }: Pattern) {
  await eventually(async () => {
    const matches = (await shownTexts(page)).filter((text) => regex.test(text));
    expect(matches, `the page should show "${shown}"`).not.toEqual([]);
  });
}

/** Expects no element with such a text to show. */
export async function expectGone(page: Page, { shown, regex }: Pattern) {
  await eventually(async () => {
    const matches = (await shownTexts(page)).filter((text) => regex.test(text));
    expect(matches, `the page should no longer show "${shown}"`).toEqual([]);
  });
}

/** Expects the page's texts, or their order, to be other than before. */
export async function expectChanged(page: Page, before: string[]) {
  await eventually(async () => expect(await shownTexts(page), "the page should read differently").not.toEqual(before));
}

/** Expects something to have come of a step whose texts all showed before it. With more, each must show more often. */
export async function expectNews(page: Page, before: string[], patterns: Pattern[], { more = false } = {}) {
  const count = (texts: string[], { regex }: Pattern) => texts.filter((text) => regex.test(text)).length;
  if (patterns.every((pattern) => count(before, pattern))) await expectChanged(page, before);
  for (const pattern of more ? patterns : []) {
    await eventually(async () => {
      const now = count(await shownTexts(page), pattern);
      expect(now, `the page should show "${pattern.shown}" more often`).toBeGreaterThan(count(before, pattern));
    });
  }
}

/** Expects a text to show anywhere, also as a part of a name or a value; or else not to. */
export async function expectText(page: Page, text: string, { visible = true, timeout = PATIENCE } = {}) {
  const fold = (some: string) => some.replace(/\s+/g, " ").trim().toLowerCase();
  await eventually(async () => {
    const texts = await shownTexts(page);
    for (const frame of await shownFrames(page)) {
      const named = frame.locator("body,input:not([type=password]),textarea,[aria-label],[alt],[title]");
      const all = await named
        .filter({ visible: true })
        .evaluateAll((elements: HTMLInputElement[]) =>
          elements.map((e) =>
            [e.matches("body") ? e.innerText : e.value, e.ariaLabel, e.alt, e.title, e.placeholder].join("\n"),
          ),
        );
      texts.push(...all);
    }
    const shows = texts.some((some) => fold(some).includes(fold(text)));
    expect(shows, `whether the page shows "${text}"`).toBe(visible);
  }, timeout);
}

/** Expects the page to be no error page. */
export async function expectNoErrorPage(page: Page) {
  await eventually(async () => {
    const entry = () => (performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming)?.responseStatus;
    expect((await page.evaluate(entry)) ?? 0, "the page's HTTP status").toBeLessThan(400);
  });
}

/** Expects the page at an address. Its query does not count, nor its fragment unless that is a route. */
export async function expectAt(page: Page, { shown, regex }: Pattern) {
  await eventually(async () => {
    const route = /^[^#]*(#[/!][^?]*)/.exec(page.url())?.[1] ?? "";
    const address = (page.url().replace(/[?#].*/, "") + route).replace(/(%[\da-f]{2})+/gi, (codes) =>
      Buffer.from(codes.replaceAll("%", ""), "hex").toString(),
    );
    expect(regex.test(address), `the page should be at ${shown}, and is at ${address}`).toBe(true);
  });
  await expectNoErrorPage(page);
}

/** Waits for an address that has a part, fits a glob in which only ** crosses slashes, or fits a /regular expression/. */
export async function waitForAddress(page: Page, wanted: string, timeout?: number) {
  const glob = wanted.replace(/\*\*?|[^\w\s]/g, (sign) => ({ "**": ".*", "*": "[^/]*" })[sign] ?? `\\${sign}`);
  const isRegex = /^\/.+\/$/.test(wanted) && /[\\^$|[(]/.test(wanted);
  const source = isRegex ? wanted.slice(1, -1) : `${/^[^*].*:\/\//.test(wanted) ? "^" : ""}${glob}$`;
  await page.waitForURL(({ href }) => href.includes(wanted) || new RegExp(source).test(href), {
    waitUntil: "commit",
    timeout,
  });
}

/** Answers the next dialog, and returns what it said. One that says something else is dismissed, and fails the test. */
export async function answerDialog(
  context: BrowserContext,
  answer: { says?: Pattern; accept: boolean; text?: string },
) {
  const earlier = awaitedDialogs.at(-1);
  const answering = (async () => {
    await earlier;
    const dialog = await context.waitForEvent("dialog");
    const says = `${dialog.type()}: ${dialog.message()}`;
    const fits = answer.says?.regex.test(says) ?? true;
    // The page may open the next one at once, so that is listened for before this one has closed.
    const closed = fits && answer.accept ? dialog.accept(answer.text ?? dialog.defaultValue()) : dialog.dismiss();
    return { says, fits, closed };
  })();
  awaitedDialogs.push(answering);
  const { says, fits, closed } = await answering.finally(() => awaitedDialogs.shift());
  await closed;
  expect(fits, `the dialog should be "${answer.says?.shown}", and is "${says}"`).toBe(true);
  return says;
}

/** Lets a check fail if its tab has closed. */
export function unlessClosed(page: Page) {
  return (error: Error) => {
    if (!page.isClosed()) throw error;
  };
}
