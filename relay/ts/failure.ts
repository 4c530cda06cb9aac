// Apart from frame.ts, so that importing it loads no library.

import type { Reply } from "./wire.gen.ts";

/** As wire.Failure makes it. */
export const failure = (code: string, message: string): Omit<Reply, "data"> => ({
  ok: false,
  text: `${code}: ${message}`,
  error: { code, message },
});
