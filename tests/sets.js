// Sets of files as people bring them, and what each has to come to.
import { mkdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { selftime } from "./command.js";
import { fixture, kiln, scratch, shop } from "./support.js";

const read = (path) => readFileSync(path);

/** Writes files into a new folder, each a day later than the one before. Returns a path maker. */
function folder(name, files) {
  const at = (path = "") => join(scratch, name, path);
  for (const [day, [path, content]] of Object.entries(files).entries()) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), content);
    const modified = new Date(2026, 0, day + 1);
    utimesSync(at(path), modified, modified);
  }
  return at;
}

const stacks = (weight) => `main;f ${weight}\n`;

/** Samples of one frame each: thread name and id, event, period, function. */
function perf(...samples) {
  const sample = ([thread, event, period, name], at) =>
    `${thread} ${at + 1}.000000: ${period} ${event}:\n\t10 ${name} (/bin/app)\n\n`;
  return samples.map(sample).join("");
}

function clang(source, microseconds) {
  const span = (name, dur, args) => ({ pid: 1, tid: 1, ph: "X", ts: 0, dur, name, args });
  const traceEvents = [
    span("OptModule", microseconds / 2, { detail: source }),
    span("ExecuteCompiler", microseconds),
    { pid: 1, tid: 1, ph: "M", name: "process_name", args: { name: "clang" } },
  ];
  return JSON.stringify({ traceEvents, beginningOfTime: 1e15 + microseconds });
}

/** One call of function 1, at a tick a millisecond. */
const xray = (ticks) => `---
header: { version: 1, type: 0, constant-tsc: true, nonstop-tsc: true, cycle-frequency: 1000 }
records:
  - { type: 0, func-id: 1, cpu: 0, thread: 1, kind: function-enter, tsc: 10 }
  - { type: 0, func-id: 1, cpu: 0, thread: 1, kind: function-exit, tsc: ${10 + ticks} }
...
`;

const xrayMap = (...names) =>
  names
    .map((name, at) => `- { id: ${at + 1}, always-instrument: true, function-name: ${name} }\n`)
    .join("");

/** The same two sides as a parent folder and as a zip. The base is the newer, and comes last. */
function bothSides(title, base, change, shows) {
  const under = (side, files) =>
    Object.entries(files).map(([name, content]) => [`${side}/${name}`, Buffer.from(content)]);
  const files = Object.fromEntries([...under("after", change), ...under("before", base)]);
  const parent = folder(title, files);
  const zip = folder(`${title} zipped`, { "both.zip": zipSync(files) })("both.zip");
  return [
    { title: `a parent folder of ${title}`, drop: [parent()], isDiff: true, shows },
    { title: `a zip of ${title}`, drop: [zip], isDiff: true, shows },
    {
      title: `two folders of ${title}`,
      drop: [parent("before"), parent("after")],
      isDiff: true,
      shows,
    },
  ];
}

/** Three runs against two that are each 40% slower. */
function uneven(title, run) {
  const weights = { "a/1": 99, "a/2": 100, "a/3": 101, "b/1": 139, "b/2": 141 };
  const files = Object.entries(weights).map(([name, weight]) => [name, run(weight)]);
  const at = folder(title, Object.fromEntries(files));
  const sides = { drop: [at("a"), at("b")], isDiff: true };
  return [
    { ...sides, title: `uneven ${title} as runs`, options: { as: "runs" }, shows: ["+40.0%"] },
    { ...sides, title: `uneven ${title} as parts`, options: { as: "parts" }, shows: ["-6.7%"] },
  ];
}

function countedOnce() {
  const text = read(fixture("perf/callgraph-threads.txt"));
  const copies = folder("copies", { "perf.txt": text, "perf.txt.gz": gzipSync(text) });
  const exported = folder("exported", {
    "kiln.mm_profdata": read(kiln),
    "kiln.json": selftime("summarize", kiln, "--json", "-o", "-").stdout,
    "kiln.trace.json": selftime("trace", kiln).stdout,
    "kiln.folded": selftime("fold", kiln).stdout,
  });
  const linked = folder("linked", { "monday/run": stacks(17) });
  symlinkSync("monday/run", linked("latest"));
  return [
    { title: "a file beside its .gz", drop: [copies()], sameAs: copies("perf.txt") },
    { title: "a profile with its exports", drop: [exported()], sameAs: kiln },
    { title: "a `latest` link", drop: [linked()], sameAs: linked("monday/run") },
  ];
}

