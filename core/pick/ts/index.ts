// The picker, which is loaded beside the probe on demand. Go can call each function that this exports.

export * from "./elements.ts";
export { close, draw, next, open, setHidden } from "./glass.ts";
export * from "./styles.ts";
