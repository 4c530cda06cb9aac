// The operations that core/port lists, as chrome.* calls.

import { bodyOf, type Frame } from "../../relay/ts/frame.ts";
import { clipboardOperations } from "./clipboard.ts";
import type { Tally } from "./core.gen.ts";
import { downloadOperations } from "./downloads.ts";
import { historyOperations } from "./history.ts";
import { notificationOperations } from "./notifications.ts";
import { tellPages } from "./pagecalls.ts";
import { pickerOperations } from "./picking.ts";
import { policyOperations } from "./policy.ts";
import { stayAwake } from "./stayawake.ts";
import { tabOperations, whenEditable } from "./tabs.ts";
import { showTally } from "./toolbar.ts";
import { inputOperations } from "./userinput.ts";
import { videoOperations } from "./video.ts";

interface Params extends Tally {
  key: string;
  value: string;
}

interface UserAgentData {
  brands: { brand: string; version: string }[];
  platform: string;
}

const hostOperations: Record<string, (params: Params) => Promise<unknown>> = {
  "host.describe": async () => {
    const { brands, platform } = (navigator as unknown as { userAgentData: UserAgentData }).userAgentData;
    const capabilities = [
      chrome.tabGroups && "groups",
      chrome.notifications && "notifications",
      chrome.downloads && "downloads",
      chrome.offscreen && "clipboard",
      chrome.history && "history",
      chrome.storage.managed && "managed",
      chrome.declarativeNetRequest && "fences",
      chrome.scripting && "input",
      "renewal",
    ].filter(Boolean);
    return { brands, mac: platform === "macOS", capabilities, extensionId: chrome.runtime.id };
  },
  "pages.changed": async (tally) => {
    showTally(tally);
    stayAwake("the core has unsaved work", !!tally.unsaved);
    tellPages({ changed: true });
  },
  "library.get": async ({ key }) => (await fetch(chrome.runtime.getURL(key))).bytes(),
  "storage.get": async ({ key }) => (await chrome.storage.local.get(key))[key] ?? "",
  "storage.set": ({ key, value }) => chrome.storage.local.set({ [key]: value }),
  "memory.get": async ({ key }) => (await chrome.storage.session.get(key))[key] ?? "",
  "memory.set": async ({ key, value }) => {
    // If the new value is too large to keep, the old one must not stand for it.
    await chrome.storage.session.remove(key);
    if (value) await chrome.storage.session.set({ [key]: value });
  },
};

// Each table types the arguments that its own operations take.
const operations: Record<string, (params: never) => Promise<unknown>> = {
  ...hostOperations,
  ...tabOperations,
  ...downloadOperations,
  ...clipboardOperations,
  ...historyOperations,
  ...policyOperations,
  ...notificationOperations,
  ...inputOperations,
  ...pickerOperations,
  ...videoOperations,
};

/** Carries out a host or cdp frame. */
export async function carryOut(request: Frame): Promise<unknown> {
  const method = request.method ?? "";
  if (request.kind === "cdp") {
    return chrome.debugger.sendCommand({ tabId: request.tab, sessionId: request.child }, method, bodyOf(request));
  }
  const operation = operations[method];
  if (!operation) throw new Error(`the extension cannot do ${method}`);
  return whenEditable(() => operation(bodyOf<never>(request)));
}
