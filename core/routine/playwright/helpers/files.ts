// Uploads and downloads.

import { writeFile } from "node:fs/promises";
import { type Download, expect, type Locator, type Page, test } from "@playwright/test";
import { click, find } from "./pointer.ts";
import { PATIENCE } from "./step.ts";

/** Gives files to an input, to what opens a file chooser, or to a drop zone. */
export async function upload(target: Locator, files: string[]) {
  const element = await find(target);
  const found = await element.evaluateHandle((e) => {
    const inner = e.querySelectorAll("input[type=file]");
    return (
      [e, e.closest("label")?.control, inner.length === 1 ? inner[0] : null].find((one) =>
        one?.matches("input[type=file]"),
      ) ?? null
    );
  });
  const field = found.asElement();
  if (field) return field.setInputFiles(files);

  // Many pages swallow drops everywhere, so what looks clickable is clicked first, and a real button is never dropped on.
  const { isButton, isClickable } = await element.evaluate((e) => ({
    isButton: Boolean(e.closest("button,a,input,[role=menuitem]")),
    isClickable: e.role === "button" || getComputedStyle(e).cursor === "pointer",
  }));
  if (!isButton && !isClickable) return element.drop({ files });
  const opening = target.page().waitForEvent("filechooser", { timeout: isButton ? PATIENCE : PATIENCE / 4 });
  const [chooser] = await Promise.all([isButton ? opening : opening.catch(() => null), click(target)]);
  await (chooser ? chooser.setFiles(files) : element.drop({ files }));
}

/** Expects a download to arrive whole. Without a path it is saved with the test's results. */
export async function saveDownload(download: Download, path?: string) {
  expect(await download.failure(), "why the download failed").toBeNull();
  await download.saveAs(path ?? test.info().outputPath(download.suggestedFilename()));
}

/** Lets a navigation end as a download. */
export function unlessDownload(error: Error) {
  if (!/Download is starting|ERR_ABORTED/.test(error.message)) throw error;
}

/** Downloads an address, in a tab of its own. Without a path it is saved with the test's results. */
export async function fetchFile(page: Page, address: string, path?: string) {
  const tab = await page.context().newPage();
  const download = tab.waitForEvent("download");
  download.catch(() => {}); // a file that the browser shows is none
  const response = await tab.goto(address, { waitUntil: "commit" }).catch(unlessDownload);
  if (response) {
    expect(response.status(), "the file's HTTP status").toBeLessThan(400);
    const name = new URL(address).pathname.split("/").at(-1) || "download";
    await writeFile(path ?? test.info().outputPath(name), await response.body());
  } else {
    await saveDownload(await download, path);
  }
  await tab.close();
}

/** Is fetchFile for what an image, a video or a link leads to. */
export async function fetchMedia(target: Locator, path?: string) {
  const address = await (await find(target)).evaluate((e) => {
    const media = e.matches("img,video,audio,a[href]") ? e : e.querySelector("img,video,audio");
    return media instanceof HTMLAnchorElement ? media.href : (media as HTMLImageElement | null)?.currentSrc;
  });
  if (!address) throw new Error(`${target} has no file.`);
  await fetchFile(target.page(), address, path);
}
