// The operations of core/port/video.go. A worker has no VideoEncoder, so the offscreen page carries them out. It also outlives the worker.

import { openOffscreenPage } from "./revival.ts";

export interface VideoRequest {
  video: "open" | "draw" | "finish" | "read" | "close";
  params: never;
}

export interface VideoAnswer {
  result?: unknown;
  error?: string;
}

async function ask(request: VideoRequest): Promise<unknown> {
  const { result, error }: VideoAnswer = await chrome.runtime.sendMessage(request);
  if (error) throw new Error(error);
  return result;
}

export const videoOperations: Record<string, (params: never) => Promise<unknown>> = {
  // Work on the clipboard ends by replacing a page that has no video.
  "video.open": (params) =>
    navigator.locks.request("clipboard", async () => {
      await openOffscreenPage();
      return ask({ video: "open", params });
    }),
  "video.draw": (params) => ask({ video: "draw", params }),
  "video.finish": (params) => ask({ video: "finish", params }),
  "video.read": (params) => ask({ video: "read", params }),
  "video.close": (params) => ask({ video: "close", params }),
};
