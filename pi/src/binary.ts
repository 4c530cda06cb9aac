// Finds and runs the native pi-browser program.

import { type ExecFileOptions, execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const NAME = process.platform === "win32" ? "pi-browser.exe" : "pi-browser";

function locate(): string {
  const inPackage = `./bin/${NAME}`;
  const inCheckout = `../../dist/${NAME}`;
  const nearby = [inPackage, inCheckout].map((path) => fileURLToPath(new URL(path, import.meta.url)));
  return process.env.PI_BROWSER_BIN || nearby.find((path) => existsSync(path)) || NAME;
}

export interface Output {
  ok: boolean;
  text: string;
}

/** Runs the program to its end. If it fails without a word, or cannot run, the text says so. */
export function runBinary(
  args: string[],
  options: Pick<ExecFileOptions, "signal" | "cwd" | "env"> = {},
): Promise<Output> {
  const path = locate();
  return new Promise((resolve) => {
    execFile(path, args, { ...options, windowsHide: true }, (error, stdout, stderr) => {
      const silence = `Cannot run ${path} (${error?.code ?? error?.signal}). The user must build it with ./build.sh in pi-browser's folder, put it on PATH, or name it in PI_BROWSER_BIN.`;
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
