// Wraps axe-core for audit.go, in the probe's world of each frame. build.sh bundles it as auditor.js,
// with the probe's timer in place of setTimeout, which never fires where scripts are off.

import axe from "axe-core";

declare const probe: typeof import("../../page/probe/ts/index.ts");

// The core carries results between frames, so axe need not listen to the page's messages.
axe.frameMessenger({ open: () => {}, post: () => false });

// An element's `source` is the one member that reaches the report unchanged, so it holds the probe's name for the element.
axe.utils.nodeSerializer.update({
  toSpec: ({ element, ancestry, nodeIndexes }) => ({
    source: JSON.stringify({ document: probe.token, id: probe.idOf(element), tag: probe.tagOf(element) }),
    ancestry,
    nodeIndexes,
    selector: [],
    xpath: [],
  }),
  mergeSpecs: axe.utils.DqElement.mergeSpecs,
});

// Preloading would send requests of axe's own. The core tells which frames were not checked.
const optionsFor = (rule: string): axe.RunOptions => ({
  preload: false,
  resultTypes: ["violations", "incomplete"],
  ...(rule ? { runOnly: { type: "rule", values: [rule] } } : { rules: { "frame-tested": { enabled: false } } }),
});

let latest: Promise<axe.PartialResult | null> = Promise.resolve(null);

export function rules() {
  return axe.getRules().map((rule) => rule.ruleId);
}

/** Checks an element, or the document. A frame's document comes with the context that its parent gave for it. */
export async function check(rule: string, id: number, frameContext: string) {
  await latest.catch(() => {}); // axe refuses to run while a check that timed out goes on
  const context = id ? probe.elementOf(id) : frameContext ? JSON.parse(frameContext) : document;
  const contexts = axe.utils.getFrameContexts(context);
  const running = axe.runPartial(context, optionsFor(rule));
  latest = running;
  const partial = await running;
  return {
    partial: frameContext && JSON.stringify(partial),
    closedRoots: probe.countClosedRoots(),
    frames: partial.frames.map((frame, at) => ({
      id: JSON.parse(frame.source).id,
      context: JSON.stringify(contexts[at]?.frameContext),
    })),
  };
}

/** Joins the latest check with those of its frames, which come depth first, with "" for one that was not checked. */
export async function finish(rule: string, ofFrames: string[]) {
  const partials = [await latest, ...ofFrames.map((text) => (text ? JSON.parse(text) : null))];
  latest = Promise.resolve(null);
  const { violations, incomplete, passes } = await axe.finishRun(partials, optionsFor(rule));
  return { violations: violations.map(finding), undecided: incomplete.map(finding), passed: passes.length };
}

function finding({ id, impact, help, nodes }: axe.Result) {
  const elements = nodes.map(({ html, any, all, none }) => ({
    ...JSON.parse(html),
    // Meeting one of `any` is enough, and the first is the usual way.
    reason: [...all, ...none, ...any.slice(0, 1)].map((failed) => failed.message).join("; "),
  }));
  return { rule: id, impact: impact ?? "", help, elements };
}
