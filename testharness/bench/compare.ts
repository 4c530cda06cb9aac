// The work that every tool is given. Each effect is checked behind the tool's back.

import assert from "node:assert/strict";
import { findRef, type Tool } from "./driver.ts";
import { DOCS, FIELDS, PAGES, type PageName } from "./pages.ts";
import { countTokens, residentMb, sample, type Trial } from "./trial.ts";

function timed<T>(trial: Trial, label: string, ...how: Parameters<typeof sample<T>>): Promise<void> {
  return trial.row(`${label}, ms`, async () => (await sample(...how)).ms);
}

async function snapshots(trial: Trial, tool: Tool, page: string, first: string, last: string): Promise<void> {
  for (const [kind, take, mustHave] of [
    ["complete", tool.snapshot, last],
    ["interactive", tool.interactive, last],
    ["default", tool.budgeted, first],
  ] as const) {
    if (!take) continue;
    await trial.row(`${page}: ${kind} snapshot, ms / tokens`, async () => {
      const { ms, value } = await sample(take, (text) => assert(text.includes(mustHave)));
      return [ms, countTokens(value)];
    });
  }
}

export async function firstSnapshot(trial: Trial, label: string, afterEach = async () => {}): Promise<void> {
  const open = async () => {
    const tool = await trial.start();
    await tool.navigate(trial.visit("form"));
    return { tool, text: await tool.snapshot() };
  };
  const check = async ({ tool, text }: { tool: Tool; text: string }) => {
    await tool.stop();
    await afterEach();
    assert(text.includes("Sign up"));
  };
  await timed(trial, label, open, check, 5);
}

async function formTask(trial: Trial, tool: Tool): Promise<number[]> {
  const task = () => {
    trial.replies.length = 0;
    return tool.formTask(trial.visit("form"));
  };
  const { ms } = await sample(task, (reply) => {
    assert(reply.includes("Welcome, Ada"), "the agent never saw the status line");
    return trial.expect(
      "sent",
      FIELDS.map((field) => field.value),
    );
  });
  return [trial.replies.length, ms, countTokens(trial.replies.join("\n"))];
}

export async function onPage(trial: Trial, tool: Tool, page: PageName): Promise<void> {
  const { button } = PAGES[page];
  const navigate = async () => {
    const reply = await tool.navigate(trial.visit(page));
    return /button "|\[Snapshot\]/.test(reply) ? reply : (tool.interactive ?? tool.snapshot)();
  };
  await timed(trial, `${page}: navigate, with a snapshot`, navigate, () =>
    trial.expect("document.readyState", "complete"),
  );
  await snapshots(trial, tool, page, page === "form" ? button : "Edit 1", button);
  const snapshot = await tool.snapshot();
  const target = findRef(snapshot, "button", button, tool.refPattern);
  const click = () => tool.click(target);
  await timed(trial, `${page}: click`, click, (_, i) => trial.expect("[clicks, clicked]", [i + 1, button]));
  if (page !== "form") return;

  const city = findRef(snapshot, "textbox", "City", tool.refPattern);
  const fill = (i: number) => tool.fill(city, `Springfield ${i}`);
  await timed(trial, "form: fill", fill, (_, i) => trial.expect("document.forms[0].City.value", `Springfield ${i}`));
  const evaluate = (i: number) => tool.evaluate(`document.title + ${i}`);
  await timed(trial, "form: evaluate", evaluate, (text, i) => assert(text.includes(`Join us${i}`)));
  const isImage = (image: Buffer) => assert.match(image.toString("latin1", 0, 12), /PNG|JFIF|WEBP/);
  await timed(trial, "form: screenshot", tool.screenshot, isImage);
}

export async function compare(trial: Trial, pages: PageName[]): Promise<void> {
  await firstSnapshot(trial, "a new client's start to its first snapshot");
  const tool = await trial.start();
  try {
    await trial.row("tool definitions, tokens", async () => countTokens(tool.definitions));
    await trial.row("form task, calls / ms / tokens", () => formTask(trial, tool));
    for (const page of pages) await onPage(trial, tool, page);
    if (pages.includes("table-10k")) {
      await trial.row("memory outside the browser after table-10k, MB", async () => residentMb(await tool.pids()));
    }
  } finally {
    await tool.stop();
  }
}

export async function compareOnDocs(trial: Trial): Promise<void> {
  const tool = await trial.start();
  try {
    for (const page of DOCS) {
      await tool.navigate(trial.visit(page));
      const plain = countTokens(await trial.peek("document.body.innerText"));
      await trial.row(`${page}: complete snapshot, ms / tokens / times the plain text`, async () => {
        const { ms, value } = await sample(tool.snapshot, (text) => assert(text.includes("Found a bug")), 3);
        return [ms, countTokens(value), countTokens(value) / plain];
      });
    }
  } finally {
    await tool.stop();
  }
}
