// The worker's file reader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { chunks } from "../www/worker/chunks.ts";

const content = Uint8Array.from({ length: 3e6 }, (_, at) => at % 251);

function streamOf(type) {
  let at = 0;
  const pull = (controller) => {
    controller.enqueue(content.slice(at, at + 70_000));
    at += 70_000;
    if (at >= content.length) controller.close();
  };
  return new ReadableStream({ type, pull });
}

async function read(file) {
  const all = [];
  for await (const chunk of chunks(file)) all.push(Buffer.from(chunk));
  return Buffer.concat(all);
}

for (const [title, type] of [
  ["with BYOB readers", "bytes"],
  ["without them, as in Safari", undefined],
]) {
  test(`a file is read whole, ${title}`, async () => {
    assert.ok((await read({ size: content.length, stream: () => streamOf(type) })).equals(content));
  });
}

test("a file that has got shorter is refused", async () => {
  await assert.rejects(read({ size: content.length + 1, stream: streamOf }), /got shorter/);
});

test("a stream that is being waited for survives garbage collection", async () => {
  setFlagsFromString("--expose-gc");
  let watched;
  const stream = () => {
    watched = new WeakRef(new ReadableStream({ type: "bytes" }));
    return watched.deref();
  };
  void read({ size: 1, stream });
  await tick();
  runInNewContext("gc")();
  assert.ok(watched.deref());
});
