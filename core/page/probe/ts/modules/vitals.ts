// Collects the top document's performance entries.

import type * as probe from "../index.ts";

const MAX_ENTRIES_OF_A_TYPE = 10_000;
const SHORTEST_EVENT = 16;
const TYPES = ["largest-contentful-paint", "layout-shift", "event", "first-input", "longtask", "resource"];

interface Paint extends PerformanceEntry {
  element: Element | null;
}

interface Shift extends PerformanceEntry {
  value: number;
  hadRecentInput: boolean;
  sources: { node: Node | null }[];
}

interface Interaction extends PerformanceEventTiming {
  interactionId: number;
}

let observer: PerformanceObserver | undefined;
const entries = new Map<string, PerformanceEntry[]>();
let overflowed = false;

function keep(added: PerformanceEntry[]) {
  for (const entry of added) {
    const kept = entries.get(entry.entryType) ?? [];
    if (kept.length < MAX_ENTRIES_OF_A_TYPE) kept.push(entry);
    else overflowed = true;
    entries.set(entry.entryType, kept);
  }
}

/** Starts afresh, with the entries that the browser has buffered. Gives the time since 1970. */
export function observe() {
  observer?.disconnect();
  entries.clear();
  overflowed = false;
  observer = new PerformanceObserver((list) => keep(list.getEntries()));
  for (const type of TYPES) {
    observer.observe({ type, buffered: true, durationThreshold: SHORTEST_EVENT } as PerformanceObserverInit);
  }
  return performance.timeOrigin + performance.now();
}

/** Stops, and gives the entries since a time that observe gave. It puts a mark in the trace, which ties its clock to that of the entries. */
export function report(this: typeof probe, began: number, mark: string) {
  if (!observer) observe();
  keep(observer?.takeRecords() ?? []);
  observer?.disconnect();
  observer = undefined;
  const since = began - performance.timeOrigin;
  const ofType = <T extends PerformanceEntry>(type: string, from = since) =>
    (entries.get(type) ?? []).filter((entry) => entry.startTime >= from) as T[];
  const id = (node: Node | null | undefined) => {
    const element = node instanceof Element ? node : node?.parentElement;
    return element?.isConnected && element.ownerDocument === document ? this.idOf(element) : 0;
  };
  const timed = ({ startTime, duration }: PerformanceEntry) => ({ start: startTime, duration });
  const loads = performance.getEntriesByType("navigation").filter(() => since <= 0) as PerformanceResourceTiming[];
  const paint = ofType<Paint>("largest-contentful-paint", 0).at(-1);
  console.timeStamp(mark);
  const facts = {
    since,
    now: performance.now(),
    overflowed,
    wasHidden: performance.getEntriesByType("visibility-state").some((entry) => entry.name === "hidden"),
    paint: paint && { ...timed(paint), element: id(paint.element) },
    shifts: ofType<Shift>("layout-shift")
      .filter((shift) => !shift.hadRecentInput)
      .map((shift) => ({ ...timed(shift), value: shift.value, element: id(shift.sources[0]?.node) })),
    events: [...ofType<Interaction>("event"), ...ofType<Interaction>("first-input")]
      .filter((event) => event.interactionId)
      .map((event) => ({
        ...timed(event),
        name: event.name,
        interaction: event.interactionId,
        value: event.processingEnd - event.processingStart,
        element: id(event.target),
      })),
    tasks: ofType("longtask", 0)
      .filter((task) => task.startTime + task.duration > since)
      .map(timed),
    requests: [...loads, ...ofType<PerformanceResourceTiming>("resource")].map((request) => ({
      name: request.name.slice(0, 2000),
      start: request.startTime,
      duration: request.responseEnd - request.startTime,
    })),
  };
  entries.clear();
  return facts;
}
