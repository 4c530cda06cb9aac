// The clipboard operations of core/port/profile.go. A worker has no clipboard, so an offscreen page carries them out.

import { openOffscreenPage } from "./revival.ts";

const TIMEOUT_MS = 20_000;

/** What the clipboard holds. The picture is in base64. */
export interface Content {
  text?: string;
  html?: string;
  png?: string;
}

export interface ClipboardRequest {
  clipboard: "read" | "write";
  content?: Content;
}

export interface ClipboardAnswer {
  content?: Content;
  error?: string;
  /** The page holds a video, which would be lost with it. */
  needed?: boolean;
}

async function inOffscreenPage(request: ClipboardRequest): Promise<Content | undefined> {
  await openOffscreenPage();
  // A program that holds the clipboard and hangs must not block every later request.
  const giveUp = new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS, { error: "it did not answer" }));
  let answer: ClipboardAnswer = {};
  try {
    answer = await Promise.race([chrome.runtime.sendMessage(request), giveUp]);
    if (answer.error) throw new Error(answer.error);
    return answer.content;
  } finally {
    // A fresh page holds nothing of the clipboard, and is not stuck.
    if (!answer.needed) await chrome.offscreen.closeDocument();
    await openOffscreenPage();
  }
}

// An extension may have only one such page.
const enqueue = (request: ClipboardRequest): Promise<unknown> =>
  navigator.locks.request("clipboard", () => inOffscreenPage(request));

export const clipboardOperations = {
  "clipboard.read": () => enqueue({ clipboard: "read" }),
  "clipboard.write": (content: Content) => enqueue({ clipboard: "write", content }),
};
