// Finding an element, and what the mouse does with it.

import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import { comesTrue, eventually, PATIENCE, settle } from "./step.ts";

/** For the locators of byRole: where each searches, and what it would find if all were shown. */
export const origins = new WeakMap<Locator, { scope: Page | Locator | FrameLocator; withHidden: Locator }>();

/** Is scope.getByRole, for a control that may show only while the mouse is over its row. */
export function byRole(scope: Page | Locator | FrameLocator, ...[role, options]: Parameters<Page["getByRole"]>) {
  const target = scope.getByRole(role, options);
  origins.set(target, { scope, withHidden: scope.getByRole(role, { ...options, includeHidden: true }) });
  return target;
}

/** Waits for a target's only match, or the only visible one. If it shows only on hover, it is hovered into view. */
export async function find(target: Locator) {
  let found = target;
  await eventually(async () => {
    const [count, origin] = [await target.count(), origins.get(target)];
    if (count === 0 && origin) {
      const { scope, withHidden } = origin;
      if ((await withHidden.count()) === 1) await uncover(withHidden);
      else if ("count" in scope && (await scope.count()) === 1) await scope.hover({ force: true, timeout: 1000 });
    }
    // A twin that is hidden in another row may only lack the mouse.
    const hasRival = (all: Element[]) => {
      const shows = (e: Element | null) => e?.checkVisibility({ visibilityProperty: true });
      const rows = all.map((e) => e.parentElement?.closest("tr,li,article,[role=row],[role=listitem]") ?? null);
      return new Set(rows.filter(shows)).size > 1;
    };
    found = count > 1 && !(await target.evaluateAll(hasRival)) ? target.filter({ visible: true }) : target;
    expect(await found.count(), `the matches of ${target}`).toBe(1);
  });
  await uncover(found);
  return found;
}

/** If the mouse cannot reach an element, hovers over the nearest one around it that it can. */
export async function uncover(target: Locator) {
  const holder = await target.evaluateHandle((element) => {
    const isInReach = (e: Element) => {
      const { width, height, right } = e.getBoundingClientRect();
      const shows = e.checkVisibility({ visibilityProperty: true }) && getComputedStyle(e).pointerEvents !== "none";
      return shows && width > 0 && height > 0 && right + scrollX > 0;
    };
    let around: Element | null = element;
    while (around && !isInReach(around)) around = around.parentElement;
    return around === element || around?.matches("body,html") ? null : around;
  });
  await holder.asElement()?.hover({ force: true });
}

/** Clicks an element, or the label that a page draws in its place. */
export async function click(target: Locator, options?: Parameters<Locator["click"]>[0]) {
  const element = await find(target);
  const standIn = await element.evaluateHandle((e: HTMLInputElement) => {
    if (!e.matches("input[type=checkbox],input[type=radio],input[type=file]")) return null;
    e.scrollIntoView({ block: "nearest", behavior: "instant" });
    const { x, y, width, height } = e.getBoundingClientRect();
    const hit = (e.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2);
    return hit === e ? null : ([...(e.labels ?? [])].find((label) => label.checkVisibility()) ?? null);
  });
  await (standIn.asElement() ?? element).click(options);
}

/** Moves the mouse over an element. */
export async function hover(target: Locator) {
  await (await find(target)).hover();
}

/** Drags in small moves, since pages ignore a single jump. Some need the button held first, for holdMs. */
export async function drag(source: Locator, destination: Locator, holdMs = 0) {
  const page = source.page();
  const middleOf = async (element: Locator) => {
    await element.scrollIntoViewIfNeeded();
    const box = await element.boundingBox();
    if (!box) throw new Error(`${element} does not show.`);
    return [box.x + box.width / 2, box.y + box.height / 2] as const;
  };
  const [from, to] = [await find(source), await find(destination)];
  await from.hover();
  const [x, y] = await middleOf(from);
  await page.mouse.down();
  if (holdMs) await page.waitForTimeout(holdMs);
  await page.mouse.move(x + 8, y + 8, { steps: 4 });
  await settle(page);
  const [endX, endY] = await middleOf(to);
  await page.mouse.move(endX, endY, { steps: 10 });
  await settle(page);
  await page.mouse.move(endX, endY);
  await page.mouse.up();
}

/** Turns the wheel over an element or the page: once, or until a text shows. */
export async function scroll(
  page: Page,
  { over, x = 0, y = 0, until }: { over?: Locator; x?: number; y?: number; until?: string },
) {
  const pane = over && (await find(over));
  const view = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  await (pane ? pane.hover({ force: true }) : page.mouse.move(view.width / 2, view.height / 2));
  if (!until) return page.mouse.wheel(x, y);

  // Less than what shows, so that a virtual list draws every row on the way.
  const box = (await pane?.boundingBox()) ?? view;
  const stride = (delta: number, side: "width" | "height") =>
    (delta < 0 ? -0.8 : 0.8) * Math.min(box[side], view[side]);
  const wanted = (pane ?? page).getByText(until).filter({ visible: true }).first();
  await expect(async () => {
    if (await wanted.count()) return wanted.scrollIntoViewIfNeeded();
    await (Math.abs(x) > Math.abs(y)
      ? page.mouse.wheel(stride(x, "width"), 0)
      : page.mouse.wheel(0, stride(y, "height")));
    await settle(page);
    throw new Error(`"${until}" has not shown.`);
  }).toPass({ timeout: 2 * PATIENCE, intervals: [0] });
}

/** Checks or unchecks a checkbox, a radio button or a switch. A text says which as true or false. */
export async function setChecked(target: Locator, state: boolean | string) {
  const wanted = /^(true|on|yes|checked|1)$/i.test(`${state}`.trim());
  if (!wanted && !/^(false|off|no|unchecked|0|)$/i.test(`${state}`.trim()))
    throw new Error(`${target} takes true or false.`);
  const element = await (await find(target)).elementHandle();
  const stateNow = () =>
    element.evaluate((e) => {
      const boxes = "input[type=checkbox],input[type=radio],[aria-checked],[aria-pressed]";
      const box = e.matches(boxes) ? e : (e.closest("label")?.control ?? e.querySelector(boxes));
      if (!e.isConnected) return "gone"; // as a task is from a list of open ones
      if (box instanceof HTMLInputElement) return box.indeterminate ? "mixed" : `${box.checked}`;
      return box?.ariaChecked ?? box?.ariaPressed;
    });
  if ((await stateNow()) === "mixed") {
    await click(target);
    await comesTrue(async () => (await stateNow()) !== "mixed");
  }
  if ((await stateNow()) === `${wanted}`) return;
  await click(target);
  await eventually(async () =>
    expect(["gone", `${wanted}`], `the state of ${target}`).toContain(await stateNow().catch(() => "gone")),
  );
}
