// Figures of pi-browser that no peer has a counterpart of.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { firstSnapshot, onPage } from "./compare.ts";
import { run } from "./driver.ts";
import { command, DIST, relayPid } from "./ours.ts";
import { GROWING } from "./pages.ts";
import { countTokens, residentMb, sample, type Trial } from "./trial.ts";

const IDLE_SECONDS = 32;

const inWorker = <T>({ browser }: Trial, expression: string) => browser.peek<T>("/worker.js", expression);

const LINEAR_MEMORY = fs.readFileSync(path.join(import.meta.dirname, "../rig/testdata/linear-memory.js"), "utf8");

const BARE_CALL = `(async () => {
  const [{ id: tabId }] = await chrome.tabs.query({ title: "Join us" }), times = [];
  for (let i = 0; i < 201; i++) {
    const began = performance.now();
    await chrome.debugger.sendCommand({ tabId }, "Runtime.evaluate", { expression: "document.title" });
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[100];
})()`;

/** From a crash of the core: compiling the module, and then from its instantiation until it has read its ledger. */
export const CORE_START = `(async () => {
  let began = performance.now();
  await WebAssembly.compileStreaming(fetch("core.wasm", { cache: "no-store" }));
  const compiling = performance.now() - began, { instantiate } = WebAssembly, { query } = chrome.tabs;
  WebAssembly.instantiate = (...args) => { began = performance.now(); WebAssembly.instantiate = instantiate; return instantiate(...args) };
  performance.now = () => { delete performance.now; throw new Error("the benchmark crashed the core") };
  chrome.tabs.onRemoved.dispatch(0);
  await new Promise((resolve) => { chrome.tabs.query = (...args) => { chrome.tabs.query = query; resolve(); return query(...args) } });
  return [compiling, performance.now() - began];
})()`;

/** The share of one core, in percent, that processes and all below them use while nothing is asked of them. */
async function idleCpu(...roots: number[]): Promise<number> {
  const SECONDS = 10;
  const { stdout } = await run("ps", ["-eo", "pid=,ppid="]);
  const parents = stdout
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const pids = new Set(roots);
  for (const pid of pids) for (const [child = 0, parent] of parents) if (parent === pid) pids.add(child);
  const ticksOf = (pid: number) => {
    const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ").slice(11) ?? [];
    return Number(user) + Number(system);
  };
  const living = () => [...pids].filter((pid) => fs.existsSync(`/proc/${pid}`));
  const before = new Map(living().map((pid) => [pid, ticksOf(pid)]));
  await sleep(SECONDS * 1000);
  return living().reduce((sum, pid) => sum + ticksOf(pid) - (before.get(pid) ?? 0), 0) / SECONDS;
}

function piDefinitions(...tiers: string[]): number {
  const catalog: { tools: Record<string, string>[] } = JSON.parse(
    fs.readFileSync(path.join(DIST, "..", "pi", "catalog.json"), "utf8"),
  );
  const offered = catalog.tools.filter(({ tier = "" }) => tiers.includes(tier));
  return countTokens(
    JSON.stringify(offered.map(({ name, description, parameters }) => ({ name, description, parameters }))),
  );
}

export async function alone(trial: Trial): Promise<void> {
  const { row, dir, browser } = trial;
  const relay = await relayPid(dir);
  const memory = async () => [await residentMb([relay]), (await inWorker<number>(trial, LINEAR_MEMORY)) / 2 ** 20];
  await row("tool definitions in Pi, at first / everyday, tokens", async () => [
    piDefinitions("entry"),
    piDefinitions("entry", "everyday"),
  ]);
  await row("idle CPU of relay and browser, not attached, %", () => idleCpu(relay, browser.pid));
  const tool = await trial.start();
  await tool.navigate(trial.visit("form"));
  await row("idle CPU of relay and browser, attached, %", () => idleCpu(relay, browser.pid));
  await row("evaluate by bare chrome.debugger / by MCP, ms", async () => {
    const { ms } = await sample(
      () => tool.evaluate("document.title"),
      (text) => assert(text.includes("Join us")),
      201,
    );
    return [await inWorker<number>(trial, BARE_CALL), ms];
  });
  for (const page of ["table-1k", "table-10k", "table-100k"] as const) {
    await onPage(trial, tool, page);
    await row(`${page}: memory of relay / core, MB`, memory);
  }
  for (const [page, { sign }] of Object.entries(GROWING)) {
    await tool.navigate(trial.visit(page));
    const check = (text: string) => assert(text.includes(sign));
    await row(`${page}: complete snapshot, ms`, async () => (await sample(tool.snapshot, check, 5)).ms);
    await row(`${page}: memory of relay / core, MB`, memory);
  }
  await tool.stop();
  await sleep(IDLE_SECONDS * 1000);
  await row(`after ${IDLE_SECONDS} idle seconds: memory of relay / core, MB`, memory);
  await row("core.wasm, MB / ms to start", async () => {
    const { size } = fs.statSync(path.join(DIST, "extension", "core.wasm"));
    const [compiling, running] = await inWorker<[number, number]>(trial, CORE_START);
    return [size / 1e6, compiling + running];
  });
  const stopRelay = async () => void (await command(dir, "daemon", "stop"));
  await stopRelay();
  await firstSnapshot(trial, "a new client's start to its first snapshot, with the relay down", stopRelay);
}
