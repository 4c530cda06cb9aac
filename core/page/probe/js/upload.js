// Gives a page files: those that the browser has read itself, or ones built here from their bytes.

import { elementAt } from "./aim.js";
import { elementEvenIfLoose, idOf } from "./ids.js";
import { painted } from "./timers.js";

/** @type {File[]} */
let staged = [];
/** @type {Blob[]} the next file so far */
let stagedParts = [];

export function unstage() {
  staged = [];
  stagedParts = [];
}

/** @param {string} base64 */
export function stageChunk(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  stagedParts.push(new Blob([bytes]));
}

/**
 * @param {string} name
 * @param {string} type
 * @param {number} lastModified
 */
export function stageFile(name, type, lastModified) {
  staged.push(new File(stagedParts.splice(0), name, { type, lastModified }));
}

/** An input that the page knows nothing of. */
export function scratchInput() {
  const input = /** @type {HTMLInputElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "input"));
  return Object.assign(input, { type: "file", multiple: true });
}

/**
 * Stages an input's files if they can be read and are of these sizes.
 * @param {HTMLInputElement} input
 * @param {number[]} sizes
 */
export async function stageFrom(input, sizes) {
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

/** @param {HTMLInputElement} input */
export function fileInputFacts(input) {
  return { id: idOf(input), multiple: input.multiple, folder: input.webkitdirectory, accept: input.accept };
}

/** @param {number} id */
export function giveStaged(id) {
  const input = /** @type {HTMLInputElement} */ (elementEvenIfLoose(id));
  input.files = stagedTransfer().files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Drags the staged files to a point, and drops them if the page will take them there.
 * @param {{x: number, y: number}} point
 */
export async function dropStaged({ x, y }) {
  const init = {
    dataTransfer: stagedTransfer(),
    clientX: x,
    clientY: y,
    bubbles: true,
    cancelable: true,
    composed: true,
  };
  /** @type {(element: Element | null, type: string) => boolean} whether the page took it */
  const send = (element, type) => element?.dispatchEvent(new DragEvent(type, init)) === false;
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
