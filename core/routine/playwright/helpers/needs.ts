// What must hold before a step.

import { expect, type Locator, type Page } from "@playwright/test";
import { letters, type Pattern } from "./outcomes.ts";
import { eventually } from "./step.ts";

/** What an element is: its role or tag, its name or text, and words of its markup, such as its icon's. */
export type Looks = { role?: Parameters<Page["getByRole"]>[0]; tag?: string; name?: Pattern; markup?: string[] };

/** Checks once what an element is. */
export async function checkLooks(element: Locator, { role, tag, name, markup = [] }: Looks) {
  const now = { timeout: 1000 };
  const facts = await element.evaluate(
    (e: HTMLElement) => ({
      tag: e.localName,
      // One without a text is known by its icon.
      texts: e.innerText?.trim()
        ? [e.innerText]
        : [e, ...e.querySelectorAll("*")]
            .slice(0, 8)
            .flatMap((part) => [
              ...["aria-label", "alt", "title", "placeholder", "class"].map((name) => part.getAttribute(name) ?? ""),
              part.getAttribute("src")?.split("/").at(-1) ?? "",
            ]),
      html: e.outerHTML,
      // Playwright gives some of these no role.
      actsAs: e.matches("summary,[type=file]") ? "button" : e.matches(":read-write") ? "textbox" : "",
    }),
    undefined,
    now,
  );
  if (tag) expect(facts.tag).toBe(tag);
  if (role && role !== facts.actsAs) await expect(element).toHaveRole(role, now);
  const bare = (text: string) => letters(text).join("").toLowerCase();
  for (const word of markup)
    expect(bare(facts.html).includes(bare(word)), `its markup should have "${word}"`).toBe(true);
  if (!name || !facts.texts.some((text) => name.regex.test(text))) {
    await expect(element, `its name should be "${name?.shown ?? ""}"`).toHaveAccessibleName(name?.regex ?? /^$/, now);
  }
}

/** Expects an element that is found by counting to be the one that is meant. */
export async function expectLooks(element: Locator, looks: Looks) {
  await eventually(() => checkLooks(element, looks));
}

/** Expects the keyboard focus on such an element, in any frame; or else on none. */
export async function expectFocus(page: Page, looks?: Looks) {
  await eventually(async () => {
    let frame = page.mainFrame();
    for (let inner: typeof frame | null | undefined = frame; inner; ) {
      frame = inner;
      inner = await (await frame.evaluateHandle(() => document.activeElement)).asElement()?.contentFrame();
    }
    const focused = frame.locator(":focus:not(body:read-only)");
    if (looks) await checkLooks(focused.last(), looks);
    else expect(await focused.count(), "elements with the focus").toBe(0);
  });
}
