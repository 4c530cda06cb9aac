// Carries the calls of our own pages to the core, and its answers back.

import { bodyOf, type Frame, toBody } from "../../relay/ts/frame.ts";
import type { Answer } from "./core.ts";
import { type Call, failure, type Link, OWN_SESSION, type Reply, type ToPage, type ToWorker } from "./messages.ts";
import { PageFiles } from "./pagefiles.ts";
import { pair, unpair } from "./pairing.ts";
import { toDataUrl } from "./promises.ts";
import { stayAwake } from "./stayawake.ts";

type Port = chrome.runtime.Port;
/** A page, or what takes the reply to a call of the worker's own. */
type Caller = Port | ((reply: Reply) => void);

const PAGES = ["/panel.html", "/options.html"];

const ports = new Set<Port>();
let link: Link | undefined;

function tell(port: Caller, message: ToPage): void {
  if (typeof port === "function" && "reply" in message) port(message.reply);
  if (typeof port !== "function" && ports.has(port)) port.postMessage(message);
}

export function tellPages(message: ToPage): void {
  if ("link" in message) link = message.link;
  for (const port of ports) tell(port, message);
}

/** A content script has our id too, but the origin of its page. The browser fills in all of these. */
function isOurPage({ origin, url, frameId }: chrome.runtime.MessageSender = {}): boolean {
  return origin === location.origin && !frameId && PAGES.includes(URL.parse(url ?? "")?.pathname ?? "");
}

/** The worker holds the link, so these two are its own. The secret never reaches the core. */
const pairingMethods = new Map<string, (args: { code: string }) => Promise<void>>([
  ["link.pair", ({ code }) => pair(code)],
  ["link.unpair", unpair],
]);

interface Host {
  send(frame: Frame): void;
  pairingChanged(): void;
}

export class PageCalls {
  #host: Host;
  #open = new Map<number, { port: Caller; call: Call; files: PageFiles }>();
  // The relay counts from the clock, in microseconds, so its ids never meet these.
  #lastId = 0;

  /** Must run while the worker starts, or a page would not wake it. */
  constructor(host: Host) {
    this.#host = host;
    chrome.runtime.onConnect.addListener((port) => (isOurPage(port.sender) ? this.#serve(port) : port.disconnect()));
  }

  #serve(port: Port): void {
    ports.add(port);
    stayAwake("a page is open", true);
    if (link) tell(port, { link });
    port.onMessage.addListener((message: ToWorker) =>
      "cancel" in message ? this.#cancel(port, message.cancel) : this.#start(port, message),
    );
    port.onDisconnect.addListener(() => {
      ports.delete(port);
      stayAwake("a page is open", ports.size > 0);
      this.#cancel(port);
    });
  }

  /** Makes a call for what the user has chosen in the browser's own menus or keys. */
  callAsUser(method: string, args: object): Promise<Reply> {
    return new Promise((resolve) => this.#start(resolve, { id: 0, method, args }));
  }

  #start(port: Caller, call: Call): void {
    const changePairing = pairingMethods.get(call.method);
    if (changePairing) {
      changePairing(call.args as { code: string })
        .then(() => this.#host.pairingChanged())
        .then(
          () => tell(port, { id: call.id, reply: { ok: true, text: "" } }),
          (error: Error) => tell(port, { id: call.id, reply: failure("INVALID_ARGUMENT", error.message) }),
        );
      return;
    }
    const id = ++this.#lastId;
    this.#open.set(id, { port, call, files: new PageFiles(call.files) });
    // Like the command line, the pages have no process whose end would end their session.
    const envelope = { session: call.session ?? OWN_SESSION, client: "cli" };
    this.#host.send({ kind: "call", id, method: call.method, body: toBody(call.args ?? {}), ...envelope });
  }

  /** Cancels one call of a page, or all of them. */
  #cancel(port: Port, only?: number): void {
    for (const [id, open] of this.#open) {
      if (open.port === port && (only ?? open.call.id) === open.call.id) this.#host.send({ kind: "cancel", id });
    }
  }

  /** Takes a frame from the core if it is about a page's call. */
  take(frame: Frame, answer: Answer): boolean {
    const id = (frame.kind === "file" ? frame.call : frame.id) ?? 0;
    const open = this.#open.get(id);
    if (!open) return false;
    if (frame.kind === "file") answer(frame, open.files.serve(frame));
    else if (frame.kind === "progress") tell(open.port, { id: open.call.id, progress: bodyOf(frame) });
    else this.#finish(id, frame.kind === "reply" ? bodyOf(frame) : failure("INTERNAL", frame.error ?? ""), frame.blob);
    return true;
  }

  async #finish(id: number, reply: Reply, image?: Uint8Array): Promise<void> {
    const open = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    try {
      const beside = {
        written: await open.files.written(),
        image: image && (await toDataUrl([image], reply.imageType ?? "")),
      };
      tell(open.port, { id: open.call.id, reply: { ...reply, ...beside } });
    } catch (error) {
      const why = `The call ran, but its reply cannot be shown here: ${(error as Error).message}`;
      tell(open.port, { id: open.call.id, reply: failure("TOO_LARGE", why) });
    }
  }

  /** Answers the calls of a core that has died. */
  abandon(): void {
    const reply = failure("OUTCOME_UNKNOWN", "The core stopped during the call, which may have taken effect.");
    for (const id of this.#open.keys()) this.#finish(id, reply);
  }
}
