// How many actions a second many sessions get done, and how many the browser takes over plain CDP.

import assert from "node:assert/strict";
import { type Connection, connect } from "./browser.ts";
import { findRef } from "./driver.ts";
import { overMcp } from "./ours.ts";
import type { Trial } from "./trial.ts";

const ROUNDS_IN_ALL = 160;
const WARM_UP = 2;

/** Works in a tab of its own, which shows the form. */
interface Worker {
  fill(city: string): Promise<unknown>;
  click(): Promise<unknown>;
  stop(): Promise<unknown>;
}

async function session(trial: Trial, url: string): Promise<Worker> {
  const tool = await overMcp(trial, `s${url.split("?")[1]}`);
  const form = await tool.navigate(url);
  return {
    fill: (city) => tool.fill(findRef(form, "textbox", "City", tool.refPattern), city),
    click: () => tool.click(findRef(form, "button", "Sign up", tool.refPattern)),
    stop: tool.stop,
  };
}

/** The least that a tool must do: find the element, send the input, and read the page's text once it has been drawn. */
async function plainCdp({ browser }: Trial, url: string): Promise<Worker> {
  const root = await connect((await (await fetch(`${browser.cdp}/json/version`)).json()).webSocketDebuggerUrl);
  const { targetId } = await root.send<{ targetId: string }>("Target.createTarget", { url: "", background: true });
  const tab: Connection = await connect(`${browser.cdp.replace("http", "ws")}/devtools/page/${targetId}`);
  const evaluate = async <T>(expression: string) => {
    const params = { expression, returnByValue: true, awaitPromise: true };
    return (await tab.send<{ result: { value: T } }>("Runtime.evaluate", params)).result.value;
  };
  const look = () => evaluate("new Promise(requestAnimationFrame).then(() => document.body.innerText)");
  await tab.send("Emulation.setFocusEmulationEnabled", { enabled: true });
  await tab.send("Page.startScreencast", { maxWidth: 1, maxHeight: 1, everyNthFrame: 1000 });
  await tab.send("Page.navigate", { url });
  await evaluate("new Promise((done) => document.readyState == 'complete' ? done() : (onload = done)).then(() => 0)");
  await look();
  await look();
  return {
    async fill(text) {
      await evaluate("document.forms[0].City.focus(); document.forms[0].City.select()");
      await tab.send("Input.insertText", { text });
      await look();
    },
    async click() {
      const at = await evaluate<{ x: number; y: number }>(
        "(({x, y}) => ({x: x + 5, y: y + 5}))(document.querySelector('button').getBoundingClientRect())",
      );
      const press = (type: string) =>
        tab.send("Input.dispatchMouseEvent", { type, ...at, button: "left", clickCount: 1 });
      await Promise.all([press("mousePressed"), press("mouseReleased")]);
      await look();
    },
    stop: () => root.send("Target.closeTarget", { targetId }).finally(root.close),
  };
}

async function throughput(trial: Trial, count: number, start: typeof session): Promise<number> {
  const rounds = Math.ceil(ROUNDS_IN_ALL / count);
  const workers = new Map<string, Worker>();
  for (let i = 0; i < count; i++) {
    const url = trial.visit("form");
    workers.set(url, await start(trial, url));
  }
  const work = async (worker: Worker, times: number) => {
    for (let round = 0; round < times; round++) {
      await worker.fill(`City ${round}`);
      await worker.click();
    }
  };
  // A page's first input is dearer, which would count against many tabs.
  await Promise.all(workers.values().map((worker) => work(worker, WARM_UP)));
  const began = performance.now();
  await Promise.all(workers.values().map((worker) => work(worker, rounds)));
  const seconds = (performance.now() - began) / 1000;
  for (const [url, worker] of workers) {
    assert.deepEqual(await trial.browser.peek(url, "[clicks, sent[6]]"), [WARM_UP + rounds, `City ${rounds - 1}`]);
    await worker.stop();
  }
  return Math.round((2 * rounds * count) / seconds);
}

export async function sessions(trial: Trial): Promise<void> {
  for (const count of [1, 8, 32]) {
    await trial.row(`actions a second in ${count} tabs, by sessions / over plain CDP`, async () => [
      await throughput(trial, count, session),
      await throughput(trial, count, plainCdp),
    ]);
  }
}
