// Drivers of pi-browser, by MCP and by its command line, both through the real extension.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { quietEnv } from "./browser.ts";
import { type Context, type Driver, formRefs, run, type Tool } from "./driver.ts";
import { mcp } from "./mcp.ts";

export const DIST = path.join(import.meta.dirname, "..", "..", "dist");
const BINARY = path.join(DIST, "pi-browser");
const REF = /\[(e\d+)\]/;
const WHOLE = 10_000_000;

export async function command(dir: string, ...args: string[]): Promise<string> {
  return (await run(BINARY, args, { cwd: dir, env: quietEnv(dir), maxBuffer: 1 << 28 })).stdout;
}

export const relayPid = async (dir: string): Promise<number> =>
  JSON.parse(await command(dir, "daemon", "status", "--json")).pid;

export async function overMcp(context: Context, session = "bench"): Promise<Tool> {
  const { call, image, pid, definitions, stop } = await mcp(BINARY, ["mcp", "--session", session], context);
  return {
    definitions,
    stop,
    refPattern: REF,
    pids: async () => [pid, await relayPid(context.dir)],
    navigate: (url) => call("browser_navigate", { url }),
    snapshot: () => call("browser_snapshot", { maxChars: WHOLE }),
    budgeted: () => call("browser_snapshot"),
    click: (target) => call("browser_click", { target }),
    fill: (target, text) => call("browser_fill", { target, text }),
    evaluate: (expression) => call("browser_evaluate", { expression }),
    screenshot: () => image("browser_screenshot"),
    async formTask(this: Tool, url) {
      const { fields, submit } = formRefs(await this.navigate(url), REF);
      const fill = { tool: "fill", args: { fields: fields.map(({ ref, value }) => ({ target: ref, text: value })) } };
      return call("browser_batch", { steps: [fill, { tool: "click", args: { target: submit } }] });
    },
  };
}

async function overCommandLine({ dir, meter }: Context): Promise<Tool> {
  const cli = async (...args: string[]) => meter(await command(dir, ...args));
  return {
    definitions: fs.readFileSync(path.join(DIST, "..", "relay", "app", "cli", "SKILL.md"), "utf8"),
    refPattern: REF,
    pids: async () => [await relayPid(dir)],
    stop: () => cli("close"),
    navigate: (url) => cli("open", url),
    snapshot: () => cli("snapshot", "--max-chars", String(WHOLE)),
    budgeted: () => cli("snapshot"),
    click: (ref) => cli("click", `@${ref}`),
    fill: (ref, text) => cli("fill", `@${ref}`, text),
    evaluate: (expression) => cli("eval", expression),
    screenshot: () => cli("screenshot", `${dir}/shot.png`).then(() => fs.readFileSync(`${dir}/shot.png`)),
    async formTask(this: Tool, url) {
      const { fields, submit } = formRefs(await this.navigate(url), REF);
      return cli("batch", `fill ${fields.map(({ ref, value }) => `@${ref} "${value}"`).join(" ")}`, `click @${submit}`);
    },
  };
}

const throughTheExtension = {
  async prepare(dir: string): Promise<string[]> {
    return [`--load-extension=${JSON.parse(await command(dir, "setup", "--json")).extensionDir}`];
  },
  async connect({ dir }: Context): Promise<() => Promise<unknown>> {
    while (!(await command(dir, "call", "status")).includes(": ready")) await sleep(100);
    return () => command(dir, "daemon", "stop");
  },
};

export const MCP: Driver = { ...throughTheExtension, start: overMcp };
export const OURS: Record<string, Driver> = {
  "pi-browser-mcp": MCP,
  "pi-browser-cli": { ...throughTheExtension, start: overCommandLine },
};
