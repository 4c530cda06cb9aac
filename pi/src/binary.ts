// Runs the native pi-browser program.

import { type ExecFileOptions, execFile } from "node:child_process";
import { aborted } from "node:util";
import { locate } from "./locate.ts";

export interface Output {
  ok: boolean;
  text: string;
}

type Options = Pick<ExecFileOptions, "signal" | "cwd" | "env">;

/** Runs the program to its end. If it fails without a word, or cannot run, the text says so. */
export async function runBinary(args: string[], options: Options = {}): Promise<Output> {
  try {
    // Giving up leaves a build running, for the next call.
    const path = await Promise.race([locate(), ...(options.signal ? [aborted(options.signal, options)] : [])]);
    return path ? await run(path, args, options) : { ok: false, text: "It was cancelled." };
  } catch (error) {
    return { ok: false, text: (error as Error).message };
  }
}

function run(path: string, args: string[], options: Options): Promise<Output> {
  return new Promise((resolve) => {
    execFile(path, args, { ...options, windowsHide: true }, (error, stdout, stderr) => {
      const silence = `Cannot run ${path} (${error?.code ?? error?.signal}). The user must install the Pi package again, or name the program in PI_BROWSER_BIN.`;
      resolve({ ok: !error, text: stdout.trim() || stderr.trim() || (error ? silence : "") });
    });
  });
}

/** Runs `pi-browser daemon ACTION`, and returns the path of the file that says how to reach the relay. */
export async function findPairingFile(action: "start" | "status", signal: AbortSignal): Promise<string> {
  const { ok, text } = await runBinary(["daemon", action, "--json"], { signal });
  if (!text.startsWith("{")) throw new Error(text);
  const printed: { pairingFile: string; error?: { message: string } } = JSON.parse(text);
  if (!ok) throw new Error(printed.error?.message);
  return printed.pairingFile;
}
