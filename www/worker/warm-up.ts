// Browsers compile wasm as it is first called, and optimise a function only once it has run for a
// while. Reading some profiles ahead of time spares the user's first file both waits, since all
// workers share the compiled code.
import {
  type EntryId,
  Planner,
  type ProfileStore,
  type Query,
  type Role,
  type Viewer,
} from "../wasm/selftime.js";
import { readerOf } from "./source.ts";

const OPTIONS = { deduceSiblingCalls: true, keepGoing: true };
const FILE = {
  id: 0,
  batch: 0,
  path: "",
  isFound: false,
  isExample: false,
  side: undefined,
  url: undefined,
  size: 0,
  modifiedMs: undefined,
};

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

export async function warmUp(store: ProfileStore, viewer: Viewer, example: Blob): Promise<void> {
  const id: EntryId = { file: 0, index: 0 };
  let described: Uint8Array = new Uint8Array();
  /** The last profile that was read, on each of these sides. */
  const sidesOf = (...roles: (Role | undefined)[]): Uint8Array => {
    const planner = new Planner();
    planner.open(roles.map((side, id) => ({ ...FILE, id, side, described })));
    planner.listing({});
    const plan = planner.plan({});
    if (!plan) throw new Error("A warm-up profile cannot be read.");
    return plan.sides.packed;
  };
  /** Loads a profile as that id, and makes its report number 0. */
  const read = (bytes: Uint8Array, times: number, ...queries: Query[]): void => {
    for (let time = 0; time < times; time++) {
      store.open(id.file, "", bytes.length, readerOf(bytes), bytes, OPTIONS);
      store.push(bytes);
      described = store.finish().described;
      for (const query of queries) {
        const sides = sidesOf(undefined);
        const chosen =
          query.keyLimit && viewer.chooseKeys(query, sides, [store.keyWeights(id, query)]);
        const answer = chosen ? store.answerByKey(id, query, chosen) : store.answer(id, query);
        viewer.add(0, query, sides, [], [answer]);
        const kind = query.latency ? "latency" : "summary";
        viewer.rows({ report: 0, kind, sort: undefined, search: "" }, 0, 40);
      }
    }
  };
  const bytesOf = async (body: BodyInit): Promise<Uint8Array> =>
    new Uint8Array(await new Response(body).arrayBuffer());

  const profile = await bytesOf(example.stream().pipeThrough(new DecompressionStream("gzip")));
  read(profile, 40, {}, { grouping: "phase" });
  viewer.ranking(0);
  const trace = store.exportTrace(id, {}, { title: "", position: 0, count: 1, minimumNs: 0 });
  read(perfText(), 4, {}, { stacks: true });
  read(await bytesOf(viewer.exportFolded(0)), 4, {});
  for (const isBasic of [true, false])
    read(xrayLog(isBasic), 4, { latency: { recursiveOnly: false, pooled: false } });
  read(await bytesOf(trace), 3);
  read(profile, 12, { grouping: "item" }, { grouping: "key", keyLimit: 1000 });
  read(perfText(), 1);
  const stacks = store.answer(id, { stacks: true });
  const diff = sidesOf("base", "change");
  for (let time = 0; time < 8; time++) {
    viewer.add(0, { stacks: true }, diff, [stacks], [stacks]);
    viewer.chartOutline({ report: 0, kind: "upright", bySelf: false }, false);
  }
}
