// Two of the platform's callbacks, as promises.

export const delay = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export function toDataUrl(parts: (Uint8Array | Blob)[], type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob(parts as BlobPart[], { type }));
  });
}
