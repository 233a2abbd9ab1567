// Each load beside its peers: they take turns, and the median counts.
import type { Browser } from "puppeteer-core";
import {
  heading,
  median,
  megabytesOf,
  pause,
  RUNS,
  row,
  type Sample,
  selftime,
  timeCommand,
  timePage,
  timeReading,
  timeSpeedscope,
} from "./measure.ts";
import { cases } from "./subjects.ts";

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
  for (const { title, size, input, command, peer, speedscope } of cases(wanted)) {
    const path = input();
    // Into the system's cache, or the first contender would pay for the disk.
    timeCommand(["cat", path]);
    const contenders: Record<string, (() => Sample | Promise<Sample>) | undefined> = {
      peer: peer && (() => timeCommand([...peer(), path])),
      speedscope:
        speedscope?.includes(size) && !process.env.NO_SPEEDSCOPE
          ? () => timeSpeedscope(browser, path)
          : undefined,
      reading: () => timeReading(browser, path),
      page: () => timePage(browser, path),
      line: () => pause().then(() => timeCommand([selftime, command, path])),
    };
    const samples = new Map<string, Sample[]>();
    for (let run = 0; run < (size === "tenfold" ? 1 : RUNS); run++) {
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
