// An upgrade rewrites the folder that this extension was loaded from, and the browser does not look there again by itself.

/** Given by build.sh. The manifest would not do: a browser that starts reads that afresh, yet may keep its copy of this script. */
declare const BUILD: string;

const KEY = "reloadedFor";

/** Reloads the extension if its folder holds another build, and then never returns. */
export async function followUpgrade(): Promise<void> {
  const inFolder = await fetch(chrome.runtime.getURL("build.txt"))
    .then(async (response) => (await response.text()).trim())
    .catch(() => BUILD);
  // Once for each build, since the browser turns off an extension that keeps reloading.
  if (inFolder === BUILD || (await chrome.storage.local.get(KEY))[KEY] === inFolder) return;
  await chrome.storage.local.set({ [KEY]: inFolder });
  await new Promise(() => chrome.runtime.reload());
}
