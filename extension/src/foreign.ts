// Chrome keeps the debugger out of a tab that holds another extension's frame, as password managers add to forms.
// Only a content script can reach such frames, in closed shadow roots. Their owners undo changes to the element,
// so it is left as it is: the frame is sent to a blank page, and hidden by style sheets.

declare global {
  /** The emptied frames, with the window that each had, and when to try again. It lives in this extension's isolated world. */
  var emptiedFrames: Map<HTMLIFrameElement, { view: Window; tries: number; again: number }> | undefined;
  /** Aborts when they are loaded again. */
  var framesEmptied: AbortController | undefined;
}

const FOREIGN = `iframe[src^="chrome-extension://"]:not([src^="${chrome.runtime.getURL("")}"])`;

/** A user's style sheet outranks even an important inline style, but does not reach into shadow roots. */
const hiding = (target: chrome.scripting.InjectionTarget): chrome.scripting.CSSInjection => ({
  target,
  origin: "USER",
  css: `${FOREIGN} { display: none !important }`,
});

export async function hideForeignFrames(tabId: number): Promise<void> {
  const target = { tabId, allFrames: true };
  const results = await chrome.scripting.executeScript({
    target,
    func: emptyFrames,
    args: [FOREIGN],
    injectImmediately: true,
  });
  // Once for each document, since the browser would keep every copy.
  const frameIds = results.filter(({ result }) => result).map(({ frameId }) => frameId);
  if (frameIds.length) await chrome.scripting.insertCSS(hiding({ tabId, frameIds }));
}

export async function showForeignFrames(tabId: number): Promise<void> {
  const target = { tabId, allFrames: true };
  await Promise.all([
    chrome.scripting.removeCSS(hiding(target)),
    chrome.scripting.executeScript({ target, func: reloadFrames, injectImmediately: true }),
  ]);
}

/** Runs in the page by itself. Returns whether it has emptied the first of this document's frames. */
function emptyFrames(foreign: string): boolean {
  globalThis.emptiedFrames ??= new Map();
  globalThis.framesEmptied ??= new AbortController();
  const emptied = globalThis.emptiedFrames;
  const { signal } = globalThis.framesEmptied;
  const hadNone = emptied.size === 0;
  const swallowAt = (target: Element | null) => (event: Event) =>
    event.target === target && event.stopImmediatePropagation();
  const hideIn = (root: ShadowRoot, frame: Element) => {
    const sheet = new CSSStyleSheet();
    root.adoptedStyleSheets.push(sheet);
    signal.addEventListener("abort", () => {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
    });
    sheet.insertRule(`${foreign} { display: none !important }`);
    // An important inline style outranks that, except on the host, which goes too unless it holds a part of the page.
    if (getComputedStyle(frame).display !== "none" && !root.querySelector("slot, input, textarea, select")) {
      sheet.insertRule(":host { display: none !important }");
    }
  };
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      if (!(element instanceof HTMLIFrameElement) || !element.matches(foreign) || !element.contentWindow) continue;
      const view = element.contentWindow; // another each time that the element is put into the page
      const known = emptied.get(element);
      const earlier = known?.view === view ? known : undefined;
      // The browser drops the emptying of a frame that is just moving to its extension's process. Asking again too soon would undo it.
      if (earlier && (element.contentDocument || Date.now() < earlier.again)) continue;
      const tries = (earlier?.tries ?? 0) + 1;
      emptied.set(element, { view, tries, again: Date.now() + 500 * Math.min(tries, 4) });
      view.location.replace("about:blank");
      if (known) continue;
      // Its owner would take the blank page for its own, and send it messages or load it again.
      root.addEventListener("load", swallowAt(element), { capture: true, signal });
      if (root instanceof ShadowRoot) hideIn(root, element);
    }
  }
  // The debugger's return gives the focused field the focus anew, which would bring the frame back, and so on for ever.
  const briefly = { capture: true, signal: AbortSignal.timeout(1500) };
  for (const type of ["focus", "focusin"]) addEventListener(type, swallowAt(document.activeElement), briefly);
  return hadNone && emptied.size > 0;
}

/** Runs in the page by itself. */
function reloadFrames(): void {
  globalThis.framesEmptied?.abort();
  for (const frame of globalThis.emptiedFrames?.keys() ?? []) {
    if (frame.src.startsWith("chrome-extension://")) frame.contentWindow?.location.replace(frame.src);
  }
  globalThis.emptiedFrames = undefined;
  globalThis.framesEmptied = undefined;
}
