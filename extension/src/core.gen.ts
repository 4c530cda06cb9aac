// Generated from the Go types by `go run ./testharness/cmd/generate`. Do not edit.

export interface Action {
  tool: string;
  variant?: string;
  element?: string;
  site?: string;
  started: number;
  running?: boolean;
  error?: string;
}

export interface BadEntry {
  fault: string;
  entry: string;
  site: string;
}

export interface Coverage {
  kind: string;
  site: string;
}

export interface Draft {
  steps: DraftStep[];
}

export interface DraftStep {
  gap?: string;
  tool: string;
  variant?: string;
  element?: string;
  detail?: string;
  asked?: string;
  values: string[];
}

export interface Fence {
  tabIds: number[];
  blocked: string[];
  patterns: string[];
  only: string[];
  openers: string[];
}

export interface Finished {
  sessionId: string;
  name?: string;
  client: string;
  actions: Action[];
}

export interface Guard {
  guarded: boolean;
  sensitiveSites: Rule;
  ask: Record<string, Rule>;
  firstVisit: Record<string, Rule>;
  allowed: string[];
  blocked: string[];
  managed: {
    allowedDomains?: string[];
    blockedDomains?: string[];
    confirmDomains?: string[];
    sensitiveSites?: boolean;
    ask?: string[];
    firstVisit?: string[];
    actionPolicy?: {
      deny?: string[];
      confirm?: string[];
      sites?: {
        allow?: string[];
        deny?: string[];
        confirm?: string[];
        sensitiveSites?: boolean;
        firstVisit?: string[];
        ask?: string[];
      };
    };
    disabledAgents?: string[];
  };
  managedFault?: string;
  pending: Request[];
  records: RequestRecord[];
  allowing: Record<string, Coverage>;
  restricting: Record<string, Coverage>;
  names: Record<string, string>;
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

export interface Overview {
  settings: Settings;
  sessions: Session[];
  finished: Finished[];
  picks: number;
}

export interface Recording {
  running: boolean;
  ending?: string;
  steps: number;
  tabs: number[];
  maxSteps: number;
  maxMinutes: number;
}

export interface Request {
  id?: string;
  time: number;
  session: string;
  client: string;
  tabId?: number;
  reason: string;
  site: string;
  category: string;
  source: string;
  always: boolean;
  tool: string;
  detail?: string;
}

export interface RequestRecord {
  id?: string;
  time: number;
  session: string;
  client: string;
  tabId?: number;
  reason: string;
  site: string;
  category: string;
  source: string;
  always: boolean;
  tool: string;
  detail?: string;
  outcome: string;
}

export interface RoutineInput {
  name: string;
  kind?: string;
  example?: string;
}

export interface RoutineResult {
  steps: number;
  stoppedAt?: number;
  inDoubt?: boolean;
  acted: boolean;
  tabs: number[];
  reads?: {
    step: number;
    text: string;
    data?: unknown;
  }[];
}

export interface Rule {
  on: boolean;
  locked: boolean;
}

export interface SavedRoutine {
  name: string;
  steps: number;
  inputs: RoutineInput[];
  fault?: string;
}

export interface Session {
  sessionId: string;
  name?: string;
  client: string;
  running: boolean;
  handedOff: boolean;
  tabIds: number[];
  paused: boolean;
  tabs: HeldTab[];
  actions: Action[];
}

export interface Settings {
  browserId: string;
  profile: string;
  groupName: string;
  groupColor: string;
  agentWindow: boolean;
}

export interface Tally {
  waiting: number;
  working: number;
  paused: number;
  recording?: boolean;
  unsaved?: boolean;
}
