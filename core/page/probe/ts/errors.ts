// The page's uncaught errors. Our world does not hear them, so ../pageworld.go leaves a listener in the page's own, which answers when asked.

import { askListeners } from "./channel.ts";

const MAX_KNOWN_ERRORS = 100;

/** Those that the page throws by itself, between actions. */
const idleErrors = new Set<string>();
const actionErrors = new Set<string>();

/** The errors since the last call. */
export function takeErrors() {
  return askListeners("errors");
}

export function forgetErrors() {
  if (idleErrors.size > MAX_KNOWN_ERRORS) idleErrors.clear();
  for (const error of takeErrors()) idleErrors.add(error);
  actionErrors.clear();
}

/** The errors since forgetErrors, without those that the page was throwing anyway. */
export function errorsOfAction() {
  for (const error of takeErrors()) if (!idleErrors.has(error)) actionErrors.add(error);
  return [...actionErrors];
}
