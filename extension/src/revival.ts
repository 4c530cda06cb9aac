// Chrome stops a worker that has had nothing to do for 30 s, and starts it again only for an event. The offscreen page
// waits for a lock that the worker holds for life. While that is free it looks out for the relay, and then sends a message.

import { announceWaking, awaitChange, type Finding } from "./lookout.ts";
import { delay } from "./promises.ts";

const LIFE = "the worker lives";
const WAKE = "wake";
/** The alarm is for when the offscreen page has gone too. */
const ALARM_MINUTES = 5;

/** Unlike messages, it is closed to content scripts. A finding holds the folder's secret. */
const findings = new BroadcastChannel("findings");
let latest: Finding | undefined;

/** Opens the extension's one offscreen page, unless it is open. */
export async function openOffscreenPage(): Promise<void> {
  await navigator.locks.request("offscreen page", async () => {
    // offscreen.hasDocument is promised only from Chrome 150.
    if ((await chrome.runtime.getContexts({ contextTypes: ["OFFSCREEN_DOCUMENT"] })).length > 0) return;
    await chrome.offscreen.createDocument({
      url: "offscreen.html",
      reasons: ["CLIPBOARD", "BLOBS"],
      justification: "Uses the clipboard and encodes videos for the agent, and wakes the worker when a relay starts.",
    });
  });
}

/** Must run while the worker starts. */
export function acceptRevival(): void {
  const held = new Promise<void>((resolve) => navigator.locks.request(LIFE, () => new Promise(() => resolve())));
  chrome.runtime.onMessage.addListener((message, _sender, answer) => {
    if (message !== WAKE) return false;
    findings.postMessage(latest);
    held.then(answer);
    return true;
  });
  chrome.alarms.onAlarm.addListener(() => {});
  chrome.runtime.onStartup.addListener(() => {});
}

/** Says what the worker is to be woken for, once it has stopped. Without a port, nothing of ours wakes it. */
export function wakeOnChange(finding: Finding): void {
  const earlier = latest;
  latest = finding;
  findings.postMessage(finding);
  if (earlier && earlier.port === finding.port) return;
  if (!finding.port) return void chrome.alarms.clear(WAKE);
  chrome.alarms.create(WAKE, { periodInMinutes: ALARM_MINUTES });
  if (chrome.offscreen) openOffscreenPage();
}

/** Runs in the offscreen page. */
export async function reviveWorker(): Promise<never> {
  const PAUSE_MS = 200; // so that a worker that cannot start is not tried without end at full speed
  let watch = new AbortController();
  findings.onmessage = ({ data }: MessageEvent<Finding | undefined>) => {
    latest = data;
    watch.abort();
  };
  for (;;) {
    await chrome.runtime.sendMessage(WAKE).catch(() => {});
    await navigator.locks.request(LIFE, () => {});
    watch = new AbortController();
    const superseded = new Promise((resolve) => watch.signal.addEventListener("abort", resolve));
    await delay(PAUSE_MS);
    if (latest) await (latest.port ? awaitChange(latest, watch.signal) : superseded);
    if (latest?.port && !latest.refused && !watch.signal.aborted) announceWaking(latest.port);
  }
}
