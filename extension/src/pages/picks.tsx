// The button that starts the picker, and the picks that no agent has taken yet.

import { text } from "../text.ts";
import { act, call, problem } from "./calls.ts";
import { Icon } from "./parts.tsx";

/** The panel may be a window of its own, so the tab is that of the latest window with tabs. */
export async function tabInFront(): Promise<number | undefined> {
  const { id: windowId } = await chrome.windows.getLastFocused({ windowTypes: ["normal"] });
  const [tab] = await chrome.tabs.query({ active: true, windowId });
  return tab?.id;
}

async function pickInFront(): Promise<void> {
  const { ok } = await call("pick.start", { tabId: await tabInFront() });
  problem.set(ok ? "" : text("pickFailed"));
}

export function Picks({ waiting }: { waiting: number }) {
  return (
    <div class="card">
      <div class="row">
        <button type="button" class="tonal grows" onClick={pickInFront}>
          <Icon name="point" />
          {text("pick")}
        </button>
      </div>
      {waiting > 0 && (
        <div class="row">
          <p class="grows note" role="status">
            {text("picksWaiting", waiting)}
          </p>
          <button type="button" class="quiet" onClick={() => act("pick.discard")}>
            {text("discard")}
          </button>
        </div>
      )}
    </div>
  );
}
