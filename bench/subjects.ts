// What is timed: each kind of profile in three sizes, with its peers.
import { join } from "node:path";
import * as large from "./enlarge.ts";
import { releaseFolder } from "./measure.ts";
import * as profilers from "./profilers.ts";
import * as inputs from "./record.ts";

export const SIZES = ["small", "usual", "tenfold"] as const;
export type Size = (typeof SIZES)[number];

export interface Subject {
  title: string;
  inputs: Partial<Record<Size, () => string>>;
  /** selftime's command for what the peer does. */
  command: string;
  peer?: () => string[];
  tooLongForPeer?: Size;
  /** The sizes that speedscope opens. It takes no file over 512 MB, and no trace over 10 MB. */
  speedscope?: Size[];
  /** It is there to check the others, and only its load is timed. */
  isControl?: boolean;
}

const analyzeme = (): string[] => [join(releaseFolder, "examples/analyzeme")];
const collapse = (): string[] => [join(inputs.inferno(), "bin/inferno-collapse-perf")];
const flamegraph = (): string[] => [join(inputs.inferno(), "bin/inferno-flamegraph")];
const account = (): string[] => ["llvm-xray-19", "account"];

const pprof = (): string[] => [join(profilers.pprof(), "pprof"), "-top"];

const crate = (build: () => string, name: string) => (): string => inputs.crateOf(build(), name);
const plainProfile = crate(inputs.defaultBuild, "syn");
export const keyedProfile: () => string = crate(inputs.keyedBuild, "syn");
export const smallProfile: () => string = crate(inputs.defaultBuild, "quote");
const trace = crate(inputs.chromeTraces, "regex_syntax");
/** The most of it that speedscope opens. */
export const deepPerf: () => string = inputs.firstLines("deep-start.perf", inputs.deepPerf, 400);
const FLIGHT = "buffer_size=2097152:buffer_max=400";

const SUBJECTS: Subject[] = [
  {
    title: "self-profile",
    inputs: {
      small: smallProfile,
      usual: plainProfile,
      tenfold: large.repeatedProfile("default-x10.mm_profdata", plainProfile, 10),
    },
    command: "summarize",
    peer: analyzeme,
  },
  {
    title: "self-profile with keys",
    inputs: {
      small: crate(inputs.keyedBuild, "quote"),
      usual: keyedProfile,
      tenfold: large.repeatedProfile("keys-x10.mm_profdata", keyedProfile, 10),
    },
    command: "summarize",
    peer: analyzeme,
  },
  {
    title: "self-profile with keys, another crate",
    inputs: { usual: crate(inputs.keyedBuild, "regex_automata") },
    command: "summarize",
    peer: analyzeme,
    isControl: true,
  },
  {
    title: "perf, deep",
    inputs: {
      small: inputs.firstLines("deep-small.perf", inputs.deepPerf, 10),
      usual: deepPerf,
      tenfold: large.repeatedText("deep-x10.perf", deepPerf, 10),
    },
    command: "fold",
    peer: collapse,
    speedscope: ["small", "usual"],
  },
  {
    title: "perf, shallow",
    inputs: {
      small: inputs.firstLines("shallow-small.perf", inputs.shallowPerf, 7),
      usual: inputs.shallowPerf,
      tenfold: large.repeatedText("shallow-x10.perf", inputs.shallowPerf, 10),
    },
    command: "fold",
    peer: collapse,
    speedscope: ["small", "usual"],
  },
  {
    title: "perf, another program",
    inputs: { usual: inputs.systemPerf },
    command: "fold",
    peer: collapse,
    speedscope: ["usual"],
    isControl: true,
  },
  {
    title: "folded",
    inputs: {
      small: inputs.foldedOf("shallow.folded", inputs.shallowPerf),
      usual: inputs.folded,
      tenfold: large.repeatedText("deep-x10.folded", inputs.folded, 10),
    },
    command: "chart",
    peer: flamegraph,
    speedscope: ["small", "usual"],
  },
  {
    title: "XRay basic",
    inputs: {
      small: inputs.xrayLog("basic-small.xray", "basic 1000 t"),
      usual: inputs.xrayLog("basic.xray", "basic 40000 t"),
      tenfold: inputs.xrayLog("basic-x10.xray", "basic 400000 t"),
    },
    command: "account",
    peer: account,
  },
  {
    title: "XRay FDR",
    inputs: {
      small: inputs.xrayLog("fdr-small.xray", `fdr 4000 t ${FLIGHT}`),
      usual: inputs.xrayLog("fdr.xray", `fdr 46500 t ${FLIGHT}`),
      tenfold: inputs.xrayLog("fdr-x10.xray", `fdr 465000 t ${FLIGHT}`, "true"),
    },
    command: "account",
    peer: account,
    tooLongForPeer: "tenfold",
  },
  {
    title: "Chrome trace",
    inputs: {
      small: crate(inputs.chromeTraces, "memchr"),
      usual: trace,
      tenfold: large.repeatedTrace("trace-x10.json", trace, 10),
    },
    command: "summarize",
    speedscope: ["small"],
  },
  {
    title: "pprof",
    inputs: { small: profilers.goCpu, usual: profilers.goHeap },
    command: "summarize",
    peer: pprof,
    speedscope: ["small", "usual"],
  },
  {
    title: "V8",
    inputs: { usual: profilers.cpuProfile },
    command: "summarize",
    speedscope: ["usual"],
  },
  {
    title: "speedscope",
    inputs: { usual: profilers.pySpy },
    command: "summarize",
    speedscope: ["usual"],
  },
  { title: "samply", inputs: { usual: profilers.samply }, command: "summarize" },
];

export interface Case extends Subject {
  size: Size;
  input: () => string;
}

/** The cases whose “title, size” matches. */
export function cases(wanted: RegExp): Case[] {
  const all = SUBJECTS.flatMap((subject) =>
    SIZES.flatMap((size) => {
      const input = subject.inputs[size];
      const peer = size === subject.tooLongForPeer ? undefined : subject.peer;
      return input ? [{ ...subject, peer, size, input }] : [];
    }),
  );
  return all.filter(({ title, size }) => wanted.test(`${title}, ${size}`));
}
