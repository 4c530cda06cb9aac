// usage: indexeddb.mjs FILE PAGE
// Prints the databases that PAGE finds with the state in FILE, and replaces that with Playwright's own after signing in there anew.

import { chromium } from "playwright-core";

const [file, address] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.PI_BROWSER_EXECUTABLE,
  chromiumSandbox: process.getuid() !== 0,
});
const loaded = await browser.newPage({ storageState: file });
await loaded.goto(address);
process.stdout.write(await loaded.evaluate("dump()"));
const fresh = await browser.newPage();
await fresh.goto(address);
await fresh.evaluate("signIn()");
await fresh.context().storageState({ path: file, indexedDB: true });
await browser.close();
