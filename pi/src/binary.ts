// Runs the native pi-browser program.

import { type ExecFileOptions, execFile } from "node:child_process";
import { aborted } from "node:util";
import type { Frame, Prepare } from "../../relay/ts/wire.gen.ts";
import { locate } from "./locate.ts";
import { failure, type Reply } from "./reply.ts";

export interface Output {
  ok: boolean;
  text: string;
}

interface Options extends Pick<ExecFileOptions, "signal" | "env"> {
  input?: Uint8Array;
}

/** Runs the program to its end. If it fails without a word, or cannot run, the text says so. */
export async function runBinary(args: string[], options: Options = {}): Promise<Output & { stdout?: Uint8Array }> {
  try {
    // Giving up leaves a build running, for the next call.
    const path = await Promise.race([locate(), ...(options.signal ? [aborted(options.signal, options)] : [])]);
    return path ? await run(path, args, options) : { ok: false, text: "It was cancelled." };
  } catch (error) {
    return { ok: false, text: (error as Error).message };
  }
}

function run(path: string, args: string[], { input, ...options }: Options): Promise<Output & { stdout: Uint8Array }> {
  return new Promise((resolve) => {
    const child = execFile(
      path,
      args,
      { ...options, encoding: "buffer", windowsHide: true },
      (error, stdout, stderr) => {
        const silence = `Cannot run ${path} (${error?.code ?? error?.signal}). The user must install the Pi package again, or name the program in PI_BROWSER_BIN.`;
        resolve({ ok: !error, stdout, text: String(stdout).trim() || String(stderr).trim() || (error ? silence : "") });
      },
    );
    child.stdin?.on("error", () => {}).end(input); // if it exits without reading, its output says why
  });
}

/** Has the program answer a call for a browser, over its standard input and output. The browser thus gets Pi's environment. */
export async function prepareBrowser(call: Omit<Frame, "kind">, wanted: Prepare, signal?: AbortSignal): Promise<Reply> {
  const { bodyOf, decodeFrame, encodeFrame, toBody } = await import("../../relay/ts/frame.ts");
  const input = encodeFrame({ ...call, kind: "call", body: toBody(wanted) });
  const env = { ...process.env, PI_BROWSER_CDP: undefined };
  const { ok, text, stdout } = await runBinary(["prepare"], { input, env, signal });
  if (signal?.aborted) return failure("CANCELLED", "The call was cancelled before it was sent.");
  return ok && stdout ? bodyOf<Reply>(decodeFrame(stdout)) : failure("NO_BROWSER", text);
}

/** Runs `pi-browser daemon ACTION`, and returns the path of the file that says how to reach the relay. */
export async function findPairingFile(action: "start" | "status", signal: AbortSignal): Promise<string> {
  const { ok, text } = await runBinary(["daemon", action, "--json"], { signal });
  if (!text.startsWith("{")) throw new Error(text);
  const printed: { pairingFile: string; error?: { message: string } } = JSON.parse(text);
  if (!ok) throw new Error(printed.error?.message);
  return printed.pairingFile;
}
