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

interface Params {
  url: string;
  key: string;
  start: number;
  length: number;
}

/** Takes an absolute path of any system: /a/b, C:\a\b or \\server\a. */
function fileUrl(path: string): string {
  const names = path.split(path.startsWith("/") ? "/" : "\\");
  return `file:${names.map((name) => encodeURIComponent(name).replaceAll("%3A", ":")).join("/")}`;
}

async function read({ key, start, length }: Params): Promise<Uint8Array> {
  if (!(await chrome.extension.isAllowedFileSchemeAccess())) {
    throw new Error(
      'the user must turn on "Allow access to file URLs" in the details of the pi-browser extension. Then download it again',
    );
  }
  const [item] = await chrome.downloads.search({ id: Number(key), state: "complete" });
  if (!item) throw new Error("it was removed from the browser's list");
  // On Windows, the browser would follow a shortcut to another file.
  const init: RequestInit = { headers: { Range: `bytes=${start}-${start + length - 1}` }, redirect: "error" };
  return fetch(fileUrl(item.filename), init)
    .then((response) => response.bytes())
    .catch(() => Promise.reject(new Error("its file has been moved, changed or deleted")));
}

export const downloadOperations: Record<string, (params: Params) => Promise<unknown>> = {
  "downloads.start": async ({ url }) => String(await chrome.downloads.download({ url, saveAs: false })),
  "downloads.get": async ({ key }) => (await chrome.downloads.search({ id: Number(key) })).map(describeDownload)[0],
  "downloads.cancel": ({ key }) => chrome.downloads.cancel(Number(key)),
  "downloads.read": read,
  "downloads.discard": ({ key }) => discard(Number(key)),
};

export function forwardDownloads(report: Report): void {
  chrome.downloads.onCreated.addListener((item) => report("download.created", undefined, describeDownload(item)));
  chrome.downloads.onChanged.addListener(({ id }) => report("download.changed", undefined, { id: String(id) }));
  chrome.webNavigation.onErrorOccurred.addListener(({ tabId, url, error }) => {
    if (error === "net::ERR_ABORTED") report("download.suspected", tabId, { url: url.slice(0, LONGEST_URL) });
  });
}
