// As much of an MCP client as the benchmark needs, so that none of its time is a library's.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import readline from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "./driver.ts";

interface Result {
  instructions?: string;
  tools: { name: string; description: string; inputSchema: object }[];
  content: { type: string; text: string; data: string }[];
  isError?: boolean;
}

export interface Server {
  pid: number;
  definitions: string;
  call(name: string, args?: object): Promise<string>;
  image(name: string, args?: object): Promise<Buffer>;
  stop(): Promise<void>;
}

export async function mcp(command: string, args: string[], { dir, env, meter }: Context): Promise<Server> {
  const child = spawn(command, args, { cwd: dir, env, stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const pending: ((message: { result: Result; error?: { message: string } }) => void)[] = [];
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  readline.createInterface(child.stdout).on("line", (line) => {
    const message = JSON.parse(line);
    if (!message.method) pending[message.id]?.(message);
  });
  const request = (method: string, params: object) =>
    new Promise<Result>((resolve, reject) => {
      const id = pending.push(({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result))) - 1;
      send({ id, method, params });
      exited.then(() => reject(new Error("the server exited")));
    });
  async function contentOf(name: string, args: object): Promise<{ text: string; image?: string }> {
    const { content, isError } = await request("tools/call", { name, arguments: args });
    const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    assert(!isError, text);
    return { text, image: content.find((part) => part.type === "image")?.data };
  }

  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } };
  const { instructions = "" } = await request("initialize", hello);
  send({ method: "notifications/initialized" });
  const { tools } = await request("tools/list", {});
  const listed = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return {
    pid: child.pid ?? 0,
    definitions: instructions + JSON.stringify(listed),
    call: async (name, args = {}) => meter((await contentOf(name, args)).text),
    image: async (name, args = {}) => Buffer.from((await contentOf(name, args)).image ?? "", "base64"),
    async stop() {
      child.stdin.end();
      await Promise.race([exited, sleep(3000, null, { ref: false })]);
      child.kill();
    },
  };
}
