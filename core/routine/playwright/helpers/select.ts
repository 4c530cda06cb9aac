// Selects, also those that the page draws.

import { type ElementHandle, expect, type Locator } from "@playwright/test";
import { controlOf } from "./fill.ts";
import { comesTrue, eventually, settle } from "./step.ts";

/** Runs in the page, and returns the parts of a select that the page draws. */
export function partsOfSelect(select: HTMLElement) {
  const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
  const isDrawn = (e: Element) => {
    const { width, height } = e.getBoundingClientRect();
    return width > 1 && height > 1 && e.checkVisibility({ visibilityProperty: true });
  };
  const within = (scope: Element | null | undefined, css: string) =>
    [...(scope?.querySelectorAll<HTMLElement>(css) ?? [])].filter(isDrawn);
  const textOf = (e: Element) =>
    [...e.childNodes]
      .map((n) => (n instanceof Text ? n.data : ""))
      .join("")
      .trim();
  const textsIn = (scope: HTMLElement) => [scope, ...within(scope, ":not([aria-live],[aria-live] *)")].filter(textOf);

  const [root, combobox] = [select.getRootNode() as Document, select.closest("[role=combobox]") ?? select];
  const ids = [select, combobox].flatMap((e) =>
    `${e.getAttribute("aria-controls")} ${e.getAttribute("aria-owns")}`.split(" "),
  );
  const named = ids.flatMap((id) => root.getElementById(id) ?? []);
  const expanded = combobox.ariaExpanded === "true" && (!named.length || named.some((e) => e.checkVisibility()));
  // A virtual list may name a stand-in of no size, beside the rows that it draws.
  const unnamed = named.length ? named[0]?.parentElement : within(select.ownerDocument.body, "[role=listbox]").at(-1);
  const list = select.role === "listbox" ? select : (named.find(isDrawn) ?? (expanded ? unnamed : null));
  let options = within(list, OPTIONS).filter((e) => isDrawn(e.parentElement ?? e));
  if (list && !options.length) {
    const blocks = within(list, "*").filter((e) => e.innerText?.trim() && getComputedStyle(e).cursor === "pointer");
    options = blocks.filter((e) => !e.closest(OPTIONS) && textsIn(e).length && !blocks.includes(e.parentElement ?? e));
  }

  // An input has what is chosen beside it, within one border.
  let frame = select;
  const shownIn = (scope: HTMLElement) => textsIn(scope).filter((e) => list === select || !list?.contains(e));
  const isAlone = (around: Element) =>
    within(around, "input,select,textarea,[role=combobox]").every(
      (e) => e.contains(select) || select.contains(e) || e.ariaHidden,
    );
  for (let level = 0; level < 4 && select.matches("input"); level++) {
    const around = frame.parentElement;
    if (shownIn(frame).length || Number.parseFloat(getComputedStyle(frame).borderBottomWidth) > 0) break;
    if (!around || around.matches("label,:has(label)") || !isAlone(around)) break;
    frame = around;
  }
  const removerOf = (text: Element) => {
    for (
      let chip: Element | null = text;
      chip && chip !== frame && !chip.querySelector("input");
      chip = chip.parentElement
    ) {
      const last = chip.lastElementChild;
      if (!last || last.contains(text)) continue;
      return (select.matches("input") || last.matches("button,[role=button]")) &&
        /^[×✕✖]?$/.test(last.textContent.trim()) &&
        isDrawn(last)
        ? last
        : null;
    }
    return null;
  };
  const { x, y, width, height } = select.getBoundingClientRect();
  const hit = root.elementFromPoint(x + width / 2, y + height / 2);
  const filters = "input:read-write:not([aria-readonly=true],[type=checkbox],[type=radio])";
  const isMenu = named.some((e) => select.contains(e)) && select.parentElement && isAlone(select.parentElement);
  return {
    isOpen: expanded || Boolean(list),
    isMultiple: Boolean(list?.matches("[aria-multiselectable=true],:has([aria-multiselectable=true])")),
    isSearch: select.matches(
      "input:is([type=search],search *,[role=search] *,[aria-label*=search i],[placeholder*=search i])",
    ),
    staysOpen: list === select,
    opener: hit && frame !== select && frame.contains(hit) ? hit : select,
    filter: select.matches(filters) ? select : (within(list, filters)[0] ?? within(select, filters)[0]),
    typed: select instanceof HTMLInputElement ? select.value : "",
    shown: list === select ? [] : shownIn(frame).map((e) => ({ text: textOf(e), remover: removerOf(e) })),
    beside:
      isMenu && select.parentElement
        ? shownIn(select.parentElement)
            .filter((e) => !select.contains(e))
            .map(textOf)
        : [],
    options: options.map((element) => ({
      element,
      text: element.innerText.trim() || (element.ariaLabel ?? ""),
      value: element.dataset.value ?? element.getAttribute("value"),
      isSelected: element.ariaSelected === "true" || element.ariaChecked === "true",
    })),
  };
}

