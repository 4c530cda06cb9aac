// The ways into the picker that need no page of ours: the context menu and the shortcut.

import type { Reply } from "./messages.ts";
import { showProblem } from "./notifications.ts";
import { text } from "./text.ts";

/** The name of the menu's item, and of the manifest's command. */
const PICK = "pick";

const TEXTS = ["title", "keys", "noteKeys", "moreKeys", "note", "send", "cancel", "move", "full"] as const;

export const pickerOperations: Record<string, () => Promise<unknown>> = {
  "picker.texts": async () => Object.fromEntries(TEXTS.map((name) => [name, text(`picker_${name}`)])),
};

/** Must run while the worker starts, or these events would not wake it. */
export function offerPicking(callCore: (method: string, args: object) => Promise<Reply>): void {
  async function start(name: string | number, tab?: chrome.tabs.Tab): Promise<void> {
    if (name !== PICK || !tab?.id) return;
    const { ok } = await callCore("pick.start", { tabId: tab.id });
    if (!ok) showProblem(text("pickFailed"));
  }
  chrome.commands?.onCommand.addListener(start);
  chrome.contextMenus?.onClicked.addListener(({ menuItemId }, tab) => start(menuItemId, tab));
  chrome.contextMenus?.removeAll(() =>
    chrome.contextMenus.create({
      id: PICK,
      title: text("pick"),
      contexts: ["page", "frame", "selection", "link", "editable", "image", "video", "audio"],
      documentUrlPatterns: ["http://*/*", "https://*/*", "file:///*"],
    }),
  );
}
