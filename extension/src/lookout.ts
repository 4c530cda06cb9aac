// Waits until linking is worth another try. It calls no chrome.* API, so the wait does not keep a worker running.

import { isListening } from "./pairing.ts";
import { delay } from "./promises.ts";

const LOOK_EVERY_MS = 400;

/** What the latest try to link found. */
export interface Finding {
  /** There is none if the browser is not paired, or may not reach the relay. */
  port?: number;
  /** What listens on the port is not our relay. */
  refused: boolean;
  /** As readFolder gave it. */
  folder: string;
}

/** The files of the extension's folder that setup and upgrades rewrite. */
export async function readFolder(): Promise<string> {
  const read = (name: string) =>
    fetch(chrome.runtime.getURL(name))
      .then((response) => response.text())
      .catch(() => "");
  return (await Promise.all(["pairing.json", "build.txt"].map(read))).join();
}

/** Returns once a relay answers, a stranger has left the port, the folder has changed, or the signal aborts. */
export async function awaitChange({ port, refused, folder }: Finding, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    if (port && (await isListening({ port, secret: "" })) !== refused) return;
    if ((await readFolder()) !== folder) return;
    await delay(LOOK_EVERY_MS);
  }
}

/** Has the relay hold calls for a worker that is starting, which on a busy machine takes longer than it would wait. */
export function announceWaking(port: number): void {
  fetch(`http://127.0.0.1:${port}/waking`, { credentials: "omit", redirect: "error" }).catch(() => {});
}
