// A running Chromium for a tool to attach to, and a way into it behind that tool's back.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import path from "node:path";
import readline from "node:readline";

export interface Browser {
  cdp: string;
  pid: number;
  /** Evaluates an expression in the tab or worker whose address ends in `url`. */
  peek<T>(url: string, expression: string): Promise<T>;
  stop(): Promise<unknown>;
}

/** No telemetry, no update checks, no proxy, and nothing written outside `dir`. */
export const quietEnv = (dir: string): NodeJS.ProcessEnv => ({
  PATH: `${path.dirname(process.execPath)}:${process.env.PATH}`,
  HOME: dir,
  TMPDIR: dir,
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
  AGENT_BROWSER_NO_VERSION_CHECK: "1",
  AGENT_BROWSER_SOCKET_DIR: dir,
  AGENT_BROWSER_SESSION: "bench",
  PI_BROWSER_HOME: path.join(dir, "home"),
});

const ARGUMENTS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--no-proxy-server",
  "--window-size=1280,800",
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--remote-debugging-port=0",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export async function launch(dir: string, more: string[]): Promise<Browser> {
  const args = [...ARGUMENTS, `--user-data-dir=${dir}/profile`, ...more, "about:blank"];
  const executable = process.env.PI_BROWSER_EXECUTABLE ?? "chromium";
  const child = spawn(executable, args, { env: quietEnv(dir), stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const cdp = await new Promise<string>((resolve, reject) => {
    readline.createInterface(child.stderr).on("line", (line) => {
      const address = line.match(/DevTools listening on ws:\/\/(127\.0\.0\.1:\d+)/)?.[1];
      if (address) resolve(`http://${address}`);
    });
    exited.then(() => reject(new Error("Chromium exited")), reject);
  });

  async function peek<T>(url: string, expression: string): Promise<T> {
    const targets: { url: string; webSocketDebuggerUrl: string }[] = await (await fetch(`${cdp}/json`)).json();
    const target = targets.find((target) => target.url.endsWith(url));
    assert(target, `nothing is at ${url}`);
    const socket = new WebSocket(target.webSocketDebuggerUrl);
    await once(socket, "open");
    const params = { expression, returnByValue: true, awaitPromise: true };
    socket.send(JSON.stringify({ id: 1, method: "Runtime.evaluate", params }));
    for await (const [{ data }] of on(socket, "message")) {
      const { id, result } = JSON.parse(data);
      if (!id) continue; // a worker sends events unasked
      socket.close();
      assert(result && !result.exceptionDetails, data);
      return result.result.value;
    }
    assert.fail("unreachable");
  }

  function stop(): Promise<unknown> {
    child.kill();
    return exited;
  }
  return { cdp, pid: child.pid ?? 0, peek, stop };
}
