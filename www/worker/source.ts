// A file as Rust reads it: at any position, and at once.

/** Safari's workers can read no blob when the page is on file://, so they get the bytes instead. */
export type Content = Blob | Uint8Array;

// Only workers have it, and the types are those of a window.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export type Read = (start: number, end: number) => Uint8Array;

export function sizeOf(content: Content): number {
  return content instanceof Blob ? content.size : content.length;
}

export function readerOf(content: Content): Read {
  return content instanceof Blob
    ? (start, end) =>
        new Uint8Array(new FileReaderSync().readAsArrayBuffer(content.slice(start, end)))
    : (start, end) => content.subarray(start, end);
}

export function canReadBlobs(): boolean {
  try {
    return readerOf(new Blob(["a"]))(0, 1).length === 1;
  } catch {
    return false;
  }
}
