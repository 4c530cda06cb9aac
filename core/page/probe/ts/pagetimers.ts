// The timers that the page sets during an action, or while it loads. ../pageworld.go hears of most of them; the rest are only counted.

import { askListeners } from "./channel.ts";
import { forgetTimers, timerCount } from "./timers.ts";

const MAX_LOOPS = 100;
// A timer that was due this recently may not have had its effect yet.
const LATE_MS = 4;
// The browser makes a timer of 0 ms wait this long, once several have followed each other.
export const SHORTEST_DELAY_MS = 4;
// A loop of such timers sets at least one in this time.
const LONGEST_ROUND_MS = 25;

interface Timer {
  due: number;
  cleared: boolean;
  instant: boolean;
  /** Its delay and source, if it may be a round of a loop that the page was running anyway. */
  loop?: string;
}

const timers = new Map<number, Timer>();
/** Those that have been seen to set themselves again. */
const loops = new Set<string>();
let setsTimersWhenIdle = false;
let spinsWhenIdle = false;
let countAtEnd = 0;
let endedAt = 0;

export function beginTimers() {
  const idleTimers = timerCount() - countAtEnd;
  setsTimersWhenIdle = idleTimers > 0;
  spinsWhenIdle = idleTimers * LONGEST_ROUND_MS > performance.now() - endedAt;
  if (loops.size > MAX_LOOPS) loops.clear();
  timers.clear();
  forgetTimers();
}

export function endTimers() {
  countAtEnd = timerCount();
  endedAt = performance.now();
}

function takeNews() {
  for (const record of askListeners("timers")) {
    const [id, at, delay, inEvent, ...source] = record.split(" ");
    if (!at) {
      const cleared = timers.get(Number(id));
      if (cleared) cleared.cleared = true;
      continue;
    }
    // What an event's handler sets is the action's doing, whatever it looks like.
    const instant = Number(delay) <= SHORTEST_DELAY_MS;
    const mayBeLoop = instant ? spinsWhenIdle : setsTimersWhenIdle;
    const loop = mayBeLoop && inEvent === "0" ? `${delay} ${source}` : undefined;
    const earlier = loop ? [...timers.values()].findLast((timer) => timer.loop === loop) : undefined;
    if (loop && earlier && !earlier.cleared && earlier.due <= Number(at) + 1) loops.add(loop);
    timers.set(Number(id), { due: Number(at) + Number(delay), cleared: false, instant, loop });
  }
}

/** How many timers the action has set, how many of those have an unknown delay or none, and in how many ms each other one that is left is due. */
export function actionTimers() {
  takeNews();
  const own = [...timers.values()].filter(({ loop }) => !loop || !loops.has(loop));
  const untimed = Math.max(timerCount() - timers.size, 0);
  const left = own.filter((timer) => !timer.cleared).map((timer) => timer.due - performance.now());
  const instant = own.filter((timer) => timer.instant).length;
  return { count: own.length + untimed, untimed, instant, due: left.filter((ms) => ms > -LATE_MS) };
}
