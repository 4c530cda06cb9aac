// What several pages derive from what the core answers.

import type { Guard, Session } from "../core.gen.ts";
import { OWN_SESSION } from "../messages.ts";
import { text, textFor } from "../text.ts";

export const isManaged = ({ managed, managedFault }: Guard): boolean =>
  !!managedFault || Object.keys(managed).length > 0;

/** As much of a session as a held call knows, which may come before its first tab. */
export type Caller = Pick<Session, "sessionId" | "client" | "name">;

export const clientOf = ({ sessionId, client }: Caller): string =>
  sessionId === OWN_SESSION ? text("client_panel") : (textFor("client", client) ?? text("client_other"));

export const nameOf = (session: Caller): string => session.name || clientOf(session);

/** A session's id, if another goes by the same name. */
export const tieBreaker = (session: Caller, all: Caller[]): string | false =>
  all.some((other) => other.sessionId !== session.sessionId && nameOf(other) === nameOf(session)) && session.sessionId;
