// Larger inputs than are quick to record, made from the recorded ones.
import * as fs from "node:fs";
import { join } from "node:path";
import { crateOf, defaultBuild, keyedBuild, recipe, shell, xrayProgram } from "./record.ts";

const [EVENTS, STRINGS, INDEX] = [0, 1, 2];
const LAST_VIRTUAL_ID = 100_000_000n;

function* pagesOf(profile: Buffer): Generator<{ stream: number; page: Buffer }> {
  for (let at = 8; at < profile.length; ) {
    const end = at + 5 + profile.readUInt32LE(at + 1);
    yield { stream: profile.readUInt8(at), page: profile.subarray(at, end) };
    at = end;
  }
}

/** Each copy has threads, virtual ids and string addresses of its own, as more code would. */
export function repeatedProfile(name: string, source: () => string, copies: number): () => string {
  return recipe(name, (path) => {
    const profile = fs.readFileSync(source());
    const pages = [...pagesOf(profile)];
    const stringBytes = pages.reduce(
      (sum, { stream, page }) => sum + (stream === STRINGS ? page.length - 5 : 0),
      0,
    );
    fs.writeFileSync(path, profile);
    for (let copy = 1; copy < copies; copy++) {
      const [ids, addresses] = [BigInt(copy * 2_000_000), BigInt(copy * stringBytes)];
      const started = new Set<number>();
      for (const { stream, page: original } of pages) {
        // A stream's header is written once. In the strings it does no harm, and keeps addresses simple.
        const header = stream !== STRINGS && !started.has(stream) ? 8 : 0;
        started.add(stream);
        const page = Buffer.concat([original.subarray(0, 5), original.subarray(5 + header)]);
        page.writeUInt32LE(page.length - 5, 1);
        const shift = (at: number, by: bigint) =>
          page.writeBigUInt64LE(page.readBigUInt64LE(at) + by, at);
        const isVirtual = (at: number): boolean => page.readBigUInt64LE(at) <= LAST_VIRTUAL_ID;
        for (let at = 5; stream === EVENTS && at < page.length; at += 32) {
          shift(at + 8, isVirtual(at + 8) ? ids : addresses);
          page.writeUInt32LE(page.readUInt32LE(at + 16) + copy * 1000, at + 16);
        }
        for (let at = 5; stream === INDEX && at < page.length; at += 16) {
          if (isVirtual(at)) shift(at, ids);
          shift(at + 8, addresses);
        }
        fs.appendFileSync(path, page);
      }
    }
  });
}

export function repeatedText(name: string, source: () => string, copies: number): () => string {
  return recipe(name, (path) =>
    shell(`for copy in $(seq ${copies}); do cat ${source()}; done > ${path}`),
  );
}

/** Each copy is another process. */
export function repeatedTrace(name: string, source: () => string, copies: number): () => string {
  return recipe(name, (path) => {
    const text = fs.readFileSync(source(), "latin1");
    const events = text.slice(text.indexOf("[") + 1, text.lastIndexOf("]"));
    for (let copy = 1; copy <= copies; copy++) {
      fs.appendFileSync(
        path,
        (copy === 1 ? "[" : ",") + events.replaceAll('"pid":', `"pid":${copy}`),
        "latin1",
      );
    }
    fs.appendFileSync(path, "]");
  });
}

export function longXrayLog(name: string, args: string): () => string {
  return recipe(name, (path) => {
    shell(
      `rm -f log.*; XRAY_OPTIONS=xray_logfile_base=log. ${xrayProgram()} ${args} 2> /dev/null; mv log.* ${path}`,
    );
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

export const largeProfile = (): string => crateOf(keyedBuild(), "syn");
export const usualProfile = (): string => crateOf(defaultBuild(), "syn");
