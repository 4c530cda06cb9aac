// The browser's events, as the frames that core/port/browser.go lists.

import { type Frame, toBody } from "../../relay/ts/frame.ts";
import { forwardGuardEvents, isApproval } from "./guard.ts";

/** Must run while the worker starts, or these events would not wake it. */
export function forwardEvents(send: (frame: Frame) => void): void {
  const event = (method: string, tab: number | undefined, detail = {}) =>
    send({ kind: "event", method, tab, body: toBody(detail) });

  forwardGuardEvents(send);
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) =>
    send({ kind: "notice", tab: tabId, child: sessionId, method, body: toBody(params) }),
  );
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => event("debugger.detached", tabId, { reason }));
  chrome.tabs.onRemoved.addListener((tabId) => event("tab.removed", tabId));
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) => event("tab.activated", tabId, { windowId }));
  chrome.tabs.onReplaced.addListener((added, removed) => event("tab.replaced", removed, { other: added }));
  chrome.tabs.onUpdated.addListener((tabId, change) => {
    if (change.groupId !== undefined) event("tab.regrouped", tabId);
  });
  chrome.windows.onFocusChanged.addListener(() => event("window.focus", undefined));
  chrome.windows.onRemoved.addListener((windowId) => event("window.removed", undefined, { windowId }));
  chrome.notifications?.onClicked.addListener((id) => isApproval(id) || event("notification.clicked", Number(id)));
  // A new tab's openerTabId names the active tab, even when a background tab opened it.
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId }) =>
    event("tab.opened", tabId, { other: sourceTabId }),
  );
}
