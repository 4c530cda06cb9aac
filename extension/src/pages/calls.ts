// A page's line to the worker, and through it to the core.

import { useEffect, useState } from "preact/hooks";
import { type Call, failure, type Link, type Reply, type ToPage, type ToWorker, type Why } from "../messages.ts";
import { text } from "../text.ts";

const RECONNECT_MS = 300;
// As long as the core keeps a held call.
const APPROVAL_MS = 600_000;

/** A value that components follow. */
function shared<T>(value: T) {
  const followers = new Set<(value: T) => void>();
  return {
    set(next: T): void {
      value = next;
      for (const follow of followers) follow(next);
    },
    use(): T {
      const [, follow] = useState(value);
      useEffect(() => {
        follow(value);
        followers.add(follow);
        return () => followers.delete(follow);
      }, []);
      return value;
    },
  };
}

export const link = shared<Link | undefined>(undefined);
/** Why the user's latest request failed. */
export const problem = shared<Why>("");

export interface Options extends Pick<Call, "session" | "files"> {
  signal?: AbortSignal;
  onProgress?(progress: string): void;
}

const open = new Map<number, { resolve(reply: Reply<never>): void } & Options>();
const readers = new Set<() => Promise<void>>();
let port: chrome.runtime.Port | undefined;
let lastId = 0;

export const readAgain = (): Promise<unknown> => Promise.all([...readers].map((read) => read()));

function receive(message: ToPage): void {
  if ("link" in message) link.set(message.link);
  else if ("changed" in message) readAgain();
  else if ("progress" in message) open.get(message.id)?.onProgress?.(message.progress);
  else {
    open.get(message.id)?.resolve(message.reply as Reply<never>);
    open.delete(message.id);
  }
}

/** Connecting starts a worker that has been stopped. */
function connect(): chrome.runtime.Port {
  if (port) return port;
  port = chrome.runtime.connect();
  port.onMessage.addListener(receive);
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError; // unread, it would be logged
    port = undefined;
    for (const id of open.keys()) receive({ id, reply: failure("OUTCOME_UNKNOWN", text("workerStopped")) });
    setTimeout(() => {
      connect();
      readAgain();
    }, RECONNECT_MS);
  });
  return port;
}

export function call<Value>(method: string, args?: unknown, options: Options = {}): Promise<Reply<Value>> {
  if (options.signal?.aborted) return Promise.resolve(failure("CANCELLED", "It was stopped.") as Reply<Value>);
  const id = ++lastId;
  const send = (message: ToWorker) => connect().postMessage(message);
  options.signal?.addEventListener("abort", () => send({ cancel: id }));
  return new Promise((resolve) => {
    send({ id, method, args, session: options.session, files: options.files });
    open.set(id, { ...options, resolve });
  });
}

/** Makes a tool's call, and goes on after each approval. It returns the reply to each part. */
export async function callThroughApprovals(tool: string, args: unknown, options: Options): Promise<Reply[]> {
  let reply = await call(tool, args, options);
  const replies = [reply];
  while (reply.error?.id) {
    const { id } = reply.error;
    reply = await call("browser_confirm", { id, timeoutMs: APPROVAL_MS }, options);
    replies.push(reply);
    // Nothing waits for the answer any more, so the user should not be left with the question.
    if (options.signal?.aborted) await call("browser_confirm", { id, action: "deny" });
  }
  return replies;
}

/** Makes a call for a button, and says so if it fails. It returns once the page shows what came of it. */
export async function act(method: string, args?: unknown, session?: string): Promise<boolean> {
  const reply = await call(method, args, { session });
  problem.set(reply.error ?? "");
  await readAgain();
  return reply.ok;
}

/** Follows what a method of the core answers. One read runs at a time, and none while nobody can see the page. */
export function useRead<Value>(method: string): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    let latest = Promise.resolve();
    let queued = false;
    async function ask(): Promise<void> {
      queued = false;
      const { data, error } = await call<Value>(method);
      if (!error) setValue(data?.value);
      else if (error.code !== "OUTCOME_UNKNOWN") problem.set(error); // a new core says when it is up
    }
    function read(): Promise<void> {
      if (queued || document.hidden) return latest;
      queued = true;
      latest = latest.then(ask);
      return latest;
    }
    readers.add(read);
    read();
    return () => readers.delete(read);
  }, [method]);
  return value;
}

document.addEventListener("visibilitychange", readAgain);
