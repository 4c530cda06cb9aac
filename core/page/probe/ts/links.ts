// Takes a link's new tab over from the browser, which would bring its window forward. ../links.go has the other side.

import { elementOf } from "./ids.ts";
import { opensTab, whileIntercepting } from "./press.ts";

interface TabLink {
  url: string;
  from: string;
  /** Referrer policies. The last that is valid counts. */
  policies: string[];
}

/** Cancels the intercepted click once the page's own listeners have let it pass, and reports its link through a binding. */
export function holdBackTab(id: number, binding: string) {
  const link = elementOf(id).closest<HTMLAnchorElement>("a[href], area[href]");
  const signal = whileIntercepting();
  if (!link || !signal || !mayOpenTabs()) return;
  const follow = (click: Event) => {
    if (!click.isTrusted || !click.composedPath().includes(link)) return;
    const decide = (event: Event) => {
      const isLast =
        event.cancelBubble || (event.currentTarget === window && event.eventPhase === Event.BUBBLING_PHASE);
      if (event !== click || !isLast || event.defaultPrevented || !onlyOpensTab(link, event)) return;
      Reflect.get(globalThis, binding)(JSON.stringify(describe(link)));
      event.preventDefault();
    };
    // Listeners that are added now come after the page's.
    for (const target of click.composedPath()) {
      for (const capture of [true, false]) target.addEventListener("click", decide, { capture, signal });
    }
  };
  addEventListener("click", follow, { capture: true, signal });
}

/** A sandbox may forbid new tabs, and a frame cannot see whether another origin has put it in one. */
function mayOpenTabs() {
  for (let frame: Window = window; frame !== top; frame = frame.parent) {
    if (!frame.frameElement || frame.frameElement.hasAttribute("sandbox")) return false;
  }
  return location.protocol.startsWith("http") && origin === location.origin;
}

function onlyOpensTab(link: HTMLAnchorElement, event: Event) {
  const path = event.composedPath();
  const inner = path.slice(0, path.indexOf(link));
  const hitsControl = inner.some((node) => node instanceof Element && node.matches("a, input, label, summary"));
  return opensTab(link) && !hitsControl && !link.isContentEditable && !link.hasAttribute("download");
}

function describe(link: HTMLAnchorElement): TabLink {
  const metas = [...document.querySelectorAll<HTMLMetaElement>("meta[name=referrer i]")].map((meta) => meta.content);
  const own = link.relList.contains("noreferrer") ? "no-referrer" : link.referrerPolicy;
  return { url: link.href, from: location.href, policies: [...metas, own] };
}

/** In an empty page of the link's origin, loads the link as its own page would have: with the same referrer and cookies. */
export function followLink({ url, from, policies }: TabLink) {
  for (const content of policies) {
    document.head.append(Object.assign(document.createElement("meta"), { name: "referrer", content }));
  }
  document.title = url;
  if (url.split("#")[0] !== from.split("#")[0]) history.replaceState(null, "", from); // or it would only scroll
  location.replace(url);
}
