// Switches tools on and off as replies ask. Pi stores which are active, so nothing of that is kept here.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { namesInTier, type Tool, tools } from "./catalog.ts";
import type { Reply } from "./reply.ts";

/** Returns the tools that were wanted and that Pi would not switch on. */
export function applyActivation(pi: ExtensionAPI, used: Tool, reply: Reply): string[] {
  const active = pi.getActiveTools();
  if (reply.resetTools) {
    const lazy = tools.filter((tool) => tool.tier !== "entry").map((tool) => tool.name);
    pi.setActiveTools(active.filter((name) => !lazy.includes(name)));
    return [];
  }
  const wanted = [...new Set(reply.activate ?? impliedBy(used, reply))].filter((name) => !active.includes(name));
  if (wanted.length === 0) return [];
  pi.setActiveTools([...active, ...wanted]);
  const granted = pi.getActiveTools();
  return wanted.filter((name) => isOurs(name) && !granted.includes(name));
}

const isOurs = (name: string): boolean => tools.some((tool) => tool.name === name);

/** A call that never reached a core has nobody to list tools for it. Only an error's first line is free of page text. */
function impliedBy(used: Tool, reply: Reply): string[] {
  const named = reply.error?.message.split("\n", 1)[0]?.match(/\w+/g)?.filter(isOurs) ?? [];
  return used.tier === "entry" ? [...namesInTier("everyday"), ...named] : named;
}
