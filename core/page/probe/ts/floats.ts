// Finds what floats to the end of a line, and so is read later than the markup has it.

const HIGHEST_LINE = 56;
const LARGEST_MARGIN = 48;

/** The sides of an element whose children are being read. */
export interface Track {
  style: CSSStyleDeclaration | null;
  left: number;
  right: number;
  hasFloat: boolean;
}

/** Whether a low block floats right, in text that runs from the left. The style is dear, so it is asked only where the box suggests it. */
export function floatsRight(box: DOMRect, style: CSSStyleDeclaration, track: Track) {
  const isAtEnd = box.right >= track.right - LARGEST_MARGIN && box.left > track.left + LARGEST_MARGIN;
  if (box.height > HIGHEST_LINE || !(isAtEnd || track.hasFloat) || style.cssFloat !== "right") return false;
  if (track.style?.direction !== "ltr" || /flex|grid/.test(track.style.display)) return false; // there nothing floats
  track.hasFloat = true;
  return true;
}
