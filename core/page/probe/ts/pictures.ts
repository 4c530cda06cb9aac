// What tells one small picture from another.

/** The name of the file in a CSS url(), unless that holds the data itself. */
export function fileOf(image: string) {
  return image.startsWith('url("data:') ? undefined : /([\w-]+)\.\w+(?:[?#][^"]*)?"\)/.exec(image.slice(0, 500))?.[1];
}

/** The name of a picture's file or, after a #, a checksum of its data. */
export const nameOfPicture = (image: string) => fileOf(image) ?? `#${checksum(image)}`;

/** Three characters that differ with a text, or "" for an empty one. */
export function checksum(text: string) {
  const longest = 2000;
  let sum = 0;
  for (let at = 0; at < Math.min(text.length, longest); at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) >>> 0;
  return sum ? (sum % 4093).toString(16).padStart(3, "0") : "";
}

/** A few characters that differ with the lines of an SVG icon. */
export function checksumOfShape(icon: Element) {
  const longest = 2000;
  const lines = icon.innerHTML.slice(0, longest).matchAll(/ (?:d|points|href|cx|cy|x1|y1)="([^"]*)/g);
  return checksum([...lines].map((found) => found[1]).join(""));
}

/** The url() of the picture that a style draws as a mask or a background, unless that repeats as a rule does. */
export function pictureOf(style: CSSStyleDeclaration) {
  if (style.maskImage.startsWith("url(")) return style.maskImage;
  const image = style.backgroundImage;
  return image.startsWith("url(") && !style.backgroundRepeat.startsWith("repeat-") ? image : undefined;
}
