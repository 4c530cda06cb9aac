// The Pi package's entry point. Loading it starts no process and opens no socket.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { registerFlags } from "./choice.ts";
import { registerCommand } from "./command.ts";
import { buildWithShellOf, showBuildsIn } from "./locate.ts";
import { ElementNames } from "./names.ts";
import { Picks } from "./picks.ts";
import { registerPolicyFlag } from "./policy.ts";
import { BrowserSession } from "./session.ts";
import { registerTools } from "./tools.ts";
import { askForNewerPi, isPiTooOld } from "./version.ts";

export default function piBrowser(pi: ExtensionAPI): void {
  if (isPiTooOld()) {
    askForNewerPi(pi);
    return;
  }
  const session = new BrowserSession(pi);
  const names = new ElementNames();
  const picks = new Picks(pi, session, names);
  registerFlags(pi);
  registerPolicyFlag(pi);
  registerTools(pi, session, names);
  registerCommand(pi, session, picks);

  buildWithShellOf(pi);
  pi.on("session_start", (_event, ctx) => showBuildsIn(ctx));
  pi.on("session_shutdown", () => showBuildsIn(undefined));

  pi.on("input", (event, ctx) => picks.send(event, ctx));
  // Listening anew with each prompt makes this the Pi that the user was in last.
  const listen = (_event: unknown, ctx: ExtensionContext) => (ctx.mode === "tui" ? picks.listen(ctx) : undefined);
  pi.on("session_start", listen);
  pi.on("input", listen);
  pi.on("session_shutdown", () => picks.stop());

  pi.on("session_start", (event, ctx) => session.restore(ctx, event.reason === "reload"));
  // Not turn_end, which follows every model response, nor agent_end, which a retry repeats.
  pi.on("agent_settled", (event, ctx) => session.endTurn(ctx, event.aborted));
  pi.on("session_shutdown", (event, ctx) => session.shutDown(ctx, event.reason));
}
