// How calls and results look in Pi's terminal: a line each, and the whole text when expanded.

import type { AgentToolResult, Theme, ToolRenderResultOptions } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { Tool } from "./catalog.ts";
import type { Reply } from "./reply.ts";
import { clip, printable } from "./text.ts";

/** What a result holds besides its text. The model gets none of it. */
export interface Details extends Pick<Reply, "trace"> {
  code?: string;
}

/** A component of one line, drawn for the width at hand. */
const line = (draw: (width: number) => string): Component => ({
  render: (width) => [truncateToWidth(draw(width), width, "…")],
  invalidate() {},
});

export function renderCall(tool: Tool, args: unknown, theme: Theme): Component {
  const summary = Object.entries(args ?? {})
    .map(([name, value]) => describeArgument(tool, name, value))
    .filter(Boolean)
    .join(" ");
  const title = theme.fg("toolTitle", theme.bold(tool.name));
  return line((width) => `${title} ${theme.fg("accent", clip(summary, width - tool.name.length - 1))}`);
}

/** Text to be entered may be a password, and so may anything nested, such as a form's fields or a batch's steps. */
function describeArgument(tool: Tool, name: string, value: unknown): string {
  if (name === "timeoutMs" || (name === "text" && tool.category === "input")) return "";
  if (Array.isArray(value)) return `${name}: ${value.length}`;
  if (typeof value === "string") return value;
  if (typeof value === "number") return `${name}: ${value}`;
  return value === true ? name : "";
}

export function renderResult(
  result: AgentToolResult<Details | undefined>,
  { expanded }: ToolRenderResultOptions,
  theme: Theme,
  { isError }: { isError: boolean },
): Component {
  const text = printable(result.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n"));
  const colour = isError ? "error" : "toolOutput";
  if (expanded) return new Text(theme.fg(colour, text) + theme.fg("dim", traceLines(result.details?.trace)), 0, 0);
  const [first = "", ...rest] = text.split("\n");
  const more = rest.length === 0 ? "" : ` +${rest.length} ${rest.length === 1 ? "line" : "lines"}`;
  return line((width) => theme.fg(colour, clip(first, width - more.length)) + theme.fg("dim", more));
}

function traceLines(trace: Reply["trace"] = []): string {
  const ms = (microseconds: number) => `${(microseconds / 1000).toFixed(1)} ms`;
  const rows = trace.map((e) => [ms(e.atUs).padStart(10), e.step, e.request, e.tookUs && ms(e.tookUs), e.note]);
  return printable(rows.map((cells) => `\n${cells.filter(Boolean).join("  ")}`).join(""));
}
