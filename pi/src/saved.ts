// What is kept in Pi's session file, to outlive /reload and a kill.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Choice } from "./choice.ts";

const ENTRY_TYPE = "pi-browser";
const VERSION = 1;

/** Only a session that is `using` the browser has turns and an end to report. */
export type State = "unused" | "using" | "disconnected";

interface Saved {
  state: State;
  choice?: Choice;
}

/** A fork copies the file, hence the session's id. */
interface Entry extends Saved {
  version: number;
  session: string;
}

export function save(pi: ExtensionAPI, ctx: ExtensionContext, saved: Saved): void {
  pi.appendEntry<Entry>(ENTRY_TYPE, { version: VERSION, session: ctx.sessionManager.getSessionId(), ...saved });
}

/** No session may switch to the user's browser unasked: a fork keeps the choice, and one that a newer version saved is disconnected. */
export function load({ sessionManager }: ExtensionContext): Saved {
  const entries = sessionManager.getEntries();
  const last = entries.findLast((entry) => entry.type === "custom" && entry.customType === ENTRY_TYPE);
  if (last?.type !== "custom") return { state: "unused" };
  const { version, session, state, choice } = last.data as Entry;
  if (version > VERSION) return { state: "disconnected" };
  return { state: session === sessionManager.getSessionId() ? state : "unused", choice };
}
