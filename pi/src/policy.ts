// What Pi adds to a call: the session's action policy, and waiting for the user's answer.

import { createReadStream } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Call } from "./connection.ts";
import { failure, type Reply } from "./reply.ts";

const POLICY_FLAG = "action-policy";
const MAX_POLICY = 256 << 10;
// As long as the core keeps a held call.
const PATIENCE_MS = 600_000;

export function registerPolicyFlag(pi: ExtensionAPI): void {
  pi.registerFlag(POLICY_FLAG, { type: "string", description: "A JSON file of rules for the browser tools" });
}

/** Has `use` make a call under the session's policy, which is read afresh. */
export async function underPolicy(
  pi: ExtensionAPI,
  cwd: string,
  use: (rules: Call["rules"]) => Promise<Reply>,
): Promise<Reply> {
  const path = policyPath(pi, cwd);
  let policy: Uint8Array | undefined;
  try {
    policy = path === undefined ? undefined : await readPolicy(path);
  } catch (error) {
    const why = `The action policy cannot be used, so nothing was done: ${(error as Error).message}. Tell the user.`;
    return failure("INVALID_ARGUMENT", why);
  }
  return use({ agents: ["pi"], policy, noSensitiveSites: process.env.PI_BROWSER_SENSITIVE_SITES === "0" });
}

/** The file that the flag or the variable names, if either does. */
function policyPath(pi: ExtensionAPI, cwd: string): string | undefined {
  const flag = pi.getFlag(POLICY_FLAG);
  const path = typeof flag === "string" ? flag : process.env.PI_BROWSER_ACTION_POLICY || undefined;
  return path === undefined ? undefined : resolve(cwd, path.replace(/^~(?=[/\\])/, homedir));
}

/** The core checks the rest, but would take no bytes for no policy. */
async function readPolicy(path: string): Promise<Uint8Array> {
  const bytes = await buffer(createReadStream(path, { end: MAX_POLICY }));
  if (bytes.length === 0) throw new Error(`${path} is empty`);
  return bytes;
}

/** Makes a call, and sees it through any approval. */
export async function awaitApproval(call: Call, use: (call: Call) => Promise<Reply>): Promise<Reply> {
  let reply = await use(call);
  const done: string[] = [];
  let id: string | undefined;
  // Where confirming is itself the approval, that is for the model to ask its user about.
  while (reply.error?.id && reply.error.approver === "user" && !call.signal?.aborted) {
    id = reply.error.id;
    done.push(...reply.text.split("\n").slice(1));
    reply = await use({ ...call, method: "browser_confirm", args: { id, timeoutMs: PATIENCE_MS } });
  }
  id = reply.error?.id ?? id;
  // Nothing waits for the answer any more, so the user should not be left with the question.
  if (id && call.signal?.aborted) void use({ method: "browser_confirm", args: { id, action: "deny" } });
  if (done.length === 0) return reply;
  return { ...reply, text: (reply.ok ? [...done, reply.text] : [reply.text, ...done]).join("\n") };
}
