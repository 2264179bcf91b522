// Bytes as text, and as a file for the user to keep.

import { element } from "./dom.js";

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function download(name: string, content: BlobPart): void {
  // With this type, a browser keeps the name as it is, and adds no `.txt`.
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** For example, `copy.asm` and `.obj` give `copy.obj`. */
export function withEnding(name: string, ending: string): string {
  return name.replace(/\.[^.]*$/, "") + ending;
}
