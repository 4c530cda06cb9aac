// The operations and events that core/port/downloads.go lists.

import { type Frame, toBody } from "../../relay/ts/frame.ts";

const HARMLESS = ["safe", "accepted", "allowlistedByPolicy", "deepScannedSafe"];
// A data URL holds the whole file, and its start is enough to tell it by.
const LONGEST_URL = 2000;

function describeDownload(item: chrome.downloads.DownloadItem) {
  return {
    id: String(item.id),
    url: item.url.slice(0, LONGEST_URL),
    finalUrl: item.finalUrl.slice(0, LONGEST_URL),
    state: item.state,
    error: item.error,
    name: item.filename.split(/[/\\]/).at(-1),
    path: item.filename,
    type: item.mime,
    received: item.bytesReceived,
    total: item.totalBytes,
    started: Date.parse(item.startTime),
    ended: item.endTime ? Date.parse(item.endTime) : 0,
    held: !HARMLESS.includes(item.danger),
  };
}

export const downloadOperations: Record<string, (params: { url: string; key: string }) => Promise<unknown>> = {
  "downloads.start": async ({ url }) => String(await chrome.downloads.download({ url, saveAs: false })),
  "downloads.get": async ({ key }) => (await chrome.downloads.search({ id: Number(key) })).map(describeDownload)[0],
  "downloads.cancel": ({ key }) => chrome.downloads.cancel(Number(key)),
};

/** Must run while the worker starts, or these events would not wake it. */
export function forwardDownloads(send: (frame: Frame) => void): void {
  const event = (method: string, detail: object, tab?: number) =>
    send({ kind: "event", method, tab, body: toBody(detail) });

  chrome.downloads?.onCreated.addListener((item) => event("download.created", describeDownload(item)));
  chrome.downloads?.onChanged.addListener(({ id }) => event("download.changed", { id: String(id) }));
  chrome.webNavigation.onErrorOccurred.addListener(({ tabId, url, error }) => {
    if (error === "net::ERR_ABORTED") event("download.suspected", { url: url.slice(0, LONGEST_URL) }, tabId);
  });
}
