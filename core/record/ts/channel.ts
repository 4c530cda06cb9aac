// Sends messages to the core, as ../message.go has them. One leaves at once, and so outlives a page that navigates.

import { read, token } from "./probe.ts";

// A new document keeps this many until the core has reached it.
const MAX_WAITING = 100;

export interface Message {
  kind: string;
  [fact: string]: unknown;
}

const waiting: Message[] = [];
let frame = "";
let count = 0;

/** The core puts this function into our world, where the page cannot reach it. */
const binding = () => (globalThis as { tellRecorder?(message: string): void }).tellRecorder;

export function send(message: Message) {
  const numbered = { ...message, number: message.kind === "alive" ? count : ++count };
  if (frame) deliver(numbered);
  else if (waiting.length < MAX_WAITING) waiting.push(numbered);
}

const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);

function deliver(message: Message) {
  binding()?.(JSON.stringify({ ...message, frame, token }, wellFormed));
}

export function connect(frameId: string) {
  frame = frameId;
  for (const message of waiting.splice(0)) deliver(message);
}

export function disconnect() {
  frame = "";
  waiting.length = 0;
}

/** The page as it is now. In a listener on the window, that is before the page's own have run. */
export const readPage = () => read({ near: true });
