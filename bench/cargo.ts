// `cargo selftime`: what recording costs, and whether its findings, critical path and gate hold.
import { spawn, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Build, cargo, copyOf, diskus, PROJECTS, type Project } from "./builds.ts";
import { heading, middle, row, selftime } from "./measure.ts";

const RUNS = Number(process.env.RUNS ?? 3);
const LESS_DEBUG_INFORMATION = "Write less debug information";

interface Finding {
  name: string;
  saving: number;
  wall_saving: number;
}

/** A plain build, a recorded one, and a plain one after each of two findings was followed. */
type Round = Record<"plain" | "recorded" | "dropped" | "lineTables", Build>;

async function rounds(project: Project): Promise<Round[]> {
  const [folder, changed] = [copyOf(project, "plain"), copyOf(project, "changed")];
  project.follow(changed);
  const all: Round[] = [];
  while (all.length < RUNS) {
    all.push({
      plain: await cargo(folder, ["build"]),
      recorded: await cargo(folder, ["selftime", "--format", "json"]),
      dropped: await cargo(changed, ["build"]),
      lineTables: await cargo(folder, ["build"], { CARGO_PROFILE_DEV_DEBUG: "line-tables-only" }),
    });
  }
  return all;
}

function against(value: number, reference: number): string {
  const percent = 100 * (value / reference - 1);
  return `${value.toFixed(1)} (${percent > 0 ? "+" : ""}${percent.toFixed(0)}%)`;
}

function findingsOf({ recorded }: Round): Finding[] {
  return JSON.parse(recorded.output);
}

export async function recording(wanted: RegExp): Promise<void> {
  const costs: string[][] = [];
  const savings: string[][] = [];
  for (const project of PROJECTS.filter(({ name }) => wanted.test(name))) {
    const all = await rounds(project);
    const of = (figure: (round: Round) => number): number => middle(all.map(figure));
    const first = all.flatMap(findingsOf).find(({ name }) => /^(Drop|Trim|Use one)/.test(name));
    if (first?.name !== project.finding) throw new Error(`${first?.name} comes first now.`);
    const plain = of((it) => it.plain.cpu);
    const recorded = of((it) => it.recorded.cpu);
    const after = of((it) => it.recorded.afterCargo);
    costs.push([project.name, plain.toFixed(1), against(recorded, plain), after.toFixed(1)]);
    const changes = [
      [project.finding, "dropped"],
      [LESS_DEBUG_INFORMATION, "lineTables"],
    ] as const;
    for (const [name, build] of changes) {
      const figures = [
        ["cpu", "saving"],
        ["wall", "wall_saving"],
      ] as const;
      const cells = figures.flatMap(([figure, column]) => {
        const saved = of((it) => it.plain[figure] - it[build][figure]);
        const predicted = of((it) => findingsOf(it).find((it) => it.name === name)?.[column] ?? 0);
        return [saved.toFixed(1), against(predicted / 1e9, saved)];
      });
      savings.push([project.name, name, ...cells]);
    }
  }
  heading("Recording, in s", "Project", "CPU, plain", "CPU, recorded", "After cargo’s end");
  for (const cells of costs) row(...cells);
  const columns = ["CPU saved", "Predicted", "Wall time saved", "Predicted"];
  heading("Findings, in s", "Project", "Finding", ...columns);
  for (const cells of savings) row(...cells);
}

interface TimedUnit {
  i: number;
  name: string;
  start: number;
  duration: number;
  unblocked_units: number[];
  unblocked_rmeta_units: number[];
}

/** From the unit that ended last, back through those that let each start. */
function chainOf(units: TimedUnit[]): TimedUnit[] {
  const chain = units.toSorted((a, b) => b.start + b.duration - a.start - a.duration).slice(0, 1);
  for (;;) {
    const id = chain[0]?.i ?? -1;
    const before = units.find((it) =>
      [...it.unblocked_units, ...it.unblocked_rmeta_units].includes(id),
    );
    if (!before) return chain;
    chain.unshift(before);
  }
}

/** With a job for every unit, the chain in cargo's own timings is the critical path. */
export async function criticalPath(wanted: RegExp): Promise<void> {
  heading("Critical paths", "Project", "By", "Path", "s");
  for (const project of PROJECTS.filter(({ name }) => wanted.test(name))) {
    const folder = copyOf(project, "plain");
    const { output } = await cargo(folder, ["selftime", "build", "--timings", "--jobs", "100"]);
    const html = join(folder, "target/selftime/build/cargo-timings/cargo-timing.html");
    const data = readFileSync(html, "utf8").match(/const UNIT_DATA = (\[.*?\]);/s)?.[1];
    const chain = chainOf(JSON.parse(data ?? "[]"));
    const length = chain.reduce((end, it) => Math.max(end, it.start + it.duration), 0);
    const names = chain.map(({ name }) => name).join(" → ");
    row(project.name, "cargo", names, (length - (chain[0]?.start ?? 0)).toFixed(1));
    const path = output.match(/^On the critical path: (.*)/m)?.[1] ?? "";
    const seconds = Number(output.match(/^Critical path: ([\d.]+) s/m)?.[1]);
    row("", "selftime", path.replaceAll(/ \([\d.]+ .?s\)/g, ""), seconds.toFixed(1));
  }
}

/** It uses as much CPU time as `ADDED_MS` says. */
const SPINNING_SCRIPT = `fn main() {
    let added: u64 = std::env::var("ADDED_MS").unwrap().parse().unwrap();
    let used = || std::fs::read_to_string("/proc/self/schedstat").unwrap();
    while used().split(' ').next().unwrap().parse::<u64>().unwrap() < added * 1_000_000 {}
}`;

/** Each recording is judged against the one before it, while another build runs without a pause. */
export async function gate(): Promise<void> {
  const folder = copyOf(diskus, "gate");
  writeFileSync(join(folder, "spin.rs"), SPINNING_SCRIPT);
  const manifest = join(folder, "Cargo.toml");
  writeFileSync(
    manifest,
    readFileSync(manifest, "utf8").replace(/^build = .*/m, 'build = "spin.rs"'),
  );
  const loop = "while :; do rm -rf target; cargo build -q; done";
  const load = spawn("bash", ["-c", loop], { cwd: copyOf(diskus, "load"), detached: true });
  heading("The gate at 5%, on a busy machine", "Added", "Verdict");
  try {
    let cpuMs = 0;
    for (const [at, percent] of [...Array(11).fill(0), 10].entries()) {
      const ADDED_MS = ((cpuMs * percent) / 100).toFixed(0);
      const args = ["selftime", "--runs", "3", "-o", `${at}.selftime`];
      const { output } = await cargo(folder, args, { ADDED_MS });
      cpuMs = 1000 * Number(output.match(/^CPU time: ([\d.]+) s/m)?.[1]);
      if (at === 0) continue;
      const diff = ["diff", `${at - 1}.selftime`, `${at}.selftime`, "--fail-above", "5"];
      const { stdout } = spawnSync(selftime, diff, { cwd: folder, encoding: "utf8" });
      row(`${percent}%`, stdout.split("\n")[0] ?? "");
    }
  } finally {
    if (load.pid) process.kill(-load.pid);
  }
}
