// Gives a page files: those that the browser has read itself, or ones built here from their bytes.

import { elementAt } from "./aim.ts";
import { elementEvenIfLoose, idOf } from "./ids.ts";
import { painted } from "./timers.ts";

let staged: File[] = [];
/** The next file so far. */
let stagedParts: Blob[] = [];

export function unstage() {
  staged = [];
  stagedParts = [];
}

export function stageChunk(base64: string) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  stagedParts.push(new Blob([bytes]));
}

export function stageFile(name: string, type: string, lastModified: number) {
  staged.push(new File(stagedParts.splice(0), name, { type, lastModified }));
}

/** An input that the page knows nothing of. */
export function scratchInput() {
  const input = document.createElementNS("http://www.w3.org/1999/xhtml", "input") as HTMLInputElement;
  return Object.assign(input, { type: "file", multiple: true });
}

/** Stages an input's files if they can be read and are of these sizes. */
export async function stageFrom(input: HTMLInputElement, sizes: number[]) {
  const files = [...(input.files ?? [])];
  if (files.map((file) => file.size).join() !== sizes.join()) return false;
  const reads = await Promise.allSettled(files.map((file) => file.slice(0, 1).arrayBuffer()));
  if (reads.some((read) => read.status === "rejected")) return false;
  staged = files;
  return true;
}

function stagedTransfer() {
  const dataTransfer = new DataTransfer();
  for (const file of staged) dataTransfer.items.add(file);
  return dataTransfer;
}

export function fileInputFacts(input: HTMLInputElement) {
  return { id: idOf(input), multiple: input.multiple, folder: input.webkitdirectory, accept: input.accept };
}

export function giveStaged(id: number) {
  const input = elementEvenIfLoose(id) as HTMLInputElement;
  input.files = stagedTransfer().files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Drags the staged files to a point, and drops them if the page will take them there. */
export async function dropStaged({ x, y }: { x: number; y: number }) {
  const init = {
    dataTransfer: stagedTransfer(),
    clientX: x,
    clientY: y,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  /** Whether the page took it. */
  const send = (element: Element | null, type: string): boolean =>
    element?.dispatchEvent(new DragEvent(type, init)) === false;
  const first = elementAt(x, y);
  send(first, "dragenter");
  send(first, "dragover");
  // Many pages answer by laying the real drop zone over themselves.
  await painted();
  const under = elementAt(x, y);
  if (under !== first) {
    send(under, "dragenter");
    send(first, "dragleave");
  }
  if (send(under, "dragover")) {
    send(under, "drop");
    return true;
  }
  // An editor is a drop zone without saying so.
  if (under instanceof HTMLElement && under.isContentEditable && send(under, "drop")) return true;
  send(under, "dragleave");
  return false;
}
