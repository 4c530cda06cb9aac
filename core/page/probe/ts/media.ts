// What an element shows or links to.

import { elementOf } from "./ids.ts";
import { shadowOf } from "./tree.ts";

function ownMediaUrl(element: Element) {
  if (element instanceof HTMLImageElement || element instanceof HTMLMediaElement)
    return element.currentSrc || element.src;
  if (element instanceof HTMLCanvasElement) return element.toDataURL();
  if (element instanceof HTMLAnchorElement) return element.href;
  if (element instanceof HTMLEmbedElement || element instanceof HTMLIFrameElement) return element.src;
  if (element instanceof HTMLObjectElement) return element.data;
  if (element instanceof SVGSVGElement) {
    return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(element))}`;
  }
  return getComputedStyle(element).backgroundImage.match(/url\("(.*?)"\)/)?.[1] ?? "";
}

/** The address of an element's media. */
export function mediaOf(id: number) {
  const element = elementOf(id);
  const inner = (shadowOf(element) ?? element).querySelector("img,video,audio,canvas,svg");
  try {
    const url = ownMediaUrl(element) || (inner ? ownMediaUrl(inner) : "") || element.closest("a")?.href || "";
    const link = element.closest("a");
    return { url, linksAway: url === link?.href && link?.origin !== location.origin };
  } catch (error) {
    return { problem: `the page cannot read it, as with another site's canvas (${error})` };
  }
}

/**
 * What is at an address of the frame's own origin, as a data URL. The browser's stored copy goes first.
 * @param limit in bytes
 */
export async function fetchOwn(url: string, limit: number) {
  let size = 0;
  try {
    const response = await fetch(url, { mode: "same-origin", cache: "force-cache" });
    if (!response.ok) return { problem: `HTTP ${response.status}` };
    const counted = new TransformStream({
      transform(chunk, out) {
        size += chunk.length;
        if (size > limit) out.error();
        else out.enqueue(chunk);
      },
    });
    const blob = await new Response(response.body?.pipeThrough(counted), response).blob();
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    await new Promise((resolve) => reader.addEventListener("loadend", resolve));
    return { url: reader.result };
  } catch (error) {
    return { problem: String(error), tooLarge: size > limit };
  }
}