function perfDiffs() {
  const at = folder("events", {
    before: perf(
      ["app 10", "cpu-clock:u", 4e6, "f"],
      ["app 10", "page-faults:u", 7, "g"],
      ["app 10", "page-faults:u", 7, "g"],
      ["app 10", "page-faults:u", 7, "g"],
      ["pool 11", "cpu-clock:u", 1e6, "h"],
    ),
    after: perf(
      ["app 20", "cpu-clock:u", 3e6, "f"],
      ["app 20", "cpu-clock:u", 3e6, "f"],
      ["pool 21", "cpu-clock:u", 2e6, "h"],
      ["app 20", "page-faults:u", 7, "g"],
    ),
  });
  const sides = { drop: [at("before"), at("after")], isDiff: true };
  return [
    { ...sides, title: "different commonest events", shows: ["5.00 ms → 8.00 ms"] },
    {
      ...sides,
      title: "an event named without its modifier",
      options: { event: "page-faults" },
      shows: ["21 → 7"],
    },
    {
      ...sides,
      title: "a thread chosen by the id that one side gives it",
      options: { event: "cpu-clock", thread: "21" },
      shows: ["1.00 ms → 2.00 ms"],
    },
  ];
}

const cart = fixture("rustc/cart-clang-time-trace.json.gz");
const buildFolder = folder("build", {
  ".gitkeep": "",
  "README.txt": "Built on 3 March 2027\nNeeds clang 19\n",
  "TODO.txt": "drop the old parser\nhide debug output\n",
  "cart.json": gunzipSync(read(cart)),
  "cart.o": read(process.execPath).subarray(0, 4096),
  "compile_commands.json": '[{"directory":"/b","command":"cc -c cart.cpp","file":"cart.cpp"}]',
});
const sources = folder("sources", { "a.json": clang("a.c", 5000), "b.json": clang("b.c", 4000) });
const incremental = folder("incremental", {
  1: read(shop("incr-first")),
  2: read(shop("incr-second")),
});
const zipped = { "shop-after": read(shop("after")), "shop-before": read(shop("before")) };
const partlyKeyed = [fixture("rustc/build-before/till-0025643.mm_profdata.gz"), shop("default")];

/**
 * `drop` is dragged onto the page and given to `summarize`, or with `isDiff` to `diff`. `options` are
 * link parameters and flags alike. The page then `shows` these words, or the table is the `sameAs` one file's.
 */
export const SETS = [
  {
    title: "runs in their own folders",
    drop: [fixture("reported/33-mm-runs-in-own-folders")],
    shows: ["3 runs, averaged", "1.000 s"],
  },
  { title: "runs in one folder", drop: [fixture("rustc/repeat")], shows: ["5 runs, averaged"] },
  { title: "a build", drop: [fixture("rustc/build-before")], shows: ["2 crates, added"] },
  {
    title: "two builds",
    drop: [fixture("rustc/build-before"), fixture("rustc/build-after")],
    isDiff: true,
    shows: ["2 crates, added"],
  },
  {
    title: "a clean and an incremental build in one folder",
    drop: [incremental()],
    isDiff: true,
    shows: ["incremental build"],
  },
  ...bothSides(
    "clang traces",
    { "a.json": clang("a.c", 5000), "b.json": clang("b.c", 3000) },
    { "a.json": clang("a.c", 6000), "b.json": clang("b.c", 4000) },
    ["8.00 ms → 10.00 ms"],
  ),
  ...bothSides("folded stacks", { run: stacks(50) }, { run: stacks(70) }, ["50 → 70"]),
  ...bothSides(
    "XRay logs, each with its map",
    { log: xray(5), map: xrayMap("slow", "quick") },
    { log: xray(2), map: xrayMap("quick", "slow") },
    ["slow-5.00 msgone", "quick+2.00 msnew"],
  ),
  {
    title: "a zip of two self-profiles",
    drop: [folder("shop", { "shop.zip": zipSync(zipped) })("shop.zip")],
    isDiff: true,
    shows: ["2.268 s → 1.881 s"],
  },
  {
    title: "a folded file with two columns",
    drop: [folder("columns", { both: "main;old 9 0\nmain;hot 10 40\n" })("both")],
    isDiff: true,
    shows: ["19 → 40"],
  },
  ...uneven("folded stacks", stacks),
  ...uneven("perf runs", (period) => perf(["app 1", "cycles", period, "f"])),
  ...countedOnce(),
  {
    title: "clang traces of two sources",
    drop: [sources("a.json"), sources("b.json")],
    shows: ["2 files, added", "9.00 ms"],
  },
  ...perfDiffs(),
  { title: "a clang trace with headers", drop: [fixture("rustc/cart-clang-time-trace.json.gz")] },
  { title: "a pprof profile with labels", drop: [fixture("profilers/go-cpu.pb.gz")] },
  {
    title: "a heap profile, by another event",
    drop: [fixture("profilers/go-heap.pb.gz")],
    options: { event: "alloc_objects" },
  },
  { title: "a V8 profile", drop: [fixture("profilers/node.cpuprofile")] },
  { title: "a build in which one crate has keys", drop: partlyKeyed, shows: ["2 crates, added"] },
  {
    title: "a build folder with other files",
    drop: [buildFolder()],
    shows: ["5 other files left out"],
    sameAs: cart,
  },
];

export { folder, partlyKeyed, perf, stacks };
