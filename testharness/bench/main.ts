// Measures pi-browser and its peers side by side, each in a fresh Chromium that is already running, as a user's is.
//   --only NAME,NAME   these drivers; "alone" is pi-browser's own figures
//   --docs DIR         only snapshots, of Python's documentation in DIR

import os from "node:os";
import { parseArgs } from "node:util";
import { alone } from "./alone.ts";
import { compare, compareOnDocs } from "./compare.ts";
import { MCP, OURS } from "./ours.ts";
import { serve } from "./pages.ts";
import { PEERS } from "./peers.ts";
import { inTrial, type Trial } from "./trial.ts";

const { only, docs } = parseArgs({ options: { only: { type: "string" }, docs: { type: "string" } } }).values;
const drivers = { ...OURS, ...PEERS, ...(docs ? {} : { alone: MCP }) };
const names = only?.split(",") ?? Object.entries(drivers).flatMap(([name, { pages }]) => (docs && pages ? [] : [name]));
const origin = await serve(docs);
const rows = new Map<string, Record<string, string | number>>();

for (const name of names) {
  const driver = Object.entries(drivers).find(([known]) => known === name)?.[1];
  if (!driver) throw new Error(`there is no driver ${name}; there are ${Object.keys(drivers).join(", ")}`);
  console.error(`${name} (at ${Math.round(process.uptime())} s)`);
  const usual = (trial: Trial) => compare(trial, driver.pages ?? ["form", "table-1k", "table-10k"]);
  const put = (label: string, cell: string | number) => rows.set(label, { ...rows.get(label), [name]: cell });
  await inTrial(driver, origin, put, name === "alone" ? alone : docs ? compareOnDocs : usual).catch((error) => {
    console.error(name, error);
    process.exitCode = 1;
  });
}

const line = (...cells: unknown[]) => console.log(`| ${cells.join(" | ")} |`);
line("", ...names);
line("---", ...names.map(() => "---:"));
for (const [label, cells] of rows) line(label, ...names.map((name) => cells[name] ?? ""));
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
console.log(`\n${Math.round(process.uptime())} s on ${machine}, at a load of ${os.loadavg()[1]?.toFixed(1)}`);
