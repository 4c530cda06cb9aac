// The browser's events, as the frames that core/port lists.

import type { Core } from "./core.ts";
import { forwardDownloads } from "./downloads.ts";
import type { Notices } from "./notices.ts";
import { forwardNotifications } from "./notifications.ts";
import { wasFlashed } from "./tabs.ts";

/** Must run while the worker starts, or these events would not wake it. */
export function forwardEvents(core: Core, notices: Notices): void {
  const { report } = core;
  if (chrome.downloads) forwardDownloads(report);
  if (chrome.notifications) forwardNotifications(report);
  chrome.debugger.onEvent.addListener((source, method, params) => notices.take(source, method, params));
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
    notices.forget(tabId);
    report("debugger.detached", tabId, { reason });
  });
  chrome.tabs.onRemoved.addListener((tabId) => report("tab.removed", tabId));
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
    if (!wasFlashed(tabId)) report("tab.activated", tabId, { windowId });
  });
  chrome.tabs.onReplaced.addListener((added, removed) => report("tab.replaced", removed, { other: added }));
  chrome.tabs.onUpdated.addListener((tabId, change) => {
    if (change.groupId !== undefined) report("tab.regrouped", tabId);
    if (change.title !== undefined) report("tab.retitled", tabId);
  });
  chrome.windows.onFocusChanged.addListener(() => report("window.focus"));
  chrome.windows.onRemoved.addListener((windowId) => report("window.removed", undefined, { windowId }));
  chrome.storage.managed?.onChanged.addListener(() => report("managed.changed"));
  // A new tab's openerTabId names the active tab, even when a background tab opened it.
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
    report("tab.opened", tabId, { other: sourceTabId }),
  );
}
