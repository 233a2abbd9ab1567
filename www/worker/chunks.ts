const CHUNK_BYTES = 2 << 20;
/** Chromium would otherwise answer with some 64 kB at a time. */
const LEAST_BYTES = 512 << 10;
const PATIENCE_MS = 400;

interface Reader {
  read: () => Promise<Uint8Array | undefined>;
  cancel: () => Promise<void>;
}

/** Reading into one buffer, again and again, is the fastest way. Safari cannot. */
function open(blob: Blob): Reader {
  const stream = blob.stream();
  try {
    const reader = stream.getReader({ mode: "byob" });
    let [buffer, left] = [new ArrayBuffer(CHUNK_BYTES), blob.size];
    const read = async (): Promise<Uint8Array | undefined> => {
      const { value } = await reader.read(new Uint8Array(buffer), {
        min: Math.min(LEAST_BYTES, left),
      });
      [buffer, left] = [value?.buffer ?? buffer, left - (value?.length ?? 0)];
      return value;
    };
    return { read, cancel: () => reader.cancel() };
  } catch {
    const reader = stream.getReader();
    return { read: async () => (await reader.read()).value, cancel: () => reader.cancel() };
  }
}

function within<T>(ms: number, promise: Promise<T>): Promise<T | "stalled"> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, "stalled");
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * A file's bytes. Each chunk is valid until the next is asked for.
 *
 * Now and then, a read of Chromium's never returns. So this counts bytes instead of waiting for the
 * end, and starts a new stream where one has stalled, with more patience in case the disk is slow.
 */
export async function* chunks(file: Blob): AsyncGenerator<Uint8Array> {
  let [reader, patience] = [open(file), PATIENCE_MS];
  const cancel = (): void => void reader.cancel().catch(() => {});
  try {
    for (let position = 0; position < file.size; ) {
      const chunk = await within(patience, reader.read());
      if (chunk === "stalled") {
        cancel();
        [reader, patience] = [open(file.slice(position)), 2 * patience];
        continue;
      }
      if (!chunk?.length) throw new Error("The file got shorter while it was being read.");
      position += chunk.length;
      yield chunk;
    }
  } finally {
    cancel();
  }
}

/** The same for a file that is in memory. */
export function* pieces(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
