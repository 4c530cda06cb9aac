// Wraps pdf.js for reader.go, and reports where text stands on a page. build.sh bundles it as pdf-reader.js.

import { getDocument, type PDFDocumentProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
// @ts-expect-error The package declares no types for its worker.
import * as worker from "pdfjs-dist/legacy/build/pdf.worker.mjs";
import type { TextItem } from "pdfjs-dist/types/src/display/api.js";

Object.assign(globalThis, { pdfjsWorker: worker }); // so that pdf.js starts no Worker

/** The part of pdf.js's annotation that is used. */
interface Annotation {
  rect: [number, number, number, number];
  subtype: string;
  hidden?: boolean;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  checkBox?: boolean;
  radioButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  password?: boolean;
  textContent?: string[];
}

/** Supplies the character maps of Chinese, Japanese and Korean fonts. Text needs no other data. */
class BundledData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const name = filename.replace(/\.bcmap$/, "");
    return (await import(`../../../node_modules/pdfjs-dist/cmaps/${name}.bcmap`)).default.slice();
  }
}

/** The debugger gives the message only of a real Error, which those of pdf.js are not. */
function rethrow({ name, message }: Error): never {
  throw new Error(`${name}: ${message}`);
}

const chunks: Uint8Array<ArrayBuffer>[] = [];
let opened: PDFDocumentProxy;

export function append(base64: string): void {
  chunks.push(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
}

/** Returns the number of pages. */
export async function open(): Promise<number> {
  const data = await new Blob(chunks.splice(0)).arrayBuffer();
  const options = { BinaryDataFactory: BundledData, useWorkerFetch: false, disableFontFace: true, verbosity: 0 };
  opened = await getDocument({ data, ...options }).promise.catch(rethrow);
  return opened.numPages;
}

/** Turns the page so that the text runs from left to right. */
function runOf({ str, dir, transform: [a, b, c, d, x, y], width, height }: TextItem) {
  const vertical = dir === "ttb";
  const angle = Math.atan2(b, a) - (vertical ? Math.PI / 2 : 0);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return {
    // Fonts share a glyph between a radical and its character, and PDFs then often name the radical.
    text: str.replace(/[\u2e80-\u2fdf]/g, (radical) => radical.normalize("NFKC")),
    x: x * cos + y * sin,
    y: x * sin - y * cos,
    width: vertical ? height : width,
    size: Math.hypot(c, d),
    direction: (Math.round((angle * 12) / Math.PI) + 24) % 24,
    rtl: dir === "rtl",
  };
}

function contentOf(field: Annotation): string {
  if (field.subtype === "FreeText") return field.textContent?.join(" ") ?? "";
  if (field.checkBox || field.radioButton) {
    return field.fieldValue === (field.exportValue ?? field.buttonValue) ? "checked" : "unchecked";
  }
  const shown = (value: string) => field.options?.find((o) => o.exportValue === value)?.displayValue ?? value;
  return [field.fieldValue ?? []].flat().map(shown).join(", ");
}

function fieldOf(field: Annotation) {
  const [left, bottom, right, top] = field.rect;
  return {
    name: field.fieldName ?? "",
    label: field.alternativeText ?? "",
    value: contentOf(field),
    x: left,
    y: -(bottom + top) / 2,
    width: right - left,
  };
}

/** Returns JSON, which costs less to carry as one string. */
export async function page(number: number): Promise<string> {
  const page = await opened.getPage(number).catch(rethrow);
  const { items } = await page.getTextContent().catch(rethrow);
  const annotations: Annotation[] = await page.getAnnotations().catch(rethrow);
  const runs = items.filter((item): item is TextItem => "str" in item && item.str.trim() !== "").map(runOf);
  const fields = annotations.filter((field) => !field.hidden && !field.password).map(fieldOf);
  page.cleanup();
  return JSON.stringify({ runs, fields }, (_key, value) => {
    if (typeof value === "number") return Math.round(value * 100) / 100;
    return typeof value === "string" ? value.toWellFormed() : value;
  });
}
