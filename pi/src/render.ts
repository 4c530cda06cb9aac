// How calls and results look in Pi's terminal: a line each and any trouble in the page, or all when expanded.

import type { AgentToolResult, Theme, ToolRenderResultOptions } from "@earendil-works/pi-coding-agent";
import { type Component, Text, truncateToWidth } from "@earendil-works/pi-tui";
import type { Tool } from "./catalog.ts";
import type { ElementNames } from "./names.ts";
import type { Reply } from "./reply.ts";
import { clip, printable } from "./text.ts";
import { linesForUser } from "./wording.ts";

/** What a result holds besides its text. The model gets none of it. */
export interface Details extends Pick<Reply, "trace"> {
  code?: string;
}

/** What Pi tells a renderer about its row. The state lasts as long as the row. */
interface Row {
  isError: boolean;
  state: { targets?: Map<string, string>; learned?: boolean };
}

// The lines of a reply that say what went wrong in the page, although the call worked.
const TROUBLE = /^(Request failed|Page error|Invalid): /;
const HTTP_ERROR = /^Tab \d+ .* \((HTTP [45]\d\d|failed: )[^)]*\)$/;
const TARGETS = ["target", "to"];

/** A component of a few lines, drawn for the width at hand. */
const lines = (draw: (width: number) => string[]): Component => ({
  render: (width) => draw(width).map((line) => truncateToWidth(line, width, "…")),
  invalidate() {},
});

export function renderCall(tool: Tool, args: unknown, theme: Theme, { state }: Row, names: ElementNames): Component {
  // A row keeps the name that its element had before the call.
  const nameOf = (target: string): string => {
    state.targets ??= new Map();
    const name = state.targets.get(target) ?? names.of(target);
    if (name !== target) state.targets.set(target, name);
    return name;
  };
  const summary = Object.entries(args ?? {})
    .map(([name, value]) => describeArgument(tool, name, value, nameOf))
    .filter(Boolean)
    .join(" ");
  const verb = verbOf(tool.name);
  const title = theme.fg("toolTitle", theme.bold(verb));
  return lines((width) => [`${title} ${theme.fg("accent", clip(summary, width - verb.length - 1))}`]);
}

const verbOf = (tool: string): string => tool.replace(/^browser_/, "").replaceAll("_", " ");

/** Text to be entered may be a password, so of a form's fields and a batch's steps only the targets are shown. */
function describeArgument(tool: Tool, name: string, value: unknown, nameOf: (target: string) => string): string {
  if (name === "timeoutMs" || (name === "text" && tool.category === "input")) return "";
  if (Array.isArray(value)) {
    const items = value.map((item) => describeItem(item, nameOf)).filter(Boolean);
    return items.length > 0 ? items.join(", ") : `${name}: ${value.length}`;
  }
  if (typeof value === "string") return TARGETS.includes(name) ? nameOf(value) : value;
  if (typeof value === "number") return `${name}: ${value}`;
  return value === true ? name : "";
}

function describeItem(item: unknown, nameOf: (target: string) => string): string {
  const {
    tool,
    args,
    target = args?.target,
  }: { tool?: unknown; args?: { target?: unknown }; target?: unknown } = Object(item);
  return [typeof tool === "string" && verbOf(tool), typeof target === "string" && nameOf(target)]
    .filter(Boolean)
    .join(" ");
}

export function renderResult(
  result: AgentToolResult<Details | undefined>,
  { expanded, isPartial }: ToolRenderResultOptions,
  theme: Theme,
  { isError, state }: Row,
  names: ElementNames,
): Component {
  const text = printable(result.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n"));
  // Here and not after the call, since Pi also draws the results of a session that it resumes.
  if (!isPartial && !state.learned) names.learn(text);
  state.learned = !isPartial;
  const all = linesForUser(text).map(({ line, ours }) => {
    const troubled = ours && (TROUBLE.test(line) || HTTP_ERROR.test(line));
    return { line, troubled, colour: troubled ? "warning" : isError ? "error" : "toolOutput" } as const;
  });
  if (expanded) {
    const whole = all.map(({ line, colour }) => theme.fg(colour, line)).join("\n");
    return new Text(whole + theme.fg("dim", traceLines(result.details?.trace)), 0, 0);
  }
  const kept = all.filter(({ troubled }, i) => i === 0 || troubled);
  const hidden = all.length - kept.length;
  const more = hidden === 0 ? "" : ` +${hidden} ${hidden === 1 ? "line" : "lines"}`;
  return lines((width) =>
    kept.map(({ line, colour }, i) => {
      const tail = i === 0 ? more : "";
      return theme.fg(colour, clip(line, width - tail.length)) + theme.fg("dim", tail);
    }),
  );
}

function traceLines(trace: Reply["trace"] = []): string {
  const ms = (microseconds: number) => `${(microseconds / 1000).toFixed(1)} ms`;
  const rows = trace.map((e) => [ms(e.atUs).padStart(10), e.step, e.request, e.tookUs && ms(e.tookUs), e.note]);
  return printable(rows.map((cells) => `\n${cells.filter(Boolean).join("  ")}`).join(""));
}
