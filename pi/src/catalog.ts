// The tools, as the core declares them.

import generated from "../catalog.json" with { type: "json" };

export type Tool = (typeof generated.tools)[number];

export const { version, tools } = generated;

export const namesInTier = (tier: string): string[] =>
  tools.filter((tool) => tool.tier === tier).map((tool) => tool.name);
