// What an element shows or links to.

import { elementOf } from "./ids.js";
import { shadowOf } from "./tree.js";

/** @param {Element} element */
function ownMediaUrl(element) {
  if (element instanceof HTMLImageElement || element instanceof HTMLMediaElement)
    return element.currentSrc || element.src;
  if (element instanceof HTMLCanvasElement) return element.toDataURL();
  if (element instanceof HTMLAnchorElement) return element.href;
  if (element instanceof HTMLEmbedElement) return element.src;
  if (element instanceof HTMLObjectElement) return element.data;
  if (element instanceof SVGSVGElement) {
    return `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(element))}`;
  }
  return getComputedStyle(element).backgroundImage.match(/url\("(.*?)"\)/)?.[1] ?? "";
}

/**
 * The address of an element's media. A blob exists only in the page, so it comes as a data URL.
 * @param {number} id
 * @param {number} limit in bytes
 */
export async function mediaOf(id, limit) {
  const element = elementOf(id);
  const inner = (shadowOf(element) ?? element).querySelector("img,video,audio,canvas,svg");
  try {
    const url = ownMediaUrl(element) || (inner ? ownMediaUrl(inner) : "") || element.closest("a")?.href || "";
    const link = element.closest("a");
    if (!url.startsWith("blob:")) return { url, linksAway: url === link?.href && link?.origin !== location.origin };
    const blob = await (await fetch(url)).blob();
    if (blob.size > limit) return { problem: `it takes ${blob.size} bytes` };
    const reader = new FileReader();
    reader.readAsDataURL(blob);
    await new Promise((resolve) => reader.addEventListener("loadend", resolve));
    return { url: reader.result };
  } catch (error) {
    return { problem: `the page cannot read it, as with a stream or another site's canvas (${error})` };
  }
}
