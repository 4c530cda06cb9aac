// What the frame of a PDF can find out. It has the PDF's origin, and holds the browser's viewer in a closed shadow root.

import { shadowOf } from "./tree.ts";

/**
 * The text of the whole PDF, which the viewer gives only as a selection. Null if it has not answered in time.
 * @param patience in milliseconds
 */
export function viewerText(patience: number): Promise<string | null> {
  const viewer = shadowOf(document.body)?.querySelector("iframe")?.contentWindow;
  if (!viewer) return Promise.resolve(null);
  const ask = () => {
    for (const type of ["selectAll", "getSelectedText"]) viewer.postMessage({ type }, "*");
  };
  return new Promise((resolve) => {
    const asking = setInterval(ask, 500); // a viewer that is still starting hears nothing
    const finish = (text: string | null) => {
      clearInterval(asking);
      removeEventListener("message", hear, true);
      resolve(text);
    };
    const hear = ({ isTrusted, origin, data }: MessageEvent) => {
      if (!isTrusted || !origin.startsWith("chrome-extension:") || data?.type !== "getSelectedTextReply") return;
      finish(data.selectedText.toWellFormed());
    };
    addEventListener("message", hear, true);
    setTimeout(finish, patience, null);
    ask();
  });
}
