// Each load beside its peers: they take turns, five times, and the median counts.
import { join } from "node:path";
import type { Browser } from "puppeteer-core";
import { root } from "../scripts/shell.ts";
import { largeProfile, usualProfile } from "./enlarge.ts";
import {
  heading,
  median,
  megabytesOf,
  row,
  type Sample,
  selftime,
  timeCommand,
  timePage,
  timeReading,
  timeSpeedscope,
} from "./measure.ts";
import * as inputs from "./record.ts";

interface Case {
  title: string;
  input: () => string;
  command: string;
  peer?: () => string[];
  speedscope?: boolean;
}

const RUNS = Number(process.env.RUNS ?? 5);
const analyzeme = (): string[] => [join(root, "target/release/examples/analyzeme")];
const collapse = (): string[] => [join(inputs.inferno(), "bin/inferno-collapse-perf")];
const flamegraph = (): string[] => [join(inputs.inferno(), "bin/inferno-flamegraph")];
const account = (): string[] => ["llvm-xray-19", "account"];

const CASES: Case[] = [
  {
    title: "self-profile with arguments",
    input: largeProfile,
    command: "summarize",
    peer: analyzeme,
  },
  {
    title: "self-profile, default events",
    input: usualProfile,
    command: "summarize",
    peer: analyzeme,
  },
  {
    title: "self-profile, another crate",
    input: () => inputs.crateOf(inputs.keyedBuild(), "regex_automata"),
    command: "summarize",
    peer: analyzeme,
  },
  {
    title: "self-profile, small",
    input: () => inputs.crateOf(inputs.defaultBuild(), "quote"),
    command: "summarize",
    peer: analyzeme,
  },
  { title: "perf, deep", input: inputs.deepPerf, command: "fold", peer: collapse },
  {
    title: "perf, shallow",
    input: inputs.shallowPerf,
    command: "fold",
    peer: collapse,
    speedscope: true,
  },
  {
    title: "perf, deep, first 400 MB",
    input: inputs.deepPerfStart,
    command: "fold",
    peer: collapse,
    speedscope: true,
  },
  { title: "folded", input: inputs.folded, command: "chart", peer: flamegraph, speedscope: true },
  { title: "XRay basic", input: inputs.basicLog, command: "account", peer: account },
  { title: "XRay FDR", input: inputs.fdrLog, command: "account", peer: account },
  {
    title: "Chrome trace, too long for speedscope",
    input: inputs.chromeTrace,
    command: "summarize",
  },
  {
    title: "Chrome trace",
    input: () => inputs.crateOf(inputs.chromeTraces(), "memchr"),
    command: "summarize",
    speedscope: true,
  },
];

export async function loads(browser: Browser, wanted: RegExp): Promise<void> {
  heading(
    "Loads, in ms, with peak memory",
    "Input",
    "MB",
    "Native peer",
    "speedscope",
    "Reading alone",
    "Page",
    "Command line",
  );
  for (const { title, input, command, peer, speedscope } of CASES.filter(({ title }) =>
    wanted.test(title),
  )) {
    const path = input();
    const contenders: Record<string, (() => Sample | Promise<Sample>) | undefined> = {
      peer: peer && (() => timeCommand([...peer(), path])),
      speedscope:
        speedscope && !process.env.NO_SPEEDSCOPE ? () => timeSpeedscope(browser, path) : undefined,
      reading: () => timeReading(browser, path),
      page: () => timePage(browser, path),
      line: () => timeCommand([selftime, command, path]),
    };
    const samples = new Map<string, Sample[]>();
    for (let run = 0; run < RUNS; run++) {
      for (const [name, time] of Object.entries(contenders)) {
        if (time) samples.set(name, [...(samples.get(name) ?? []), await time()]);
      }
    }
    const result = (name: string): Sample => median(samples.get(name) ?? []);
    const ratio = (slow: string, fast: string): string[] =>
      samples.has(slow) ? [`${(result(slow).ms / result(fast).ms).toFixed(1)}x`] : [];
    const cell = (name: string, ...notes: string[]): string => {
      const { ms, megabytes } = result(name);
      const all = [...notes, ...(megabytes > 0 ? [`${megabytes.toFixed(0)} MB`] : [])];
      return samples.has(name)
        ? `${ms.toFixed(0)}${all.length > 0 ? ` (${all.join(", ")})` : ""}`
        : "";
    };
    row(
      title,
      megabytesOf(path),
      cell("peer"),
      cell("speedscope", ...ratio("speedscope", "page")),
      cell("reading"),
      cell("page", ...ratio("peer", "page")),
      cell("line", ...ratio("peer", "line")),
    );
  }
}
