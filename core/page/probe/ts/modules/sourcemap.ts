// Looks positions up in source maps. Parsed maps stay here, and go with the document.

import { FlattenMap, isIgnored, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";

const MAX_KEPT_CHARACTERS = 32 << 20;

/** In the order of their last use. One that could not be read has no map. */
const kept = new Map<string, { map: TraceMap | null; size: number }>();

function decodeDataURL(url: string) {
  const comma = url.indexOf(",");
  const data = decodeURIComponent(url.slice(comma + 1));
  if (!url.slice(0, comma).endsWith(";base64")) return data;
  return new TextDecoder().decode(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)));
}

function parse(text: string, base: string) {
  try {
    const json = text.startsWith("data:") ? decodeDataURL(text) : text;
    // A map may start with a line that keeps it from being run as a script.
    const map = new FlattenMap(json.replace(/^\uFEFF?(\)\]\}'.*)?/, ""), base);
    map.sourcesContent = undefined;
    return map;
  } catch {
    return null;
  }
}

type Position = { line: number; column: number };

function original(map: TraceMap, { line, column }: Position) {
  try {
    const found = originalPositionFor(map, { line, column: column - 1 });
    if (!found.source || found.line < 1) return null;
    return { url: found.source, line: found.line, column: found.column + 1, library: isIgnored(map, found.source) };
  } catch {
    return null; // the mappings are decoded only now
  }
}

/** Gives null if the map has not been added, and else each position's original or null. Lines and columns count from 1. */
export function lookUp(key: string, positions: Position[]) {
  const entry = kept.get(key);
  if (!entry) return null;
  kept.delete(key);
  kept.set(key, entry);
  return positions.map((position) => entry.map && original(entry.map, position));
}

/** Adds a map, given as JSON or as a data URL, and then does as lookUp. */
export function addAndLookUp(key: string, positions: Position[], text: string, base: string) {
  let size = [...kept.values()].reduce((sum, entry) => sum + entry.size, text.length);
  for (const [oldest, entry] of kept) {
    if (size <= MAX_KEPT_CHARACTERS) break;
    kept.delete(oldest);
    size -= entry.size;
  }
  kept.set(key, { map: parse(text, base), size: text.length });
  return lookUp(key, positions);
}
