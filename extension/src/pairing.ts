// Which relay this browser belongs to: the one whose code the user pasted, or else the one whose setup wrote this folder.

import { linkUrl, runLink } from "../../relay/ts/link.ts";
import type { Pairing } from "../../relay/ts/wire.gen.ts";
import { text } from "./text.ts";

const KEY = "pairing";
const VERSION = 1;
const PING_TIMEOUT_MS = 2000;

/** As docs/formats.md describes it. The data is null once the user has unpaired. */
interface Stored {
  version: number;
  data: Pairing | null;
}

const store = (data: Pairing | null): Promise<void> =>
  chrome.storage.local.set({ [KEY]: { version: VERSION, data } satisfies Stored });

let lastRead: Pairing | undefined;

/** A store build has none. It is read afresh, since setup may move the port, but a read that fails unpairs nothing. */
async function folderPairing(): Promise<Pairing | undefined> {
  lastRead = await fetch(chrome.runtime.getURL("pairing.json"))
    .then((response) => response.json())
    .catch(() => lastRead);
  return lastRead;
}

export async function currentPairing(): Promise<Pairing | undefined> {
  const stored = (await chrome.storage.local.get(KEY))[KEY] as Stored | undefined;
  if (!stored) return folderPairing();
  // A newer release's is left as it is, and may well say not to use the folder's.
  return (stored.version === VERSION && stored.data) || undefined;
}

/** A WebSocket that fails is logged as an error of the extension, and makes Chrome delay the next. So this comes first. */
export const isListening = ({ port }: Pairing): Promise<boolean> =>
  fetch(`http://127.0.0.1:${port}/ping`, {
    credentials: "omit",
    redirect: "error",
    signal: AbortSignal.timeout(PING_TIMEOUT_MS),
  }).then(
    ({ status }) => status === 204,
    () => false,
  );

/** Reads what `pi-browser pair` prints. A terminal may have wrapped it, and more than the code may have been copied. */
function parseCode(code: string): Pairing {
  const [, remote, port, secret] = /pibrowser_(remote_)?(\d{4,5})_(\w{32,}?)_end/.exec(code.replace(/\s/g, "")) ?? [];
  if (!secret || Number(port) > 65535) throw new Error(text("pairMalformed"));
  return { port: Number(port), secret, ...(remote && { remote: true }) };
}

async function checkPairing(pairing: Pairing): Promise<void> {
  if (!(await isListening(pairing))) {
    throw new Error(text(pairing.remote ? "pairNoForward" : "pairNoRelay", pairing.port));
  }
  const socket = new WebSocket(linkUrl(pairing));
  const version = chrome.runtime.getManifest().version;
  await runLink(socket, pairing, { role: "client", version, onOpen: () => socket.close(), onFrame() {} }).catch(() => {
    throw new Error(text("pairRefused", pairing.port));
  });
}

/** Keeps the present pairing unless the code works. */
export async function pair(code: string): Promise<void> {
  const pairing = parseCode(code);
  await checkPairing(pairing);
  const folder = await folderPairing();
  const same = folder?.secret === pairing.secret && folder.port === pairing.port && folder.remote === pairing.remote;
  if (same) await chrome.storage.local.remove(KEY);
  else await store(pairing);
}

export const unpair = (): Promise<void> => store(null);
