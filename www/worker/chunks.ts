const CHUNK_BYTES = 2 << 20;

type Read = () => Promise<Uint8Array | undefined>;

/** Reading into one buffer, again and again, is the fastest way. Safari cannot. */
function open(file: Blob): [Read, ReadableStreamGenericReader] {
  const stream = file.stream();
  try {
    const reader = stream.getReader({ mode: "byob" });
    let buffer = new ArrayBuffer(CHUNK_BYTES);
    const read: Read = async () => {
      const { value } = await reader.read(new Uint8Array(buffer));
      buffer = value?.buffer ?? buffer;
      return value;
    };
    return [read, reader];
  } catch {
    const reader = stream.getReader();
    return [async () => (await reader.read()).value, reader];
  }
}

/** A file's bytes. Each chunk is valid until the next is asked for. */
export async function* chunks(file: Blob): AsyncGenerator<Uint8Array> {
  const [read, reader] = open(file);
  try {
    // Chromium sometimes never reports the end of a stream, so this counts instead.
    for (let left = file.size; left > 0; ) {
      const chunk = await read();
      if (!chunk?.length) throw new Error("The file got shorter while it was being read.");
      left -= chunk.length;
      yield chunk;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
