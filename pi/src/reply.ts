import type * as wire from "../../relay/ts/wire.gen.ts";

export { failure } from "../../relay/ts/failure.ts";

/** A reply with the kinds of data that this package reads, and the frame's blob. */
export interface Reply extends wire.Reply {
  data?: Partial<wire.Status & wire.Tidied & wire.PauseState & wire.Drafts>;
  image?: Uint8Array;
}
