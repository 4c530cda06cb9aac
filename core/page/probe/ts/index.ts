// The probe: Go can call each function that these modules export.

export * from "./aim.ts";
export * from "./channel.ts";
export * from "./choice.ts";
export * from "./code.ts";
export * from "./edit.ts";
export * from "./entry.ts";
export * from "./errors.ts";
export * from "./html.ts";
export * from "./ids.ts";
export * from "./lines.ts";
export * from "./looks.ts";
export * from "./media.ts";
export * from "./pdf.ts";
export * from "./press.ts";
export * from "./query.ts";
export * from "./read.ts";
export * from "./requests.ts";
export * from "./scroll.ts";
export * from "./storage.ts";
export * from "./submit.ts";
export * from "./timers.ts";
export * from "./tree.ts";
export * from "./unsaved.ts";
export * from "./upload.ts";
export * from "./visitor.ts";
export * from "./watch.ts";
