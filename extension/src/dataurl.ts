export function toDataUrl(parts: (Uint8Array | Blob)[], type: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob(parts as BlobPart[], { type }));
  });
}
