// Chrome keeps the debugger out of a tab that holds another extension's frame, as password managers add to forms.
// Only a content script can reach such frames, in closed shadow roots. Each function runs in the page by itself.

declare global {
  /** The hidden frames, with the inline display that each had and when it was emptied. It lives in this extension's isolated world. */
  var hiddenFrames: Map<HTMLIFrameElement, { display: string; at: number }> | undefined;
}

export function hideForeignFrames(): void {
  const hidden = globalThis.hiddenFrames ?? new Map();
  globalThis.hiddenFrames = hidden;
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
      if (!(element instanceof HTMLIFrameElement)) continue;
      if (!element.src.startsWith("chrome-extension://") || element.src.startsWith(chrome.runtime.getURL(""))) continue;
      const earlier = hidden.get(element);
      // The browser drops the emptying of a frame that is just moving to its extension's process. Asking again too soon would undo it.
      const dropped = earlier && !element.contentDocument && Date.now() - earlier.at > 500;
      if (element.hasAttribute("srcdoc") && !dropped) continue;
      hidden.set(element, { display: earlier?.display ?? element.style.display, at: Date.now() });
      // srcdoc outranks src, and taking it away again loads the frame as it was.
      element.setAttribute("srcdoc", "");
      element.style.setProperty("display", "none", "important");
    }
  }
  // The debugger's return gives the focused field the focus anew, which would bring the frame back, and so on for ever.
  const field = document.activeElement;
  const swallow = (event: Event) => event.target === field && event.stopImmediatePropagation();
  const options = { capture: true, signal: AbortSignal.timeout(1500) };
  for (const type of ["focus", "focusin"]) addEventListener(type, swallow, options);
}

export function showForeignFrames(): void {
  for (const [frame, { display }] of globalThis.hiddenFrames ?? []) {
    frame.removeAttribute("srcdoc");
    if (frame.style.display === "none") frame.style.display = display;
  }
  globalThis.hiddenFrames = undefined;
}
