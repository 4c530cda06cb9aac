// Fields, apart from selects.

import { type ElementHandle, expect, type Locator, type Page } from "@playwright/test";
import { letters } from "./outcomes.ts";
import { find, setChecked } from "./pointer.ts";
import { choose } from "./select.ts";
import { comesTrue, eventually, settle } from "./step.ts";

/** Returns the control that a target is, labels or wraps. It stays the same element when its name changes. */
export async function controlOf(target: Locator) {
  const control = await (await find(target)).evaluateHandle((element: HTMLElement) => {
    const controls =
      "input:not([type=hidden],[aria-hidden=true]),textarea,select,[role=combobox],[role=listbox],[role=slider],[role=spinbutton]," +
      "[aria-haspopup=listbox],[aria-checked],[aria-pressed],[role=textbox],[contenteditable]";
    const inSections = (e: Element | null) => (e?.querySelectorAll("[role=spinbutton]").length ?? 0) > 1;
    if (element.matches(controls) || element.isContentEditable || inSections(element)) return element;
    const inner =
      element.closest("label")?.control ?? (element.shadowRoot ?? element).querySelector(controls) ?? element;
    return inner.ariaHidden === "true" && inSections(inner.parentElement) ? inner.parentElement : inner;
  });
  return control as ElementHandle<HTMLElement>;
}

/** Gives any kind of control a value. */
export async function fill(target: Locator, text: string) {
  const kind = await (await controlOf(target)).evaluate((e) => {
    if (e.matches("[type=checkbox],[type=radio],[aria-checked],[aria-pressed]")) return "checkbox";
    if (e.matches("textarea") || e.isContentEditable) return "text";
    if (e.matches("select,[role=combobox],[role=listbox],[aria-haspopup=listbox]"))
      return e.matches("input[aria-haspopup=dialog]") ? "text" : "select";
    if (e.matches(":is([role=slider],[role=spinbutton]):not(input)")) return "slider";
    return e.querySelector("[role=spinbutton]") ? "date" : "text";
  });
  if (kind === "checkbox") await setChecked(target, text);
  else if (kind === "select") await choose(target, text);
  else if (kind === "slider") await slide(target, text);
  else if (kind === "date") await fillDate(target, text);
  else await fillText(target, text);
}

/** Replaces the text of a field, an editor, or the boxes of a code. */
export async function fillText(target: Locator, text: string) {
  const [page, field] = [target.page(), await controlOf(target)];
  const kind = await field.evaluate((e) => {
    const isTiny = (part: HTMLElement | null) => part && Math.min(part.offsetWidth, part.offsetHeight) <= 4;
    const isTuckedAway = isTiny(e) || isTiny(e.parentElement) || /^rgba\(.*, 0\)$/.test(getComputedStyle(e).color);
    if (("editContext" in e && e.editContext) || (e.matches("textarea") && isTuckedAway)) return "proxy";
    if (e.isContentEditable) return e.getAttribute("spellcheck") === "false" ? "code" : "rich";
    if (e.matches("[role=combobox] input,input[aria-haspopup=listbox]")) return "suggests";
    return e.matches("input[maxlength='1']") ? "box" : "plain";
  });
  if (kind === "proxy" || kind === "code") return fillCode(page, field, text, kind === "proxy");
  if (kind === "box" && [...text].length > 1) return fillBoxes(field, text);
  await field.focus(); // some are read-only until then
  const before = await field.evaluate((e) => e.ownerDocument.body.innerText);
  await field.fill(text);

  // A page may format the text, or make use of it and empty the field. The text may be secret, so no message has it.
  const bare = (some: string) => letters(some).join("").toLowerCase();
  await eventually(async () => {
    const read = (e: HTMLElement) =>
      e.isConnected && { held: (e as HTMLInputElement).value ?? e.innerText, around: e.ownerDocument.body.innerText };
    const now = await field.evaluate(read).catch(() => null); // the page may have moved on
    const isTaken = !now || bare(now.held).includes(bare(text)) || (!bare(now.held) && now.around !== before);
    expect(isTaken, `${target} should hold the text that it was given`).toBe(true);
  });
  if (kind !== "suggests" || !text) return;
  const option = ((await field.ownerFrame()) ?? page).getByRole("option", { name: text, exact: true });
  if (await comesTrue(() => option.isVisible())) await option.click();
}

