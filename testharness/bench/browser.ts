// A running Chromium for a tool to attach to, and a way into it behind that tool's back.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import readline from "node:readline";

export interface Browser {
  cdp: string;
  pid: number;
  /** Evaluates an expression in the tab or worker whose address ends in `url`. */
  peek<T>(url: string, expression: string): Promise<T>;
  stop(): Promise<unknown>;
}

export interface Connection {
  send<T>(method: string, params: object): Promise<T>;
  close(): void;
}

/** Plain CDP, to a target or to the browser itself. */
export async function connect(address: string): Promise<Connection> {
  const socket = new WebSocket(address);
  await once(socket, "open");
  const pending: ((message: { result?: unknown }) => void)[] = [];
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    pending[message.id]?.(message);
  };
  return {
    send: <T>(method: string, params: object) =>
      new Promise<T>((resolve, reject) => {
        const take = (message: { result?: unknown }) =>
          message.result ? resolve(message.result as T) : reject(new Error(JSON.stringify(message)));
        socket.send(JSON.stringify({ id: pending.push(take) - 1, method, params }));
      }),
    close: () => socket.close(),
  };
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
    const { send, close } = await connect(target.webSocketDebuggerUrl);
    const params = { expression, returnByValue: true, awaitPromise: true };
    const answer = await send<{ result: { value: T }; exceptionDetails?: object }>("Runtime.evaluate", params).finally(
      close,
    );
    assert(!answer.exceptionDetails, JSON.stringify(answer));
    return answer.result.value;
  }

  function stop(): Promise<unknown> {
    child.kill();
    return exited;
  }
  return { cdp, pid: child.pid ?? 0, peek, stop };
}
