// The offscreen page, for the clipboard. It never has the focus that navigator.clipboard asks for, so it uses execCommand.

import type { ClipboardAnswer, ClipboardRequest, Content } from "./clipboard.ts";
import { toDataUrl } from "./promises.ts";
import { reviveWorker } from "./revival.ts";

function run(page: Document | null, command: "copy" | "paste", handle?: (data: DataTransfer) => void): void {
  const listener = (event: ClipboardEvent) => {
    if (!handle || !event.clipboardData) return;
    event.preventDefault(); // what is pasted never becomes part of this page
    handle(event.clipboardData);
  };
  page?.addEventListener(command, listener, { once: true });
  if (!page?.execCommand(command)) throw new Error(`the browser would not ${command}`);
}

/** A copy is only on its way to the browser, and is lost if this page closes first. A paste waits behind it. */
function copy(page: Document | null, format: string, fill?: (data: DataTransfer) => void): void {
  let formats: readonly string[] = [];
  run(page, "copy", fill);
  run(page, "paste", (data) => {
    formats = data.types;
  });
  if (format && !formats.includes(format)) throw new Error("it does not hold what was copied");
}

async function read(): Promise<Content> {
  const content: Content = {};
  let picture: File | undefined;
  run(document, "paste", (data) => {
    content.text = data.getData("text/plain");
    content.html = data.getData("text/html");
    picture = [...data.files].find((file) => file.type === "image/png");
  });
  return { ...content, png: picture && (await toDataUrl([picture], picture.type)).split(",")[1] };
}

/** A file added to a copy event gives only its name, but copying in a document that is a picture gives the picture. */
async function writePicture(png: string): Promise<void> {
  const url = `data:image/png;base64,${png}`;
  const frame = document.createElement("iframe");
  frame.src = URL.createObjectURL(await (await fetch(url)).blob());
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.body.append(frame);
  });
  const picture = frame.contentDocument?.images[0];
  if (!picture) throw new Error("the browser would not show the picture");
  // Its markup is copied too, and editors that paste that could not load our blob.
  await new Promise((resolve, reject) => {
    picture.onload = resolve;
    picture.onerror = () => reject(new Error("the picture is damaged"));
    picture.alt = "";
    picture.src = url;
  });
  copy(frame.contentDocument, "Files");
}

async function write({ text, html, png }: Content): Promise<undefined> {
  if (png) await writePicture(png);
  else {
    copy(document, html ? "text/html" : text ? "text/plain" : "", (data) => {
      data.setData("text/plain", text ?? "");
      if (html) data.setData("text/html", html);
    });
  }
}

chrome.runtime.onMessage.addListener(
  ({ clipboard, content = {} }: ClipboardRequest, { origin, tab }, answer: (answer: ClipboardAnswer) => void) => {
    // A content script can send messages too, from within a page's process.
    if (!clipboard || tab || (origin && origin !== location.origin)) return false;
    (clipboard === "read" ? read() : write(content)).then(
      (content) => answer({ content }),
      (error: Error) => answer({ error: error.message }),
    );
    return true;
  },
);

reviveWorker();
