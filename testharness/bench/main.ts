// Measures pi-browser and its peers side by side, each in a fresh Chromium that is already running, as a user's is.
//   --only NAME,NAME   these drivers; "alone", "sessions" and "profile" are pi-browser's own figures
//   --docs DIR         only snapshots, of Python's documentation in DIR
//   --rounds N         the drivers take turns N times, and each figure is the median of those

import os from "node:os";
import { parseArgs } from "node:util";
import { alone } from "./alone.ts";
import { compare, compareOnDocs } from "./compare.ts";
import { MCP, OURS } from "./ours.ts";
import { serve } from "./pages.ts";
import { PEERS } from "./peers.ts";
import { profile } from "./profile.ts";
import { Table } from "./table.ts";
import { sessions } from "./throughput.ts";
import { inTrial, type Put, type Trial } from "./trial.ts";

const text = { type: "string" } as const;
const { only, docs, rounds = "1" } = parseArgs({ options: { only: text, docs: text, rounds: text } }).values;
if (!/^[1-9]\d*$/.test(rounds)) throw new Error(`--rounds takes a count, not ${rounds}`);
const drivers = new Map(
  Object.entries({ ...OURS, ...PEERS, ...(docs ? {} : { alone: MCP, sessions: MCP, profile: MCP }) }),
);
const names = only?.split(",") ?? [...drivers].flatMap(([name, { pages }]) => (docs && pages ? [] : [name]));
const chosen = names.map((name) => {
  const driver = drivers.get(name);
  if (!driver) throw new Error(`there is no driver ${name}; there are ${[...drivers.keys()].join(", ")}`);
  return { name, driver };
});
const origin = await serve(docs);
const table = new Table(names);

for (let round = 1; round <= Number(rounds); round++) {
  for (const { name, driver } of chosen) {
    console.error(`${name}, round ${round} (at ${Math.round(process.uptime())} s)`);
    const usual = (trial: Trial) => compare(trial, driver.pages ?? ["form", "table-1k", "table-10k"]);
    const put: Put = (label, figures) => table.add(label, name, figures);
    await inTrial(driver, origin, put, { alone, sessions, profile }[name] ?? (docs ? compareOnDocs : usual)).catch(
      (error) => {
        console.error(name, error);
        process.exitCode = 1;
      },
    );
  }
}

console.log(table.toMarkdown());
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`;
console.log(`\n${Math.round(process.uptime())} s on ${machine}, at a load of ${os.loadavg()[1]?.toFixed(1)}`);
