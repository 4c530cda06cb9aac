// The operations on tabs, groups, windows and the debugger that core/port/browser.go lists.

import { hideForeignFrames, showForeignFrames } from "./foreign.ts";
import { delay } from "./promises.ts";

interface Params {
  tabId: number;
  windowId: number;
  groupId?: number;
  url?: string;
  title: string;
  color: chrome.tabGroups.Color;
}

function describeTab(tab: chrome.tabs.Tab) {
  return {
    id: tab.id,
    windowId: tab.windowId,
    groupId: Math.max(tab.groupId ?? 0, 0),
    title: tab.title ?? "",
    url: tab.url || tab.pendingUrl || "",
    pendingUrl: tab.pendingUrl,
    empty: !tab.url,
    width: tab.width,
    active: tab.active,
    loading: tab.status === "loading",
    unloaded: tab.discarded || tab.status === "unloaded",
  };
}

async function withTargetIds(tabs: chrome.tabs.Tab[]) {
  const targets = new Map((await chrome.debugger.getTargets()).map((target) => [target.tabId, target.id]));
  return tabs.map((tab) => ({ ...describeTab(tab), targetId: targets.get(tab.id) }));
}

// Less than the core waits for an operation, so that none takes effect after it has given up.
const DRAG_TIMEOUT_MS = 4000;
const RETRY_MS = 100;

/** While the user drags a tab, the browser refuses to open, move, group or close any. */
export async function whenEditable<T>(operation: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + DRAG_TIMEOUT_MS; ; ) {
    try {
      return await operation();
    } catch (error) {
      if (!String(error).includes("cannot be edited right now") || Date.now() > deadline) throw error;
    }
    await delay(RETRY_MS);
  }
}

/** Runs a function in one of a tab's frames, or in all of them. */
export async function inFrames<T>(tabId: number, func: () => T, frameId?: number) {
  const target = frameId ? { tabId, frameIds: [frameId] } : { tabId, allFrames: true };
  return chrome.scripting.executeScript({ target, func, injectImmediately: true });
}

const absent = () => null;

export const tabOperations: Record<string, (params: Params) => Promise<unknown>> = {
  "tabs.list": async () => withTargetIds(await chrome.tabs.query({})),
  "tabs.get": ({ tabId }) => chrome.tabs.get(tabId).then(describeTab, absent),
  "tabs.create": async ({ windowId, url }) =>
    (await withTargetIds([await chrome.tabs.create({ windowId, url, active: false })]))[0],
  "tabs.remove": ({ tabId }) => chrome.tabs.remove(tabId),
  "tabs.activate": ({ tabId }) => chrome.tabs.update(tabId, { active: true }).then(absent),
  "tabs.flash": ({ tabId }) => flashTab(tabId),
  "tabs.back": ({ tabId }) => chrome.tabs.goBack(tabId),
  "tabs.forward": ({ tabId }) => chrome.tabs.goForward(tabId),
  "tabs.move": ({ tabId, windowId }) => chrome.tabs.move(tabId, { windowId, index: -1 }).then(describeTab),
  "tabs.load": ({ tabId, url }) => (url ? chrome.tabs.update(tabId, { url }).then(absent) : chrome.tabs.reload(tabId)),
  "tabs.group": ({ tabId, groupId, windowId }) =>
    chrome.tabs.group(groupId ? { tabIds: tabId, groupId } : { tabIds: tabId, createProperties: { windowId } }),
  "groups.get": ({ groupId }) => chrome.tabGroups.get(groupId ?? 0).catch(absent),
  "groups.dissolve": async ({ groupId }) => {
    const [first, ...rest] = (await chrome.tabs.query({ groupId })).flatMap((tab) => tab.id ?? []);
    if (first) await chrome.tabs.ungroup([first, ...rest]);
  },
  "groups.update": ({ groupId, title, color }) => chrome.tabGroups.update(groupId ?? 0, { title, color }),
  "windows.list": async () => {
    const [all, last] = await Promise.all([chrome.windows.getAll(), chrome.windows.getLastFocused().catch(absent)]);
    return all.map(({ id, type, incognito, focused }) => ({
      id,
      focused,
      normal: type === "normal" && !incognito,
      lastFocused: id === last?.id,
    }));
  },
  "windows.focus": ({ windowId }) => chrome.windows.update(windowId, { focused: true }).then(absent),
  "windows.lower": ({ windowId }) => chrome.windows.update(windowId, { focused: false }).then(absent),
  "windows.create": async ({ url }) =>
    (await withTargetIds((await chrome.windows.create({ url, focused: false }))?.tabs ?? []))[0],
  "frames.hide": ({ tabId }) => hideForeignFrames(tabId),
  "frames.show": ({ tabId }) => showForeignFrames(tabId),
  "debugger.attach": ({ tabId }) => chrome.debugger.attach({ tabId }, "1.3"),
  "debugger.detach": ({ tabId }) => chrome.debugger.detach({ tabId }),
};

/** The tabs whose next coming to the front is a flash's doing, and not the user's. */
const flashing = new Set<number>();

/**
 * A tab that was discarded, or has come from another window, draws nothing and takes no input until it has been in front.
 * This brings it there and sends it back. Both calls go at once, so that no key of the user's falls between them.
 */
async function flashTab(tabId: number): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  const [front] = await chrome.tabs.query({ windowId, active: true });
  if (front?.id === undefined || front.id === tabId) return;
  const activate = (id: number) => {
    flashing.add(id);
    return chrome.tabs.update(id, { active: true }).catch((error: unknown) => {
      flashing.delete(id);
      throw error;
    });
  };
  await Promise.all([activate(tabId), activate(front.id)]);
}

/** Whether a tab has come to the front for a flash. Ask once for each such event. */
export function wasFlashed(tabId: number): boolean {
  return flashing.delete(tabId);
}
