// Browsers compile wasm as it is first called, and optimise a function only once it has run for a
// while. Reading some profiles ahead of time spares the user's first file both waits, since all
// workers share the compiled code.
import type { Library, Query, Viewer } from "../wasm/selftime.js";
import { readerOf } from "./source.ts";

const OPTIONS = { deduceSiblingCalls: true, keepGoing: true };

function repeat(count: number, text: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => text(index)).join("");
}

function perfText(): Uint8Array {
  const frame = (id: number): string =>
    `\t    ${(0x7f0000000000 + id * 7).toString(16)} warm::up::function_${id % 3001}+0x${id % 97} (/lib/libwarm.so)\n`;
  const sample = (index: number): string =>
    `warm  ${1000 + (index % 5)}  ${index}.000001:     111111 cpu-clock: \n${repeat(6, (depth) => frame((index % (9000 >> (2 * depth))) + depth))}\n`;
  return new TextEncoder().encode(repeat(8000, sample));
}

/** Calls of a few functions, in basic mode or in one flight-recorder buffer. */
function xrayLog(isBasic: boolean): Uint8Array {
  const record = (index: number): number[] => {
    const [id, isExit] = [1 + ((index >> 1) % 5), index & 1];
    return isBasic
      ? [isExit << 24, id, ((index * index) % 97) + index * 100, 0, 1, 1, 0, 0]
      : [(id << 4) | (isExit << 1), (index * index) % 97];
  };
  const records = Array.from({ length: 40_000 }, (_, index) => record(index)).flat();
  const header = [isBasic ? 3 : 0x10005, 0, 1e9, 0, 0, 0, 0, 0];
  const extents = 0x0f | ((records.length * 4 + 32) << 8);
  const [newBuffer, newCpu] = [0x101, 0x05];
  const preamble = [extents, newBuffer, newCpu].flatMap((word) => [word, 0, 0, 0]);
  return new Uint8Array(new Uint32Array(header.concat(isBasic ? [] : preamble, records)).buffer);
}

export async function warmUp(library: Library, viewer: Viewer, example: Blob): Promise<void> {
  /** Returns the last profile's id. Its report is number 0. */
  const read = (bytes: Uint8Array, times: number, ...queries: Query[]): number => {
    let id = 0;
    for (let time = 0; time < times; time++) {
      library.open("", bytes.length, readerOf(bytes), bytes, OPTIONS);
      library.push(bytes);
      const [found] = library.finish();
      if (found?.kind !== "profile") throw new Error("A warm-up profile cannot be read.");
      id = found.id;
      for (const query of queries) {
        viewer.add(0, query, [], [library.part(id, query)]);
        viewer.rows(
          { report: 0, kind: query.latency ? "latency" : "summary", sort: undefined, search: "" },
          0,
          40,
        );
      }
    }
    return id;
  };
  const bytesOf = async (body: BodyInit): Promise<Uint8Array> =>
    new Uint8Array(await new Response(body).arrayBuffer());

  const profile = await bytesOf(example.stream().pipeThrough(new DecompressionStream("gzip")));
  const id = read(profile, 24, {}, { grouping: "phase" });
  viewer.overview(0);
  read(perfText(), 4, {}, { stacks: true });
  read(await bytesOf(viewer.exportFolded(0)), 4, {});
  for (const isBasic of [true, false])
    read(xrayLog(isBasic), 4, { latency: { recursiveOnly: false, pooled: false } });
  read(
    await bytesOf(library.exportTrace(id, {}, { title: "", position: 0, count: 1, minimumNs: 0 })),
    3,
  );
  read(profile, 8, { grouping: "item" }, { grouping: "key" });
  const stacks = library.part(read(perfText(), 1), { stacks: true });
  for (let time = 0; time < 8; time++) {
    viewer.add(0, { stacks: true }, [stacks], [stacks]);
    viewer.chartRows({ report: 0, style: { inverted: false, bySelf: false } });
  }
}
