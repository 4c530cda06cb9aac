// Files that pass between the user and a page of ours.

import type { Attachment } from "../messages.ts";

export const attach = (file: File): Attachment => ({
  name: file.name,
  type: file.type,
  size: file.size,
  modified: file.lastModified,
  url: URL.createObjectURL(file),
});

/** Downloads a routine's file. The browser makes a file name of any text. */
export function offerRoutine(name: string, content: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  link.download = `${name}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}
