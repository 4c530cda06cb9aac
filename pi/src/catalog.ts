// The tools, as the core declares them.

import generated from "../catalog.json" with { type: "json" };

export type Tool = (typeof generated.tools)[number];

export const { version, tools } = generated;
