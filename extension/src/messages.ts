// What passes between our pages and the worker.

/** A reply as core/wire defines it, with what travels beside it. Bytes are data URLs, since messages are JSON. */
export interface Reply<Value = unknown> {
  ok: boolean;
  text: string;
  data?: { value?: Value };
  error?: { code: string; message: string };
  imageType?: string;
  image?: string;
  written?: { name: string; url: string }[];
}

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
}

export type ToWorker = Call | { cancel: number };
export type ToPage =
  { id: number; reply: Reply } | { id: number; progress: string } | { link: Link } | { changed: true };

/** The session in which the pages run tools. */
export const OWN_SESSION = "side-panel";

export const failure = (code: string, message: string): Reply<never> => ({
  ok: false,
  text: `${code}: ${message}`,
  error: { code, message },
});
