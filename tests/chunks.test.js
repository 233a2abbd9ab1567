// The worker's file reader, on streams that misbehave as browsers' do.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chunks } from "../www/worker/chunks.ts";

const content = Uint8Array.from({ length: 3e6 }, (_, at) => at % 251);

/** A file whose first stream goes silent after `goodBytes`. No stream ever says that it has ended. */
function fileOf(bytes, { type, goodBytes = Number.POSITIVE_INFINITY }) {
  const stream = () => {
    let at = 0;
    const pull = (controller) => {
      if (at >= Math.min(goodBytes, bytes.length)) return new Promise(() => {});
      controller.enqueue(bytes.slice(at, at + 70_000));
      at += 70_000;
    };
    return new ReadableStream({ type, pull });
  };
  return { size: bytes.length, stream, slice: (start) => fileOf(bytes.subarray(start), { type }) };
}

for (const [title, type] of [
  ["with BYOB readers", "bytes"],
  ["without them, as in Safari", undefined],
]) {
  test(`a stream that stalls is taken up where it stopped, ${title}`, async () => {
    const read = [];
    for await (const chunk of chunks(fileOf(content, { type, goodBytes: 1e6 }))) {
      read.push(Buffer.from(chunk));
    }
    assert.ok(Buffer.concat(read).equals(content));
  });
}
