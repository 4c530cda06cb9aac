// Web storage. Items travel as JSON text, in which lone surrogates survive.

import { after } from "./timers.ts";

type Area = "localStorage" | "sessionStorage";

/** The page may have moved on, and one origin's items must never pass for another's. */
function storageOf(wanted: string, area: Area) {
  if (location.origin !== wanted) throw new Error("the tab shows another origin");
  return window[area];
}

export function readStorage(wanted: string, area: Area) {
  const storage = storageOf(wanted, area);
  // Not Object.keys, which leaves out an item named like one of Storage's own members.
  const names = Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? "").sort();
  return JSON.stringify(names.map((name) => ({ name, value: storage.getItem(name) ?? "" })));
}

export function writeStorage(wanted: string, area: Area, items: string) {
  const storage = storageOf(wanted, area);
  for (const { name, value } of JSON.parse(items)) storage.setItem(name, value);
}

export function removeStorage(wanted: string, area: Area, names: string) {
  const storage = storageOf(wanted, area);
  for (const name of JSON.parse(names)) storage.removeItem(name);
}

/** Waits until localStorage has the items, and returns false if it stays without them. */
export async function awaitStorage(wanted: string, items: string) {
  const storage = storageOf(wanted, "localStorage");
  const changed = () =>
    new Promise((resolve) => {
      addEventListener("storage", resolve, { once: true });
      after(() => resolve(undefined), 4000);
    });
  const all: { name: string; value: string }[] = JSON.parse(items);
  for (const [name, value] of new Map(all.map((item) => [item.name, item.value]))) {
    while (storage.getItem(name) !== value) if (!(await changed())) return false;
  }
  return true;
}

export function hasServiceWorker() {
  return Boolean(navigator.serviceWorker?.controller);
}