/** Pastes into a code editor, which would indent what is typed. A proxy is an input that only passes keys on to one. */
export async function fillCode(page: Page, field: ElementHandle<HTMLElement>, text: string, isProxy: boolean) {
  const selectAll = async () => {
    await field.focus();
    await (isProxy ? page.keyboard.press("ControlOrMeta+a") : field.selectText());
    await settle(page);
  };
  const send = (type: string, data: string) =>
    field.evaluate(
      (e, { type, data }) => {
        const clipboardData = new DataTransfer();
        if (data) clipboardData.setData("text/plain", data);
        const taken = !e.dispatchEvent(new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true }));
        return { taken, text: clipboardData.getData("text/plain").replaceAll("\r\n", "\n") };
      },
      { type, data },
    );
  await selectAll();
  if (!text) return page.keyboard.press("Backspace");
  if (!(await send("paste", text)).taken) await page.keyboard.insertText(text);
  await selectAll();
  const copied = (await send("copy", "")).text; // not every editor gives it
  expect(!copied || copied === text.replaceAll("\r\n", "\n"), "the editor should hold the text that it was given").toBe(
    true,
  );
  await page.keyboard.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End");
}

/** Gives each box of a code its character. */
export async function fillBoxes(first: ElementHandle<HTMLElement>, text: string) {
  const found = await first.evaluateHandle(
    (box, length) => {
      const all = [...(box.getRootNode() as Document).querySelectorAll<HTMLElement>("input[maxlength='1']")];
      return all.slice(all.indexOf(box)).slice(0, length);
    },
    [...text].length,
  );
  const boxes = [...(await found.getProperties()).values()].flatMap((box) => box.asElement() ?? []);
  expect(boxes.length, "the boxes for the code").toBe([...text].length);
  // A page that sends the code once every box is full must not get a mix of the old and the new.
  for (const box of [...boxes].reverse()) if (await box.inputValue()) await box.fill("");
  for (const [i, character] of [...text].entries()) await boxes[i]?.fill(character);
}

/** Moves a slider to a number. */
export async function slide(target: Locator, text: string) {
  const [page, thumb, wanted] = [target.page(), await controlOf(target), Number.parseFloat(text)];
  if (await thumb.evaluate((e) => e.matches("input"))) return thumb.fill(text.trim());
  const valueNow = async () => Number(await thumb.getAttribute("aria-valuenow"));
  await thumb.focus();
  for (const [up, down] of [
    ["PageUp", "PageDown"],
    ["ArrowUp", "ArrowDown"],
    ["ArrowRight", "ArrowLeft"],
  ] as const) {
    // Each pair of keys is pressed for as long as that brings it nearer.
    for (
      let before = Infinity, now = await valueNow();
      now !== wanted && Math.abs(wanted - now) < before;
      now = await valueNow()
    ) {
      before = Math.abs(wanted - now);
      await page.keyboard.press(now < wanted ? up : down);
      await thumb.evaluate(() => new Promise(requestAnimationFrame));
    }
  }
  expect(await valueNow(), `the value of ${target}`).toBeCloseTo(wanted, 6);
}

/** Types a date or a time into its sections. It is given as it shows, or as 2031-03-04 or 18:45. */
export async function fillDate(target: Locator, text: string) {
  const handles = await (await controlOf(target)).$$("[role=spinbutton]");
  const sections = await Promise.all(
    handles.map(async (e) => ({ e, most: Number(await e.getAttribute("aria-valuemax")) })),
  );
  const words: string[] = text.replace(/(\d)T(\d)/, "$1 $2").match(/\d+|\p{L}+/gu) ?? [];
  if (/^\d{4}-\d\d/.test(text)) {
    // Sections are told apart by their limits, since their names differ by language.
    const kinds = [
      (most: number) => most >= 999,
      (most: number) => most === 12,
      (most: number) => most >= 28 && most <= 31,
    ];
    for (const [place, is] of kinds.entries()) {
      const at = sections.findIndex(({ most }, i) => i >= place && is(most));
      if (at >= 0) sections.splice(place, 0, ...sections.splice(at, 1));
    }
  }
  const hours = sections.findIndex(({ most }) => most === 59) - 1;
  if (words.length === sections.length - 1 && (sections[hours]?.most ?? 24) <= 12) {
    words.push(Number(words[hours]) < 12 ? "AM" : "PM");
    words[hours] = `${((Number(words[hours]) + 11) % 12) + 1}`.padStart(2, "0");
  }
  if (text) expect(words.length, `the parts of "${text}", one for each section of ${target}`).toBe(sections.length);
  const { keyboard } = target.page();
  for (const [i, { e }] of sections.entries()) {
    await e.focus();
    await e.selectText();
    await (text ? keyboard.type(words[i]?.replace(/^([ap])m$/i, "$1") ?? "") : keyboard.press("Backspace"));
  }
  await eventually(async () => {
    for (const [i, word] of words.entries()) {
      const held = await sections[i]?.e.evaluate((e: HTMLInputElement) => [
        e.value ?? e.textContent,
        e.ariaValueNow ?? "",
      ]);
      const plain = (some: string) => letters(some).join("").replace(/^0+/, "").toLowerCase();
      expect(held?.map(plain), `a section of ${target}`).toContain(plain(word));
    }
  });
}
