const CHUNK_BYTES = 2 << 20;
/** Chromium would otherwise answer with some 64 kB at a time. */
const LEAST_BYTES = 512 << 10;

interface Reader {
  read: () => Promise<Uint8Array | undefined>;
  cancel: () => Promise<void>;
}

/** Reading into one buffer, again and again, is the fastest way. Safari cannot. */
function open(blob: Blob): Reader {
  const stream = blob.stream();
  try {
    const reader = stream.getReader({ mode: "byob" });
    let [buffer, left] = [new ArrayBuffer(Math.min(CHUNK_BYTES, blob.size)), blob.size];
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

/** Chromium collects a reader that only its own pending read refers to, and that read never ends. */
const reading = new Set<Reader>();

/** A file's bytes. Each chunk is valid until the next is asked for. */
export async function* chunks(file: Blob): AsyncGenerator<Uint8Array> {
  const reader = open(file);
  reading.add(reader);
  try {
    for (let position = 0; position < file.size; ) {
      const chunk = await reader.read();
      if (!chunk?.length) throw new Error("The file got shorter while it was being read.");
      position += chunk.length;
      yield chunk;
    }
  } finally {
    reading.delete(reader);
    reader.cancel().catch(() => {});
  }
}

/** The same for a file that is in memory. */
export function* pieces(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
