// What the page has the browser ask the user. ../pageworld.go finds that out in the page's own world.

import { askListeners, tellListeners } from "./channel.ts";

const BLOCKING_PROMPTS = ["passkey", "screen"];

export function watchPrompts() {
  tellListeners("begin");
}

export function unwatchPrompts() {
  tellListeners("end");
}

/** The prompts that the action has opened, and any that blocks input. A permission that is given or refused already opens none. */
export async function openPrompts() {
  const open = [];
  for (const kind of new Set(askListeners("prompts"))) {
    if (BLOCKING_PROMPTS.includes(kind) || (await isUndecided(kind))) open.push(kind);
  }
  return open;
}

async function isUndecided(permission: string) {
  const name = permission as PermissionName;
  const status = await navigator.permissions.query({ name }).catch(() => null);
  return status?.state === "prompt";
}
