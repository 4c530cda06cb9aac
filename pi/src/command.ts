// Reads, completes and runs the /chrome command.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import type { Output } from "./binary.ts";
import { locate } from "./locate.ts";
import type { Picks } from "./picks.ts";
import type { BrowserSession } from "./session.ts";
import { type Invocation, SUBCOMMANDS, type Subcommand } from "./subcommands.ts";
import { tell } from "./text.ts";
import { forUser } from "./wording.ts";

// A command cannot be interrupted, so a browser that hangs must not hold it for ever.
const TIMEOUT_MS = 15_000;

function usage(): Output {
  const rows = SUBCOMMANDS.map(
    ({ name, takes, description }) => `/chrome ${`${name} ${takes ? `[${takes}]` : ""}`.padEnd(20)} ${description}`,
  );
  return { ok: false, text: ["/chrome takes one of these:", ...rows].join("\n") };
}

/** Splits at the first space. `argument` is undefined until there is one. */
function parse(input: string): { name: string; subcommand?: Subcommand; argument?: string } {
  const [, name = "", argument] = /^\s*(\S*)(?:\s+(.*))?$/s.exec(input) ?? [];
  return { name, subcommand: SUBCOMMANDS.find((known) => known.name === name), argument: argument?.trim() };
}

async function complete(input: string, invocation?: Invocation): Promise<AutocompleteItem[]> {
  const { name, subcommand, argument } = parse(input);
  if (argument === undefined) {
    return SUBCOMMANDS.filter((known) => known.name.startsWith(name)).map((known) => ({
      value: known.name,
      label: known.name,
      description: known.description,
    }));
  }
  if (!subcommand?.complete || !invocation) return [];
  return (await subcommand.complete(invocation))
    .filter((item) => `${item.label} ${item.description}`.toLowerCase().includes(argument.toLowerCase()))
    .map((item) => ({ ...item, value: `${name} ${item.value}` }));
}

export function registerCommand(pi: ExtensionAPI, session: BrowserSession, picks: Picks): void {
  const invocation = (ctx: ExtensionContext, argument = ""): Invocation => ({
    session,
    picks,
    ctx,
    argument,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });

  pi.registerCommand("chrome", {
    description: "Set up, inspect and control the browser connection",

    async handler(input, ctx) {
      const { subcommand, argument } = parse(input.trim() || "status");
      const fits = subcommand && (subcommand.takes || !argument);
      const unbuilt = (error: Error): Output => ({ ok: false, text: error.message });
      // A build takes longer than a command is given, so it comes first.
      const { ok, text } = fits
        ? await locate().then(() => subcommand.run(invocation(ctx, argument)), unbuilt)
        : usage();
      tell(ctx, forUser(text), ok ? "info" : "warning");
    },

    async getArgumentCompletions(input) {
      const offers = await complete(input, session.context && invocation(session.context));
      // While anything is offered, Enter takes that and does not run the command.
      return offers.some((offer) => offer.value === input.trim()) ? null : offers;
    },
  });
}
