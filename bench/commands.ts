// Each feature through the command line. Every command loads its input anew.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { grid } from "./grid.ts";
import { GROUPINGS, RULES, selftime, tryCommand } from "./measure.ts";
import { inputs } from "./record.ts";

const rules = join(inputs, "bench.rules");

const COMMANDS: Record<string, (path: string) => string[]> = {
  summarize: (path) => ["summarize", path],
  ...Object.fromEntries(
    GROUPINGS.map((by) => [`--by ${by}`, (path: string) => ["summarize", path, "--by", by]]),
  ),
  "--by key --top": (path) => ["summarize", path, "--by", "key", "--top", "10"],
  "--rules": (path) => ["summarize", path, "--rules", rules],
  "--from --to": (path) => ["summarize", path, "--from", "100ms", "--to", "300ms"],
  "--format csv": (path) => ["summarize", path, "--format", "csv"],
  diff: (path) => ["diff", path, path],
  "account --sort": (path) => ["account", path, "--sort", "99p"],
  fold: (path) => ["fold", path],
  chart: (path) => ["chart", path],
  trace: (path) => ["trace", path],
};

export function commands(wanted: RegExp): Promise<void> {
  return grid("Commands, loading included", wanted, Object.keys(COMMANDS), async ({ input }) => {
    const path = input();
    writeFileSync(rules, RULES);
    // Once, to have the file in the system's cache.
    tryCommand([selftime, "summarize", path]);
    const times = Object.entries(COMMANDS).flatMap(([name, args]): [string, number][] => {
      const sample = tryCommand([selftime, ...args(path)]);
      return "refusal" in sample ? [] : [[name, sample.ms]];
    });
    return new Map(times);
  });
}
