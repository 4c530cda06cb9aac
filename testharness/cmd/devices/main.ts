// Prints core/page/conditions/devices.tsv from Playwright's list of devices.

import { devices } from "playwright-core";

console.log("# Made from playwright-core (Apache-2.0) by `node testharness/cmd/devices/main.ts`.");
console.log("# name, viewport, viewport in landscape, screen, pixel ratio, mobile, touch, user agent");
for (const [name, device] of Object.entries(devices)) {
  if (name.endsWith(" landscape")) continue;
  const { viewport, deviceScaleFactor, isMobile, hasTouch, userAgent } = device;
  const turned = devices[`${name} landscape`]?.viewport ?? { width: 0, height: 0 };
  const screen = (device as { screen?: typeof viewport }).screen ?? viewport;
  const sizes = [viewport, turned, screen].flatMap(({ width, height }) => [width, height]);
  console.log([name, [...sizes, deviceScaleFactor, +isMobile, +hasTouch].join(" "), userAgent].join("\t"));
}
