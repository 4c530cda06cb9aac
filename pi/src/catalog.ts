// The tools, as the core declares them.

import generated from "../catalog.json" with { type: "json" };

export interface Tool {
  name: string;
  description: string;
  tier: string;
  category: string;
  readOnly: boolean;
  parameters: object;
}

export const version: string = generated.version;
export const tools: Tool[] = generated.tools;

export const namesInTier = (tier: string): string[] =>
  tools.filter((tool) => tool.tier === tier).map((tool) => tool.name);
