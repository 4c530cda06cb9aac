// Generated from the Go types by `go run ./testharness/cmd/generate`. Do not edit.

export interface BrowserStatus {
  browserId: string;
  family: string;
  profile: string;
  version: string;
  session?: string;
  attached?: boolean;
  ready: boolean;
  problem?: string;
  warning?: string;
  chosen: boolean;
  extensionVersion: string;
  connectionId: string;
  connectionGeneration: number;
}

export interface Drafts {
  drafts: {
    id: number;
    label: string;
    note: string;
  }[];
}

export interface FileRequest {
  path?: string;
  name?: string;
  offset?: number;
  append?: boolean;
  more?: boolean;
  replace?: boolean;
  private?: boolean;
  writing?: boolean;
  download?: {
    path: string;
    size: number;
    started: number;
    ended: number;
  };
  paths?: string[];
  within?: boolean;
}

export interface Frame {
  kind: string;
  id?: number;
  method?: string;
  body?: Uint8Array;
  blob?: Uint8Array;
  error?: string;
  session?: string;
  client?: string;
  browser?: string;
  dir?: string;
  userHome?: string;
  agents?: string[];
  policy?: Uint8Array;
  noSensitiveSites?: boolean;
  trace?: boolean;
  call?: number;
  tab?: number;
  child?: string;
}

export interface Greeting {
  nonce?: string;
  proof?: string;
  role?: string;
  version?: string;
  protocol?: number;
  remote?: boolean;
}

export interface Pairing {
  port: number;
  secret: string;
  remote?: boolean;
}

export interface PauseState {
  paused: boolean;
}

export interface Prepare {
  launch?: boolean;
  headed?: boolean;
  sessionName?: string;
  address?: string;
  state?: string;
}

export interface Reply {
  ok: boolean;
  text: string;
  data?: unknown;
  files?: string[];
  tab?: Tab;
  error?: ReplyError;
  trace?: {
    atUs: number;
    step: string;
    request?: string;
    tookUs?: number;
    note?: string;
  }[];
  imageType?: string;
  activate?: string[];
  resetTools?: boolean;
}

export interface ReplyError {
  code: string;
  message: string;
  id?: string;
  reason?: string;
  site?: string;
  question?: string;
  approver?: string;
  answers?: string[];
}

export interface Status {
  sessionId: string;
  browsers: BrowserStatus[];
}

export interface Tab {
  browserId: string;
  windowId: number;
  tabId: number;
  targetId: string;
  title: string;
  url: string;
  snapshotVersion: number;
  owner: string;
  sessionId?: string;
  sessionName?: string;
  sessionRunning?: boolean;
  groupId?: number;
  active?: boolean;
  current?: boolean;
  mark?: string;
}

export interface Tidied {
  closed: number[];
  kept: number[];
  released: number[];
  notes?: string[];
}
