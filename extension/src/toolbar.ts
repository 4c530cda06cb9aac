// The toolbar button: its icon, badge and tooltip, and what a click on it opens.

import type { Tally } from "./core.gen.ts";
import type { Link } from "./messages.ts";
import { text } from "./text.ts";

const AMBER = "#fbbc04";
const GREEN = "#188038";
const GREY = "#5f6368";
const RED = "#d93025";

let link: Link["state"] = "waiting";
let tally: Tally = { waiting: 0, working: 0, paused: 0 };
let drawn = "";

/** The most pressing thing wins. */
function appearance(): [badge: string, color: string, tip: string] {
  if (tally.recording && !tally.waiting) return ["REC", RED, text("tipRecording")];
  if (tally.waiting) return [String(tally.waiting), AMBER, text("tipWaiting", tally.waiting)];
  if (link !== "connected" && link !== "waiting") return ["!", RED, text(`link_${link}`)];
  if (link === "connected" && tally.working) return [String(tally.working), GREEN, text("tipWorking", tally.working)];
  if (tally.paused) return ["II", GREY, text("tipPaused", tally.paused)];
  return ["", GREY, text(`link_${link}`)];
}

function draw(): void {
  const [badge, color, tip] = appearance();
  if (drawn === tip) return;
  drawn = tip;
  chrome.action.setBadgeBackgroundColor({ color });
  chrome.action.setBadgeText({ text: badge });
  chrome.action.setTitle({ title: `pi-browser\n${tip}` });
}

export function showLink({ state }: Link): void {
  link = state;
  const icon = link === "connected" ? "on" : "off";
  chrome.action.setIcon({ path: Object.fromEntries([16, 24, 32].map((size) => [size, `icons/${icon}-${size}.png`])) });
  draw();
}

export function showTally(latest: Tally): void {
  tally = latest;
  draw();
}

/** Shows the panel in a small window, which unlike a popup stays while the user works in a tab. */
async function openPanelWindow(): Promise<void> {
  const url = chrome.runtime.getURL("panel.html");
  const [open] = await chrome.runtime.getContexts({ contextTypes: ["TAB"], documentUrls: [url] });
  if (!open) return void (await chrome.windows.create({ url, type: "popup", width: 400, height: 720 }));
  await chrome.tabs.update(open.tabId, { active: true });
  await chrome.windows.update(open.windowId, { focused: true });
}

/** Must run while the worker starts. Only a browser that has no side panel to open reports the click. */
export function answerClicks(): void {
  chrome.sidePanel?.setPanelBehavior({ openPanelOnActionClick: true });
  chrome.action.onClicked.addListener(openPanelWindow);
}
