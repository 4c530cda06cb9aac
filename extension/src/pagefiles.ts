// The file work of a page's call. Only the relay can reach the disk, so here a file is read from
// what the user attached, and one that is written is offered to them for saving.

import { bodyOf, type Frame } from "../../relay/ts/frame.ts";
import type { FileRequest } from "../../relay/ts/wire.gen.ts";
import type { Attachment, Reply } from "./messages.ts";
import { toDataUrl } from "./promises.ts";

const CHUNK = 1 << 20;
// A message to a page may take 64 MB, and these bytes travel in base64.
const MAX_WRITTEN = 32 << 20;

export class PageFiles {
  #attached: Attachment[];
  #written = new Map<string, Uint8Array[]>();
  #size = 0;

  constructor(attached: Attachment[] = []) {
    this.#attached = attached;
  }

  async serve(frame: Frame): Promise<object> {
    const { method, blob } = frame;
    const request = bodyOf<FileRequest>(frame);
    const { path = "", offset = 0, download } = request;
    if (/[/\\]/.test(path) || (download && path)) {
      throw new Error("the side panel cannot reach your disk. Attach a file and give its name, or leave out the path");
    }
    if (download) return { path: download.path, size: download.size }; // it stays where the browser put it
    if (method === "write") return this.#write(request, blob ?? new Uint8Array());
    const file = this.#attached.find(({ name }) => name === path);
    if (method === "stat") return { ...file, url: undefined, path, exists: !!file };
    if (!file) throw new Error(`${path} is not attached`);
    const content = await (await fetch(file.url)).blob();
    return new Uint8Array(await content.slice(offset, offset + CHUNK).arrayBuffer());
  }

  #write({ path, name = "file", append }: FileRequest, chunk: Uint8Array): object {
    let key = path || name;
    for (let n = 2; !path && this.#written.has(key); n++) key = `${n}-${name}`;
    this.#size += chunk.length;
    if (this.#size > MAX_WRITTEN) {
      this.#written.delete(key);
      throw new Error(`the side panel takes at most ${MAX_WRITTEN >> 20} MB from one call. Use the command line`);
    }
    this.#written.set(key, [...((append && this.#written.get(key)) || []), chunk]);
    return { path: key };
  }

  /** With this type the browser only ever saves one, and never shows it as a page of ours. */
  written(): Promise<Reply["written"]> {
    return Promise.all(
      [...this.#written].map(async ([name, parts]) => ({
        name,
        url: await toDataUrl(parts, "application/octet-stream"),
      })),
    );
  }
}
