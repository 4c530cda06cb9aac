// Drivers of Playwright MCP, Chrome DevTools MCP and agent-browser.

import fs from "node:fs";
import path from "node:path";
import { type Context, type Driver, formRefs, installed, run, type Tool } from "./driver.ts";
import { mcp } from "./mcp.ts";
import type { Field } from "./pages.ts";

const read = (...parts: string[]): string => fs.readFileSync(path.resolve(...parts), "utf8");

async function playwright(context: Context, ...flags: string[]): Promise<Tool> {
  const args = ["--cdp-endpoint", context.browser.cdp, ...flags];
  const { call, image, pid, definitions, stop } = await mcp(installed(".bin/playwright-mcp"), args, context);
  // Actions write their snapshot to a file. Reading it costs the agent a call and the file's tokens.
  const look = async (reply: string) => {
    const file = reply.match(/\[Snapshot\]\((.+?)\)/)?.[1];
    return file ? context.meter(read(context.dir, file)) : call("browser_snapshot");
  };
  return {
    definitions,
    stop,
    pids: async () => [pid],
    navigate: (url) => call("browser_navigate", { url }),
    snapshot: () => call("browser_snapshot"),
    click: (target) => call("browser_click", { target }),
    fill: (target, text) => call("browser_type", { target, text }),
    evaluate: (expression) => call("browser_evaluate", { function: `() => ${expression}` }),
    screenshot: () => image("browser_take_screenshot", { scale: "css" }),
    async formTask(this: Tool, url) {
      const { fields, submit } = formRefs(await look(await this.navigate(url)));
      await call("browser_fill_form", {
        fields: fields.map(({ ref, name, role, value }) => ({ target: ref, name, type: role, value })),
      });
      return look(await this.click(submit));
    },
  };
}

async function devtools(context: Context): Promise<Tool> {
  const flags = ["--browserUrl", context.browser.cdp, "--no-usage-statistics", "--no-performance-crux"];
  const { call, image, pid, definitions, stop } = await mcp(installed(".bin/chrome-devtools-mcp"), flags, context);
  const page = (name: string, args = {}) => call(name, { pageId: 1, ...args });
  return {
    definitions,
    stop,
    pids: async () => [pid],
    navigate: (url) => page("navigate_page", { url }),
    snapshot: () => page("take_snapshot"),
    click: (uid) => page("click", { uid }),
    fill: (uid, value) => page("fill", { uid, value }),
    evaluate: (expression) => page("evaluate_script", { function: `() => ${expression}`, waitForStableDom: false }),
    screenshot: () => image("take_screenshot", { pageId: 1 }),
    async formTask(this: Tool, url) {
      await this.navigate(url);
      const { fields, submit } = formRefs(await this.snapshot());
      await page("fill_form", { elements: fields.map(({ ref, value }) => ({ uid: ref, value })) });
      return page("click", { uid: submit, includeSnapshot: true });
    },
  };
}

/** The native binary, which a global install links to. The npx wrapper would add a start of Node to each call. */
function agentBrowser({ browser, env }: Context): { binary: string; env: NodeJS.ProcessEnv } {
  const binary = installed(`agent-browser/bin/agent-browser-linux-${process.arch}`);
  fs.chmodSync(binary, 0o755);
  return { binary, env: { ...env, AGENT_BROWSER_CDP: browser.cdp } };
}

const setField = ({ role, ref, value }: Field & { ref: string }): string[] =>
  role === "checkbox" ? ["check", `@${ref}`] : [role === "textbox" ? "fill" : "select", `@${ref}`, value];

async function agentBrowserCli(context: Context, batch: boolean): Promise<Tool> {
  const { dir, meter } = context;
  const { binary, env } = agentBrowser(context);
  const cli = async (...args: string[]) =>
    meter((await run(binary, args, { cwd: dir, env, maxBuffer: 1 << 28 })).stdout);
  async function steps(...commands: string[][]): Promise<string> {
    if (batch) return cli("batch", "--bail", ...commands.map((words) => words.map((word) => `"${word}"`).join(" ")));
    let reply = "";
    for (const command of commands) reply = await cli(...command);
    return reply;
  }
  return {
    definitions: read(installed("agent-browser/skill-data/core/SKILL.md")), // the guide that it has agents load first
    pids: async () => [Number(read(dir, "bench.pid"))],
    stop: () => cli("close"),
    navigate: (url) => cli("open", url),
    snapshot: () => cli("snapshot"),
    interactive: () => cli("snapshot", "-i"),
    click: (ref) => cli("click", `@${ref}`),
    fill: (ref, text) => cli("fill", `@${ref}`, text),
    evaluate: (expression) => cli("eval", expression),
    screenshot: () => cli("screenshot", `${dir}/shot.png`).then(() => fs.readFileSync(`${dir}/shot.png`)),
    async formTask(this: Tool, url) {
      const { fields, submit } = formRefs(await steps(["open", url], ["snapshot", "-i"]));
      return steps(...fields.map(setField), ["click", `@${submit}`], ["snapshot"]); // -i would hide the status line
    },
  };
}

async function agentBrowserMcp(context: Context): Promise<Tool> {
  const { binary, env } = agentBrowser(context);
  const server = await mcp(binary, ["mcp"], { ...context, env });
  const call = (name = "", args = {}) => server.call(`agent_browser_${name}`, args);
  return {
    definitions: server.definitions,
    pids: async () => [server.pid, Number(read(context.dir, "bench.pid"))],
    stop: () => call("close").finally(server.stop),
    navigate: (url) => call("open", { url }),
    snapshot: () => call("snapshot", { interactive: false }),
    interactive: () => call("snapshot"),
    click: (ref) => call("click", { selector: `@${ref}` }),
    fill: (ref, text) => call("fill", { selector: `@${ref}`, text }),
    evaluate: (script) => call("eval", { script }),
    screenshot: () => server.image("agent_browser_screenshot"),
    async formTask(this: Tool, url) {
      await this.navigate(url);
      const { fields, submit } = formRefs(await call("snapshot"));
      for (const [verb, selector, text] of fields.map(setField)) {
        await call(verb, { selector, ...(verb === "select" ? { values: [text] } : { text }) });
      }
      await this.click(submit);
      return this.snapshot();
    },
  };
}

const TUNED = ["--snapshot-mode=none", "--timeout-settle=0", "--codegen=none"];

export const PEERS: Record<string, Driver> = {
  playwright: { start: (context) => playwright(context) },
  "playwright-tuned": { start: (context) => playwright(context, ...TUNED) },
  devtools: { start: devtools },
  "ab-cli": { start: (context) => agentBrowserCli(context, false) },
  "ab-batch": { start: (context) => agentBrowserCli(context, true), pages: [] },
  "ab-mcp": { start: agentBrowserMcp, pages: ["form"] },
};
