// The notifications that ask for the user: to do something in a tab, or to answer a held call.

import type { Request } from "./core.gen.ts";
import type { Report } from "./core.ts";
import { actionName, detailOf, questionOf, reasonOf, siteName, text } from "./text.ts";

// The id of a notification is this and the held call's, or else that of its tab.
const APPROVAL = "approval ";
const PROBLEM = "problem";
// A notification has room for two buttons. Its body leads to the card, which has all three.
const BUTTONS = ["once", "decline"] as const;

const STYLE = { type: "basic", iconUrl: "icons/on-128.png", requireInteraction: true } as const;

function showHandoff(tabId: number, reason: string): Promise<string> {
  const message = `${reason}\n${text("clickToHandBack")}`;
  return chrome.notifications.create(String(tabId), { ...STYLE, title: text("needsYou"), message });
}

function showApproval(request: Request): Promise<string> {
  return chrome.notifications.create(APPROVAL + request.id, {
    ...STYLE,
    title: questionOf(request),
    message: [siteName(request.site), actionName(request.tool), detailOf(request)].filter(Boolean).join(" · "),
    contextMessage: reasonOf(request),
    buttons: BUTTONS.map((answer) => ({ title: text(`choice_${answer}`) })),
  });
}

/** Tells of something that the user asked for, where no page of ours is open to say that it failed. */
export function showProblem(message: string): void {
  chrome.notifications?.create(PROBLEM, { ...STYLE, requireInteraction: false, title: "pi-browser", message });
}

interface Params {
  tabId: number;
  key: string;
  value: string;
}

export const notificationOperations: Record<string, (params: Params) => Promise<unknown>> = {
  "notifications.show": ({ tabId, value }) => showHandoff(tabId, value),
  "notifications.clear": ({ tabId }) => chrome.notifications.clear(String(tabId)),
  "approvals.show": ({ value }) => showApproval(JSON.parse(value)),
  "approvals.clear": ({ key }) => chrome.notifications.clear(APPROVAL + key),
};

const isApproval = (id: string): boolean => id.startsWith(APPROVAL);

export function forwardNotifications(report: Report): void {
  chrome.notifications.onClicked.addListener((id) => {
    if (isApproval(id)) chrome.runtime.openOptionsPage();
    else if (id !== PROBLEM) report("notification.clicked", Number(id));
  });
  chrome.notifications.onButtonClicked.addListener((id, button) => {
    if (!isApproval(id)) return;
    report("approval.answered", undefined, { id: id.slice(APPROVAL.length), answer: BUTTONS[button] });
  });
  // Held calls end with the worker that held them.
  chrome.notifications.getAll().then((shown) => {
    for (const id of Object.keys(shown).filter(isApproval)) chrome.notifications.clear(id);
  });
}
