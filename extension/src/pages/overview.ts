// What the pages read from the core.

import type { Coverage, GuardView, Session, Settings } from "../core.gen.ts";
import { OWN_SESSION } from "../messages.ts";
import { text, textFor } from "../text.ts";

/** What guard.get answers. It adds what each entry covers in a list that allows, and in one that blocks or asks. */
export interface Guard extends GuardView {
  allowing: Record<string, Coverage>;
  restricting: Record<string, Coverage>;
}

export const isManaged = ({ managed, managedFault }: Guard): boolean =>
  !!managedFault || Object.keys(managed).length > 0;

/** What panel.overview answers. */
export interface Overview {
  settings: Settings;
  sessions: Session[];
}

/** As much of a session as a held call knows, which may come before its first tab. */
type Caller = Pick<Session, "sessionId" | "client" | "name">;

export const clientOf = ({ sessionId, client }: Caller): string =>
  sessionId === OWN_SESSION ? text("client_panel") : (textFor("client", client) ?? text("client_other"));

export const nameOf = (session: Caller): string => session.name || clientOf(session);
