// What guard.get answers, as core/guard defines it.

import type { Request } from "../wording.ts";

export interface Rule {
  on: boolean;
  locked: boolean;
}

export interface Managed {
  allowedDomains?: string[];
  blockedDomains?: string[];
  confirmDomains?: string[];
  disabledAgents?: string[];
  actionPolicy?: {
    deny?: string[];
    confirm?: string[];
    sites?: { allow?: string[]; deny?: string[]; confirm?: string[] };
  };
}

export interface Coverage {
  kind: "domain" | "www" | "ending" | "name" | "address" | "computer" | "blocked";
  site: string;
}

/** What guard.check answers for an entry that makes no rule. */
export interface BadEntry {
  fault: "malformed" | "path" | "wildcard" | "range" | "scheme" | "word";
  entry: string;
  site: string;
}

export interface Guard {
  guarded: boolean;
  sensitiveSites: Rule;
  ask: Record<string, Rule>;
  firstVisit: Record<string, Rule>;
  allowed: string[];
  blocked: string[];
  /** What each entry covers in a list that allows, and in one that blocks or asks. */
  allowing: Record<string, Coverage>;
  restricting: Record<string, Coverage>;
  managed: Managed;
  managedFault?: string;
  pending: Request[];
  records: (Request & { outcome: string })[];
}

export const isManaged = ({ managed, managedFault }: Guard): boolean =>
  !!managedFault || Object.keys(managed).length > 0;