/** Sets a select to some options, and to no others. A text names them on a line each. */
export async function choose(target: Locator, choice: string | string[]) {
  const [page, select] = [target.page(), await controlOf(target)];
  let values = typeof choice === "string" ? choice.split(/\r?\n/).filter((line) => line.trim()) : choice;
  if (await select.evaluate((e) => e.matches("select"))) {
    await select.selectOption(choice === "" ? "" : values);
    return;
  }

  type Parts = ReturnType<typeof partsOfSelect>;
  const read = () => select.evaluate(partsOfSelect);
  const part = async (pick: (parts: Parts, index: number) => unknown, index = 0) =>
    (
      await (await select.evaluateHandle(partsOfSelect)).evaluateHandle(pick, index)
    ).asElement() as ElementHandle | null;
  const fold = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
  const labelOf = (text: string) => fold(text.split("\n")[0] ?? "");
  const textsOf = (now: Parts) =>
    [...now.shown.map(({ text }) => text), ...now.beside].flatMap((text) => [text, ...text.split(",")]).map(fold);
  const holds = (now: Parts, label: string) =>
    textsOf(now).includes(label) ||
    ((now.isMultiple || now.staysOpen) && now.options.some((o) => o.isSelected && labelOf(o.text) === label));
  const optionFor = ({ options }: Parts, value: string) => {
    const matches = [
      options.filter((o) => o.text === value.trim()),
      options.filter((o) => labelOf(o.text) === fold(value) || fold(o.text) === fold(value)),
      options.filter((o) => o.value === value),
    ].find((some) => some.length);
    return matches?.every((o) => o.text === matches[0]?.text) ? matches[0] : undefined;
  };
  const open = async () => {
    if ((await read()).isOpen) return;
    await select.scrollIntoViewIfNeeded();
    await (await part((parts) => parts.opener))?.click();
    await settle(page);
  };
  const has = async (value: string) => Boolean(optionFor(await read(), value));
  const search = async (value: string) => {
    await open();
    if (await has(value)) return true;
    const filter = await part((parts) => parts.filter);
    await filter?.fill(value);
    return (filter && (await comesTrue(() => has(value)))) || (await scrollOptions(select, () => has(value)));
  };
  const toggle = async (value: string) => {
    await eventually(async () => {
      const parts = await select.evaluateHandle(partsOfSelect);
      const text = optionFor(await parts.jsonValue(), value)?.text;
      const option = await parts.evaluateHandle(
        ({ options }, text) => options.find((o) => o.text === text)?.element,
        text,
      );
      expect(option.asElement(), `the option "${value}" of ${target}`).not.toBeNull();
      await option.asElement()?.click();
    });
    await settle(page);
  };

  // To pick a suggestion of a search box would start the search.
  const first = await read();
  const takesText = values.length <= 1 && (await select.evaluate((e) => e.matches("input:read-write")));
  if (takesText && !first.shown.some(({ remover }) => remover) && (first.isSearch || !values.length))
    return select.fill(values[0] ?? "");
  await open();
  const before = await read();
  const parts = values.length === 1 ? (values[0]?.split(",") ?? []) : [];
  if (parts.length > 1 && !optionFor(before, parts.join(",")) && parts.every((value) => optionFor(before, value)))
    values = parts;

  const wanted: string[] = [];
  for (const value of values) {
    if (before.shown.some(({ text, remover }) => remover && fold(text) === fold(value))) {
      wanted.push(fold(value)); // some lists leave out what is chosen
      continue;
    }
    if (!(await search(value))) {
      // A field that only suggests keeps any text.
      await select.evaluate((e) => e.blur());
      await settle(page);
      if (takesText && (await read()).typed === value) return;
      throw new Error(`${target} has no option "${value}".`);
    }
    const now = await read();
    const label = labelOf(optionFor(now, value)?.text ?? value);
    wanted.push(label);
    if (!holds(now, label)) await toggle(value);
    if (await select.evaluate((e) => !e.isConnected).catch(() => true)) return; // the choice has led to another page
  }

  for (const { text } of before.shown.filter(({ text, remover }) => remover && !wanted.includes(fold(text)))) {
    const index = (await read()).shown.findIndex((chip) => chip.text === text);
    await (await part((parts, i) => parts.shown[i]?.remover, index))?.click();
    await settle(page);
  }
  for (const { text } of before.isMultiple || before.beside.length ? before.options : []) {
    const isExtra = !wanted.includes(labelOf(text)) && holds(before, labelOf(text));
    if (isExtra && (await search(text)) && holds(await read(), labelOf(text))) await toggle(text);
  }

  // Once it is closed it may show no more than "3 chosen", or "+47" for Norway.
  const chosen = await read();
  if (chosen.isOpen && !chosen.staysOpen) {
    await select.evaluate((e) => e.querySelector<HTMLElement>(":focus")?.blur() ?? e.blur());
    await settle(page);
    // Escape comes last, since it may also close a dialog around the select.
    if ((await read()).isOpen) {
      await select.evaluate((e) => e.ownerDocument.activeElement === e.ownerDocument.body && e.focus());
      await page.keyboard.press("Escape");
    }
  }
  await eventually(async () => {
    const now = await read();
    const hasChanged = wanted.length === 1 && `${textsOf(now)}` !== `${textsOf(first)}`;
    const missing = wanted.filter(
      (label) => !holds(chosen, label) && !holds(now, label) && fold(now.typed) !== label && !hasChanged,
    );
    expect(missing, `the options that ${target} did not take`).toEqual([]);
  });
}

/** Scrolls through the list of a select, which may draw only the options in view, until one is found. */
export async function scrollOptions(select: ElementHandle<HTMLElement>, isFound: () => Promise<boolean>) {
  for (let turn = 0; turn < 200; turn++) {
    const moved = await (await select.evaluateHandle(partsOfSelect)).evaluate(async ({ options }, toStart) => {
      let pane = options.at(-1)?.element.parentElement;
      while (pane && (pane.scrollHeight <= pane.clientHeight + 1 || getComputedStyle(pane).overflowY === "visible"))
        pane = pane.parentElement;
      if (!pane) return false;
      const top = pane.scrollTop;
      pane.scrollTo({ top: toStart ? 0 : top + 0.9 * pane.clientHeight, behavior: "instant" });
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      return toStart || pane.scrollTop !== top;
    }, turn === 0);
    if (await isFound()) return true;
    if (!moved) break;
  }
  return false;
}
