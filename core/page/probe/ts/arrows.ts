// Tells from its pixels which way an icon points, where no file name says so.

import { checksum } from "./pictures.ts";

const SIZE = 32;
const MAX_KNOWN = 5000;

type Grid = boolean[][];

const transposed = (grid: Grid): Grid => (grid[0] ?? []).map((_, x) => grid.map((row) => row[x] ?? false));
const withoutBlankRows = (grid: Grid) => grid.slice(grid.findIndex(hasInk), grid.findLastIndex(hasInk) + 1);
const hasInk = (row: boolean[]) => row.includes(true);

/** Whether the ink is a triangle or a chevron with its tip at the top: it widens evenly on both sides, and has no hole under the tip. */
function pointsUp(grid: Grid) {
  const width = grid[0]?.length ?? 0;
  // A chevron's arms end in corners, where it narrows again.
  const head = grid.slice(0, grid.findIndex((row) => row[0] || row[width - 1]) + 1);
  if (width < SIZE / 4 || head.length < 0.6 * grid.length) return false;
  const widensEvenly = head.every((row, y) => {
    const margin = (width / 2) * (1 - (y + 1) / head.length);
    const margins = [row.indexOf(true), width - 1 - row.lastIndexOf(true)];
    return hasInk(row) && margins.every((found) => Math.abs(found - margin) <= 1 + width / 12);
  });
  const axis = grid.map((row) => row[width >> 1]);
  return widensEvenly && !axis.slice(0, axis.lastIndexOf(true)).slice(1).includes(false);
}

function directionOf(ink: Grid) {
  const sideways = withoutBlankRows(transposed(withoutBlankRows(ink)));
  const upright = transposed(sideways);
  const views = { up: upright, down: upright.toReversed(), left: sideways, right: sideways.toReversed() };
  return Object.entries(views).find(([, grid]) => pointsUp(grid))?.[0];
}

function pixelsOf(image: HTMLImageElement) {
  const canvas = new OffscreenCanvas(SIZE, SIZE).getContext("2d", { willReadFrequently: true });
  try {
    canvas?.drawImage(image, 0, 0, SIZE, SIZE);
    return canvas?.getImageData(0, 0, SIZE, SIZE).data;
  } catch {
    return undefined; // a drawing with foreign content cannot be read back
  }
}

const known = new Map<string, { direction: string | undefined; shape: string }>();

function lookOf(image: HTMLImageElement) {
  let look = known.get(image.currentSrc);
  if (!look) {
    const pixels = pixelsOf(image) ?? [];
    const alphaAt = (x: number, y: number) => pixels[4 * (y * SIZE + x) + 3] ?? 0;
    const ink = Array.from({ length: SIZE }, (_, y) => Array.from({ length: SIZE }, (_, x) => alphaAt(x, y) > 64));
    const sum = [...pixels].reduce((all, value) => (Math.imul(all, 31) + value) | 0, 0);
    look = { direction: directionOf(ink), shape: checksum(String(sum)) };
    if (known.size >= MAX_KNOWN) known.clear();
    known.set(image.currentSrc, look);
  }
  return look;
}

function isTurned(element: Element | null) {
  const style = element && getComputedStyle(element);
  return style !== null && (style.transform !== "none" || style.rotate !== "none" || style.scale !== "none");
}

/** Adds what an icon shows whose address is its data, or a random name for that. */
export function addInlineIcon(image: HTMLImageElement, facts: string[]) {
  if (/[\p{L}\d]/u.test(image.alt) || !image.naturalWidth || !/^(blob|data):/.test(image.currentSrc)) return;
  const { direction, shape } = lookOf(image);
  if (direction && !isTurned(image) && !isTurned(image.parentElement)) facts.push(".picture", `arrow-${direction}`);
  else facts.push(".shape", shape);
}
