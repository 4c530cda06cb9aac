// The peer's side of the link that relay/link defines.

import { bodyOf, decodeFrame, encodeFrame, type Frame, toBody } from "./frame.ts";
import type { Greeting, Pairing } from "./wire.gen.ts";

const PROTOCOL = 1;
const HANDSHAKE_TIMEOUT_MS = 10_000;

/** What the browser's WebSocket and that of the ws package have in common. */
export interface Socket {
  binaryType: string;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export interface Peer {
  role: "client" | "browser";
  version: string;
  /** Called once both sides have proved themselves, before any frame. */
  onOpen(send: (frame: Uint8Array) => void): void;
  onFrame(frame: Uint8Array): void;
}

export const linkUrl = (pairing: Pairing): string => `ws://127.0.0.1:${pairing.port}/link`;

const hex = (bytes: Uint8Array): string => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

async function proof(pairing: Pairing, side: string, peerNonce: string, relayNonce: string): Promise<string> {
  const bytes = (text: string) => new TextEncoder().encode(text);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(pairing.secret), algorithm, false, ["sign"]);
  const message = ["pi-browser", side, pairing.port, peerNonce, relayNonce].join("\n");
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(message))));
}

/**
 * Runs a link over a socket that is connecting. Resolves when an open link has
 * ended, and rejects if it never opened. The peer sees nothing of a relay that does not know the secret.
 */
export function runLink(socket: Socket, pairing: Pairing, peer: Peer): Promise<void> {
  return new Promise((resolve, reject) => {
    const nonce = hex(crypto.getRandomValues(new Uint8Array(16)));
    const send = (frame: Uint8Array) => socket.send(frame as Uint8Array<ArrayBuffer>);
    const greet = (kind: string, greeting: Greeting) => send(encodeFrame({ kind, body: toBody(greeting) }));
    let stage: "challenge" | "checking" | "welcome" | "open" | "failed" = "challenge";
    const fail = (reason: string) => {
      stage = "failed";
      clearTimeout(timer);
      reject(new Error(`cannot link to the relay on port ${pairing.port}: ${reason}`));
      socket.close();
    };
    const timer = setTimeout(() => fail("it did not answer"), HANDSHAKE_TIMEOUT_MS);

    async function shake(bytes: Uint8Array): Promise<void> {
      const frame: Frame = decodeFrame(bytes);
      if (frame.kind !== stage || (stage !== "challenge" && stage !== "welcome")) {
        throw new Error("it broke the handshake");
      }
      if (stage === "welcome") {
        stage = "open";
        clearTimeout(timer);
        return peer.onOpen(send);
      }
      stage = "checking";
      const challenge = bodyOf<Greeting>(frame);
      const relayNonce = String(challenge.nonce);
      if (challenge.proof !== (await proof(pairing, "relay", nonce, relayNonce))) {
        throw new Error("the program there is not this home's relay");
      }
      const ours = await proof(pairing, "peer", nonce, relayNonce);
      if (stage !== "checking") return;
      stage = "welcome";
      greet("proof", {
        proof: ours,
        role: peer.role,
        version: peer.version,
        protocol: PROTOCOL,
        remote: pairing.remote,
      });
    }

    socket.binaryType = "arraybuffer";
    socket.addEventListener("open", () => greet("hello", { nonce }));
    socket.addEventListener("error", () => {}); // a close follows
    socket.addEventListener("close", () => (stage === "open" ? resolve() : fail("the connection closed")));
    socket.addEventListener("message", ({ data }) => {
      const bytes = data instanceof ArrayBuffer ? new Uint8Array(data) : new Uint8Array();
      if (stage === "open") peer.onFrame(bytes);
      else shake(bytes).catch((error: Error) => fail(error.message));
    });
  });
}
