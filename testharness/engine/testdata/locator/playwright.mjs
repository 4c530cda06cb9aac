// usage: playwright.mjs FOLDER NAME...
// Prints each line of NAME.txt for which Playwright finds something else in NAME.html, and then how many it has tried.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";

const [folder, ...names] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.PI_BROWSER_EXECUTABLE,
  chromiumSandbox: process.getuid() !== 0,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND"],
});
const page = await browser.newPage();
let tried = 0;
for (const name of names) {
  await page.setContent(`<!doctype html>${readFileSync(`${folder}/${name}.html`, "utf8")}`);
  for (const line of readFileSync(`${folder}/${name}.txt`, "utf8").split("\n")) {
    if (!line || line.startsWith("# ") || line.startsWith("!")) continue;
    const [target, want] = line.split(" =>");
    const chain = target.replace(/^(await )?(page\.)?/, "");
    const locator = /^\w+\(/.test(chain) ? new Function("page", `return page.${chain}`)(page) : page.locator(target);
    const ids = locator.evaluateAll((found) => found.map((e) => e.id || `<${e.localName}>`).join(" "));
    const got = await ids.catch((error) => error.message.split("\n")[0]);
    if (got !== want.trim()) console.log(`${line}, but Playwright gives ${got}`);
    tried++;
  }
}
console.log(`tried ${tried}`);
await browser.close();
