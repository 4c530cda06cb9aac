// What passes between our pages and the worker.

import type * as wire from "../../relay/ts/wire.gen.ts";

export { failure } from "../../relay/ts/failure.ts";

/** A reply with what travels beside it. Bytes are data URLs, since messages are JSON. */
export interface Reply<Value = unknown> extends wire.Reply {
  data?: { value?: Value };
  image?: string;
  written?: { name: string; url: string }[];
}

/** Why something failed: a text in the user's language, or an error of the core's, which is in English. */
export type Why = string | wire.ReplyError;

/** A file that the user picked, behind a blob URL. */
export interface Attachment {
  name: string;
  type: string;
  size: number;
  modified: number;
  url: string;
}

export interface Call {
  id: number;
  method: string;
  args?: unknown;
  /** The session that the call is about, if not the pages' own. */
  session?: string;
  files?: Attachment[];
}

/**
 * Waiting is for a relay to start. Refused means that what listens on the port does not know the secret,
 * and limited that the user has narrowed the extension's access to sites.
 */
export interface Link {
  state: "limited" | "unpaired" | "waiting" | "refused" | "connected";
  port?: number;
  /** The agent is on another machine. */
  remote?: boolean;
}

export type ToWorker = Call | { cancel: number };
export type ToPage =
  { id: number; reply: Reply } | { id: number; progress: string } | { link: Link } | { changed: true };

/** The session in which the pages run tools. */
export const OWN_SESSION = "side-panel";
