// Tells the core of presses, keys and navigations in a tab, so that it can tell when the user has begun to work there.

import type { Report } from "./core.ts";
import { inFrames } from "./tabs.ts";

/** As core/port has it. The time is in Unix milliseconds. */
interface Input {
  kind: "press" | "key" | "any" | "recent";
  at: number;
}

declare global {
  /** The frame's latest inputs, and what ends the listening. It lives in this extension's isolated world. */
  var inputWatch: { latest: Input[]; stop: AbortController } | undefined;
}

/** Runs in the page by itself. Returns the latest inputs, in case their messages were lost or are still on their way. */
function listen(): Input[] {
  const KEPT = 20;
  const earlier = globalThis.inputWatch;
  earlier?.stop.abort();
  // Input from just before the listeners came shows only in this.
  const missed: Input[] = navigator.userActivation.isActive ? [{ kind: "recent", at: Date.now() }] : [];
  const { latest, stop } = { latest: earlier?.latest ?? missed, stop: new AbortController() };
  globalThis.inputWatch = { latest, stop };

  const isPassive = (event: Event): boolean => {
    if (event instanceof PointerEvent) return event.target === document.documentElement && onScrollbar(event);
    if (!(event instanceof KeyboardEvent)) return false;
    // Shortcuts are the browser's or the desktop's, and one that edits is followed by beforeinput.
    if (event.ctrlKey || event.metaKey || event.altKey) return true;
    if (/^(Shift|CapsLock|Escape|Page(Up|Down)|F\d+)$/.test(event.key)) return true;
    return event.target === document.body && /^( |Arrow\w+|Home|End)$/.test(event.key);
  };
  const onScrollbar = ({ clientX, clientY }: PointerEvent): boolean =>
    clientX >= document.documentElement.clientWidth || clientY >= document.documentElement.clientHeight;

  const kinds = { pointerdown: "press", keydown: "key", beforeinput: "any", drop: "any" } as const;
  for (const [type, kind] of Object.entries(kinds)) {
    const note = (event: Event) => {
      if (!event.isTrusted || isPassive(event)) return;
      const input = { kind, at: Math.round(Date.now() - (performance.now() - event.timeStamp)) };
      if (latest.push(input) > KEPT) latest.shift();
      // The id is gone once the extension has been reloaded.
      if (chrome.runtime?.id) chrome.runtime.sendMessage({ input }).catch(() => {});
    };
    addEventListener(type, note, { capture: true, passive: true, signal: stop.signal });
  }
  return latest;
}

function stopListening(): void {
  globalThis.inputWatch?.stop.abort();
  globalThis.inputWatch = undefined;
}

export const inputOperations: Record<string, (params: { tabId: number; frameId?: number }) => Promise<unknown>> = {
  "input.watch": async ({ tabId, frameId }) =>
    (await inFrames(tabId, listen, frameId)).flatMap((frame) => frame.result ?? []),
  "input.unwatch": async ({ tabId }) => void (await inFrames(tabId, stopListening)),
};

/** Must run while the worker starts, or these events would not wake it. */
export function forwardUserInput(report: Report): void {
  chrome.runtime.onMessage.addListener((message: { input?: Input }, { tab }) => {
    if (message.input && tab?.id) report("tab.input", tab.id, { input: message.input });
  });
  const { onCommitted, onDOMContentLoaded, onReferenceFragmentUpdated, onHistoryStateUpdated } = chrome.webNavigation;
  onCommitted.addListener(({ tabId, frameId, transitionType, transitionQualifiers }) =>
    report("tab.navigated", tabId, { frameId, transition: [transitionType, ...transitionQualifiers] }),
  );
  // A script that writes a frame's document anew takes the listeners away.
  onDOMContentLoaded.addListener(({ tabId, frameId }) => frameId && report("tab.navigated", tabId, { frameId }));
  // Within a document the type is still that of its loading.
  for (const event of [onReferenceFragmentUpdated, onHistoryStateUpdated]) {
    event.addListener(({ tabId, frameId, transitionQualifiers: transition }) => {
      if (!frameId && transition.length > 0) report("tab.navigated", tabId, { transition });
    });
  }
}
