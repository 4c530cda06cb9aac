// Pi's /reload belongs to its terminal UI. This offers the same to a test that speaks RPC.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export default function reload(pi: ExtensionAPI): void {
  pi.registerCommand("reload-now", { handler: (_args, ctx) => ctx.reload() });
}
