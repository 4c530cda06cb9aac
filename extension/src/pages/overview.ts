// What panel.overview answers, as core/session defines it.

import { OWN_SESSION } from "../messages.ts";
import { text, textFor } from "../text.ts";

export interface Settings {
  browserId: string;
  profile: string;
  groupName: string;
  groupColor: string;
  agentWindow: boolean;
}

export interface Action {
  tool: string;
  variant?: string;
  element?: string;
  site?: string;
  started: number;
  running?: boolean;
  error?: string;
}

export interface HeldTab {
  tabId: number;
  title: string;
  url: string;
  site: string;
  claimed: boolean;
  taken: boolean;
  mark?: string;
  awaiting?: string;
}

export interface Session {
  sessionId: string;
  name?: string;
  client: string;
  running: boolean;
  handedOff: boolean;
  paused: boolean;
  tabs: HeldTab[];
  actions: Action[];
}

export interface Overview {
  settings: Settings;
  sessions: Session[];
}

/** As much of a session as a held call knows, which may come before its first tab. */
type Caller = Pick<Session, "sessionId" | "client" | "name">;

export const clientOf = ({ sessionId, client }: Caller): string =>
  sessionId === OWN_SESSION ? text("client_panel") : (textFor("client", client) ?? text("client_other"));

export const nameOf = (session: Caller): string => session.name || clientOf(session);
