// The operations on the organisation's policy and on fences that core/port lists.

import type { Fence } from "./core.gen.ts";

type Condition = chrome.declarativeNetRequest.RuleCondition;

async function setFences(fences: Fence[]): Promise<void> {
  const rules = chrome.declarativeNetRequest;
  const [earlier, open] = await Promise.all([rules.getSessionRules(), chrome.tabs.query({})]);
  const known = [chrome.tabs.TAB_ID_NONE, ...open.map((tab) => tab.id ?? chrome.tabs.TAB_ID_NONE)];
  const conditions = fences.flatMap(({ tabIds, blocked, patterns, only, openers }) => {
    const sites: Condition[] = patterns.map((regexFilter) => ({ regexFilter, isUrlFilterCaseSensitive: true }));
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

export const policyOperations = {
  "managed.get": async () => JSON.stringify(await chrome.storage.managed.get(null)),
  "fences.set": setFences,
};
