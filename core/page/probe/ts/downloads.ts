// The downloads that the page has asked for, which a listener of ../pageworld.go keeps.

import { askListeners } from "./channel.ts";

export function takeDownloads() {
  return askListeners("downloads");
}
