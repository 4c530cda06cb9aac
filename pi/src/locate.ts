// Finds the native program. A package that came as source has none, and builds it on first need.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import {
  type ExtensionAPI,
  type ExtensionContext,
  getShellConfig,
  SettingsManager,
} from "@earendil-works/pi-coding-agent";
import { printable } from "./text.ts";

// As Go names them.
const PLATFORM = `${process.platform.replace("win32", "windows")}-${process.arch.replace("x64", "amd64")}`;
const NAME = process.platform === "win32" ? "pi-browser.exe" : "pi-browser";
const BUILDING = "Building pi-browser, once for each update. The first time takes a few minutes.";

const nearby = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

let building: Promise<string> | undefined;
let shownIn: ExtensionContext | undefined;
let settingsFrom: ExtensionAPI | undefined;

/** Names the Pi whose `shellPath` a build uses. */
export function buildWithShellOf(pi: ExtensionAPI): void {
  settingsFrom = pi;
}

/** Pi's own shell may be one that cannot run the build script. */
function findBash(): string {
  const path = SettingsManager.inMemory(settingsFrom?.getSettings()).getShellPath();
  return getShellConfig(path && /bash(\.exe)?$/i.test(path) ? path : undefined).shell;
}

/** Names the session that is shown a build's progress. Pi's context must not outlive its session. */
export function showBuildsIn(ctx: ExtensionContext | undefined): void {
  shownIn = ctx;
}

function showStep(step: string | undefined): void {
  const lines = step === undefined ? undefined : [BUILDING, printable(step)];
  if (shownIn?.hasUI) shownIn.ui.setWidget("pi-browser-build", lines);
  else if (lines) console.error(`Building pi-browser: ${lines[1]}`);
}

/** Returns the program's path. Callers share a build that is under way. */
export async function locate(): Promise<string> {
  if (process.env.PI_BROWSER_BIN) return process.env.PI_BROWSER_BIN;
  if (!import.meta.url.endsWith(".ts")) return nearby(`../bin/${PLATFORM}/${NAME}`);
  building ??= build().finally(() => {
    building = undefined;
  });
  return building;
}

async function build(): Promise<string> {
  const script = spawn(findBash(), ["./build.sh", "cached"], {
    cwd: nearby("../.."),
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  const printed: string[] = [];
  createInterface(script.stderr).on("line", (line) => {
    printed.push(line.replace(/^build\.sh: /, ""));
    showStep(printed.at(-1));
  });
  const [path, [status]] = await Promise.all([text(script.stdout), once(script, "close")]);
  if (printed.length > 0) showStep(undefined);
  if (status === 0) return path.trim();
  throw new Error(
    `Cannot build pi-browser:\n${printed.slice(-10).join("\n")}\nThe user must mend that, install a release's Pi package in place of the source, or name a built program in PI_BROWSER_BIN.`,
  );
}
