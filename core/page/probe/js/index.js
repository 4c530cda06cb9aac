// The probe: Go can call each function that these modules export.

export * from "./aim.js";
export * from "./channel.js";
export * from "./choice.js";
export * from "./code.js";
export * from "./edit.js";
export * from "./entry.js";
export * from "./errors.js";
export * from "./html.js";
export * from "./ids.js";
export * from "./lines.js";
export * from "./looks.js";
export * from "./media.js";
export * from "./pdf.js";
export * from "./press.js";
export * from "./query.js";
export * from "./read.js";
export * from "./requests.js";
export * from "./scroll.js";
export * from "./storage.js";
export * from "./submit.js";
export * from "./timers.js";
export * from "./tree.js";
export * from "./unsaved.js";
export * from "./upload.js";
export * from "./visitor.js";
export * from "./watch.js";
