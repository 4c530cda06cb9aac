// The offscreen page, for the clipboard and for videos. It never has the focus that navigator.clipboard asks for, so it uses execCommand.

import type * as Encoder from "../../core/render/video/encoder.ts";
import type { ClipboardAnswer, ClipboardRequest, Content } from "./clipboard.ts";
import { delay, toDataUrl } from "./promises.ts";
import { reviveWorker } from "./revival.ts";
import type { VideoAnswer, VideoRequest } from "./video.ts";

declare global {
  /** What video-encoder.js defines. */
  var encoder: typeof Encoder | undefined;
}

const COPY_TRIES = 10;
const COPY_RETRY_MS = 100;

function run(page: Document | null, command: "copy" | "paste", handle?: (data: DataTransfer) => void): void {
  const listener = (event: ClipboardEvent) => {
    if (!handle || !event.clipboardData) return;
    event.preventDefault(); // what is pasted never becomes part of this page
    handle(event.clipboardData);
  };
  page?.addEventListener(command, listener, { once: true });
  if (!page?.execCommand(command)) throw new Error(`the browser would not ${command}`);
}

/**
 * A copy is only on its way to the browser, and is lost if this page closes first. A paste waits behind it.
 * Now and then one does not take, and no event says when it would.
 */
async function copy(page: Document | null, format: string, fill?: (data: DataTransfer) => void): Promise<void> {
  for (let tries = 0; tries < COPY_TRIES; tries++) {
    let formats: readonly string[] = [];
    run(page, "copy", fill);
    run(page, "paste", (data) => {
      formats = data.types;
    });
    if (!format || formats.includes(format)) return;
    await delay(COPY_RETRY_MS);
  }
  throw new Error("it does not hold what was copied");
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
  await copy(frame.contentDocument, "Files");
}

async function write({ text, html, png }: Content): Promise<undefined> {
  if (png) await writePicture(png);
  else {
    await copy(document, html ? "text/html" : text ? "text/plain" : "", (data) => {
      data.setData("text/plain", text ?? "");
      if (html) data.setData("text/html", html);
    });
  }
}

async function encode({ video, params }: VideoRequest): Promise<unknown> {
  if (!globalThis.encoder) {
    await new Promise((onload, onerror) => {
      document.head.append(
        Object.assign(document.createElement("script"), { src: "video-encoder.js", onload, onerror }),
      );
    });
  }
  return globalThis.encoder?.[video](params);
}

/** A content script can send messages too, from within a page's process. */
const isOurs = ({ origin, tab }: chrome.runtime.MessageSender): boolean =>
  !tab && (!origin || origin === location.origin);

chrome.runtime.onMessage.addListener(
  ({ clipboard, content = {} }: ClipboardRequest, sender, answer: (answer: ClipboardAnswer) => void) => {
    if (!clipboard || !isOurs(sender)) return false;
    const finish = (outcome: ClipboardAnswer) => {
      document.body.replaceChildren();
      answer({ ...outcome, needed: globalThis.encoder?.isBusy() });
    };
    (clipboard === "read" ? read() : write(content)).then(
      (content) => finish({ content }),
      (error: Error) => finish({ error: error.message }),
    );
    return true;
  },
);

chrome.runtime.onMessage.addListener((request: VideoRequest, sender, answer: (answer: VideoAnswer) => void) => {
  if (!request.video || !isOurs(sender)) return false;
  encode(request).then(
    (result) => answer({ result }),
    (error: Error) => answer({ error: error.message ?? "the encoder did not load" }),
  );
  return true;
});

reviveWorker();
