// Larger inputs than are quick to record, made from the recorded ones.
import * as fs from "node:fs";
import { join } from "node:path";
import { crateOf, keyedBuild, recipe, shell } from "./record.ts";

const [EVENTS, STRINGS, INDEX] = [0, 1, 2] as const;
const STREAM_HEADER = 8;
const LAST_VIRTUAL_ID = 100_000_000n;

function* pagesOf(profile: Buffer): Generator<{ stream: number; body: Buffer }> {
  for (let at = 8; at < profile.length; ) {
    const end = at + 5 + profile.readUInt32LE(at + 1);
    yield { stream: profile.readUInt8(at), body: profile.subarray(at + 5, end) };
    at = end;
  }
}

/** Gives a copy's events and index entries threads, virtual ids and addresses of their own. */
function renumber(events: Buffer, index: Buffer, copy: number, stringBytes: number): void {
  const [ids, addresses] = [BigInt(copy * 2_000_000), BigInt(copy * stringBytes)];
  const shift = (bytes: Buffer, at: number, forVirtual: bigint, forOther: bigint): void => {
    const value = bytes.readBigUInt64LE(at);
    bytes.writeBigUInt64LE(value + (value <= LAST_VIRTUAL_ID ? forVirtual : forOther), at);
  };
  for (let at = STREAM_HEADER; at < events.length; at += 32) {
    shift(events, at + 8, ids, addresses);
    events.writeUInt32LE(events.readUInt32LE(at + 16) + copy * 1000, at + 16);
  }
  for (let at = STREAM_HEADER; at < index.length; at += 16) {
    shift(index, at, ids, 0n);
    shift(index, at + 8, addresses, addresses);
  }
}

/** As if the compiler had had that many times the code. */
export function repeatedProfile(name: string, source: () => string, copies: number): () => string {
  return recipe(name, (path) => {
    const profile = fs.readFileSync(source());
    const pages = [...pagesOf(profile)];
    const joined = (wanted: number): Buffer =>
      Buffer.concat(pages.filter(({ stream }) => stream === wanted).map(({ body }) => body));
    fs.writeFileSync(path, profile);
    for (let copy = 1; copy < copies; copy++) {
      const streams = [joined(EVENTS), joined(STRINGS), joined(INDEX)] as const;
      renumber(streams[EVENTS], streams[INDEX], copy, streams[STRINGS].length);
      const ends = [0, 0, 0];
      for (const { stream, body } of pages) {
        const from = ends[stream] ?? 0;
        ends[stream] = from + body.length;
        // A stream's header is written once. In the strings it does no harm, and keeps addresses simple.
        const piece = streams[stream as 0 | 1 | 2].subarray(
          stream === STRINGS ? from : from || STREAM_HEADER,
          ends[stream],
        );
        const header = Buffer.from([stream, 0, 0, 0, 0]);
        header.writeUInt32LE(piece.length, 1);
        fs.appendFileSync(path, Buffer.concat([header, piece]));
      }
    }
  });
}

export function repeatedText(name: string, source: () => string, copies: number): () => string {
  return recipe(name, (path) =>
    shell(`for copy in $(seq ${copies}); do cat ${source()}; done > ${path}`),
  );
}

/** Each of up to ten copies is another process. */
export function repeatedTrace(name: string, source: () => string, copies: number): () => string {
  return recipe(name, (path) => {
    const trace = fs.readFileSync(source());
    const events = trace.subarray(trace.indexOf("[") + 1, trace.lastIndexOf("]"));
    const key = '"pid":';
    for (let copy = 0; copy < copies; copy++) {
      // The second digit of each process id, in place: the text is too long for a string.
      for (let at = events.indexOf(key); at >= 0; at = events.indexOf(key, at + 1)) {
        events[at + key.length + 1] = "0".charCodeAt(0) + copy;
      }
      fs.appendFileSync(path, copy === 0 ? "[" : ",");
      fs.appendFileSync(path, events);
    }
    fs.appendFileSync(path, "]");
  });
}

/** 500 crates and 10 GB: real profiles, each with another `-C metadata`. */
export const largeBuild = recipe("build-500", (path) => {
  fs.mkdirSync(path, { recursive: true });
  const sources = ["regex", "memchr", "quote", "regex", "quote"].map((crate) =>
    fs.readFileSync(crateOf(keyedBuild(), crate)),
  );
  for (let crate = 0; crate < 500; crate++) {
    const profile = sources[crate % sources.length] as Buffer;
    profile.write(`${crate}`.padStart(4, "0"), profile.indexOf(" metadata=") + " metadata=".length);
    fs.writeFileSync(join(path, `crate-${crate}.mm_profdata`), profile);
  }
});

/** A call tree of over a million nodes, with no two stacks alike. */
export const millionNodes = recipe("million.folded", (path) => {
  let state = 1;
  const random = (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const frame = (_: unknown, depth: number): string =>
    `module${depth}::function${Math.floor(random() ** 6 * 12)}`;
  const line = (): string =>
    `${Array.from({ length: 20 + Math.floor(random() * 20) }, frame).join(";")} ${1 + Math.floor(random() ** 8 * 1000)}\n`;
  fs.writeFileSync(path, Array.from({ length: 50_000 }, line).join(""));
});
