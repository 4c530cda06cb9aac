// The operations and events that core/port/guard.go lists.

import { type Frame, toBody } from "../../relay/ts/frame.ts";
import { text } from "./text.ts";
import { actionName, questionOf, type Request, reasonOf } from "./wording.ts";

const APPROVAL = "approval ";
// A notification has room for two buttons. Its body leads to the card, which has all three.
const BUTTONS = ["once", "decline"] as const;

interface Fence {
  tabIds: number[];
  blocked: string[];
  only: string[];
  openers: string[];
}

type Condition = chrome.declarativeNetRequest.RuleCondition;

async function setFences(fences: Fence[]): Promise<void> {
  const rules = chrome.declarativeNetRequest;
  const [earlier, open] = await Promise.all([rules.getSessionRules(), chrome.tabs.query({})]);
  const known = [chrome.tabs.TAB_ID_NONE, ...open.map((tab) => tab.id ?? chrome.tabs.TAB_ID_NONE)];
  const conditions = fences.flatMap(({ tabIds, blocked, only, openers }) => {
    const sites: Condition[] = [];
    if (blocked.length) sites.push({ requestDomains: blocked });
    if (only.length) sites.push({ excludedRequestDomains: only });
    const tabs: Condition[] = [{ tabIds }];
    if (openers.length) tabs.push({ excludedTabIds: [...new Set(known)], initiatorDomains: openers });
    return sites.flatMap((site) => tabs.map((tab) => ({ ...site, ...tab })));
  });
  await rules.updateSessionRules({
    removeRuleIds: earlier.map((rule) => rule.id),
    addRules: conditions.map((condition, i) => ({
      id: i + 1,
      action: { type: "block" },
      condition: { ...condition, resourceTypes: ["main_frame", "sub_frame", "object"] },
    })),
  });
}

function showApproval(request: Request): Promise<string> {
  return chrome.notifications.create(APPROVAL + request.id, {
    type: "basic",
    iconUrl: "icons/on-128.png",
    title: questionOf(request),
    message: [request.site, actionName(request.tool), request.detail].filter(Boolean).join(" · "),
    contextMessage: reasonOf(request),
    buttons: BUTTONS.map((answer) => ({ title: text(`choice_${answer}`) })),
    requireInteraction: true,
  });
}

async function discardDownload(id: number): Promise<void> {
  await chrome.downloads.cancel(id);
  const [item] = await chrome.downloads.search({ id });
  if (item?.state === "complete") await chrome.downloads.removeFile(id);
}

export const guardOperations = {
  "managed.get": async () => JSON.stringify(await chrome.storage.managed.get(null)),
  "fences.set": setFences,
  "approvals.show": ({ value }: { value: string }) => showApproval(JSON.parse(value)),
  "approvals.clear": ({ key }: { key: string }) => chrome.notifications.clear(APPROVAL + key),
  "downloads.discard": ({ key }: { key: string }) => discardDownload(Number(key)),
};

export const isApproval = (notification: string): boolean => notification.startsWith(APPROVAL);

/** Must run while the worker starts, or these events would not wake it. */
export function forwardGuardEvents(send: (frame: Frame) => void): void {
  chrome.storage.managed?.onChanged.addListener(() => send({ kind: "event", method: "managed.changed" }));
  chrome.notifications?.onButtonClicked.addListener((notification, button) => {
    const body = toBody({ id: notification.slice(APPROVAL.length), answer: BUTTONS[button] });
    if (isApproval(notification)) send({ kind: "event", method: "approval.answered", body });
  });
  chrome.notifications?.onClicked.addListener((notification) => {
    if (isApproval(notification)) chrome.runtime.openOptionsPage();
  });
  // Held calls end with the worker that held them.
  chrome.notifications?.getAll().then((shown) => {
    for (const notification of Object.keys(shown).filter(isApproval)) chrome.notifications.clear(notification);
  });
}
