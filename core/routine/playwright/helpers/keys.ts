// The keyboard.

import { expect, type Locator, type Page } from "@playwright/test";
import { find } from "./pointer.ts";

/** Gives an element the keyboard focus. If it lacked that, the caret goes to its end. */
export async function focus(target: Locator) {
  const hasFocus = await (await find(target)).evaluate((element: HTMLElement) => {
    const inner = element.querySelector<HTMLElement>("input,textarea,[contenteditable]");
    const field =
      element.closest("label")?.control ?? ((element.tabIndex < 0 && !element.isContentEditable && inner) || element);
    if (field.matches(":focus-within")) return true;
    field.focus();
    if (field.matches(":read-write")) getSelection()?.modify("move", "forward", "documentboundary");
    return field.matches(":focus-within") || field.isContentEditable;
  });
  expect(hasFocus, `${target} should take the focus`).toBe(true);
}

/** Types at the caret, key by key. A line break presses Enter, and a tab Tab. */
export async function typeText(page: Page, text: string) {
  for (const part of text.replaceAll("\r\n", "\n").split(/(\t)/)) {
    await (part === "\t" ? page.keyboard.press("Tab") : page.keyboard.type(part));
  }
}
