// The operations and events that core/port/downloads.go lists.

import type { Report } from "./core.ts";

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

async function discard(id: number): Promise<void> {
  await chrome.downloads.cancel(id);
  const [item] = await chrome.downloads.search({ id });
  if (item?.state === "complete") await chrome.downloads.removeFile(id);
}

export const downloadOperations: Record<string, (params: { url: string; key: string }) => Promise<unknown>> = {
  "downloads.start": async ({ url }) => String(await chrome.downloads.download({ url, saveAs: false })),
  "downloads.get": async ({ key }) => (await chrome.downloads.search({ id: Number(key) })).map(describeDownload)[0],
  "downloads.cancel": ({ key }) => chrome.downloads.cancel(Number(key)),
  "downloads.discard": ({ key }) => discard(Number(key)),
};

export function forwardDownloads(report: Report): void {
  chrome.downloads.onCreated.addListener((item) => report("download.created", undefined, describeDownload(item)));
  chrome.downloads.onChanged.addListener(({ id }) => report("download.changed", undefined, { id: String(id) }));
  chrome.webNavigation.onErrorOccurred.addListener(({ tabId, url, error }) => {
    if (error === "net::ERR_ABORTED") report("download.suspected", tabId, { url: url.slice(0, LONGEST_URL) });
  });
}
