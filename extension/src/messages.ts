// What passes between our pages and the worker.

/** A reply as core/wire defines it. */
export interface Reply<Value = unknown> {
  ok: boolean;
  text: string;
  data?: { value?: Value };
  error?: { code: string; message: string };
}

export interface Call {
  id: number;
  method: string;
  args?: unknown;
  /** The session that the call is about, if not the pages' own. */
  session?: string;
}

export type ToWorker = Call | { cancel: number };
export type ToPage = { id: number; reply: Reply } | { id: number; progress: string } | { changed: true };

/** The session in which the pages run tools. */
export const OWN_SESSION = "side-panel";

export const failure = (code: string, message: string): Reply<never> => ({
  ok: false,
  text: `${code}: ${message}`,
  error: { code, message },
});
