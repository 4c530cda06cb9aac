// Chrome starts a stopped worker only for an event, which may be half a minute away. The offscreen page
// waits for a lock that the worker holds for life, and sends it a message the moment that is free.

import { delay } from "./promises.ts";

const LIFE = "the worker lives";
const WAKE = "wake";

/** Opens the extension's one offscreen page, unless it is open. */
export async function openOffscreenPage(): Promise<void> {
  await navigator.locks.request("offscreen page", async () => {
    // offscreen.hasDocument is promised only from Chrome 150.
    if ((await chrome.runtime.getContexts({ contextTypes: ["OFFSCREEN_DOCUMENT"] })).length > 0) return;
    await chrome.offscreen.createDocument({
      url: "offscreen.html",
      reasons: ["CLIPBOARD", "BLOBS"],
      justification: "Uses the clipboard and encodes videos for the agent, and restarts the worker if it is stopped.",
    });
  });
}

/** Must run while the worker starts. */
export function acceptRevival(): void {
  const held = new Promise<void>((resolve) => navigator.locks.request(LIFE, () => new Promise(() => resolve())));
  chrome.runtime.onMessage.addListener((message, _sender, answer) => {
    if (message === WAKE) held.then(answer);
    return message === WAKE;
  });
  if (chrome.offscreen) held.then(openOffscreenPage);
}

/** Runs in the offscreen page. */
export async function reviveWorker(): Promise<never> {
  const PAUSE_MS = 200; // so that a worker that cannot start is not tried without end at full speed
  for (;;) {
    await navigator.locks.request(LIFE, () => {});
    await delay(PAUSE_MS);
    await chrome.runtime.sendMessage(WAKE).catch(() => {});
  }
}
