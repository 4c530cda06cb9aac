// usage: playwright.mjs FROM ACCOUNT LOGIN TO
// Opens ACCOUNT with the state in the file FROM, signs in at LOGIN, and saves the state in TO.

import { chromium } from "playwright-core";

const [from, account, login, to] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.PI_BROWSER_EXECUTABLE,
  chromiumSandbox: process.getuid() !== 0,
});
const context = await browser.newContext({ storageState: from });
const page = await context.newPage();
await page.goto(account);
await page.goto(login);
await context.storageState({ path: to });
await browser.close();
