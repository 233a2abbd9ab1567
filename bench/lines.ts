// The places of functions against the debug information.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { cargo, copyOf, PROJECTS, storefront } from "./builds.ts";
import { heading, row, selftime } from "./measure.ts";
import { shell } from "./record.ts";

interface Row {
  name: string;
  self: number;
  place: string;
}

function read(program: string, args: string[], input?: string): string {
  return execFileSync(program, args, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 30,
    stdio: "pipe",
  });
}

function summary(report: string, ...options: string[]): Row[] {
  return JSON.parse(read(selftime, ["summarize", report, "--format", "json", ...options]));
}

/** By demangled name: the `file:line` of each function whose `fn` is written in the project. */
function writtenFunctions(program: string, folder: string): Map<string, string> {
  const filter = "grep -E 'DW_TAG|DW_AT_(linkage_name|name|decl_file|decl_line)'";
  const dump = read("bash", ["-c", `llvm-dwarfdump-19 --debug-info "$0" | ${filter}`, program]);
  const places = new Map<string, string>();
  const pattern =
    /linkage_name\t\("(.*)"\)\n.*name\t\("(\w+).*\n.*file\t\("(.*)"\)\n.*line\t\((\d+)/g;
  for (const [, symbol = "", name, path = "", line] of dump.matchAll(pattern)) {
    const file = isAbsolute(path) ? relative(folder, path) : path;
    if (file.startsWith("..")) continue;
    const above = readFileSync(join(folder, file), "utf8").split("\n").slice(0, Number(line));
    // What a macro's definition holds is generated, and is placed at the macro's use.
    const isInMacro = above.findLast((it) => /^\S/.test(it))?.startsWith("macro_rules!");
    if (above.at(-1)?.match(`fn ${name}\\b`) && !isInMacro) places.set(symbol, `${file}:${line}`);
  }
  const names = read("llvm-cxxfilt-19", [], [...places.keys()].join("\n")).split("\n");
  return new Map([...places.values()].map((place, at) => [names[at] ?? "", place]));
}

export async function lines(wanted: RegExp): Promise<void> {
  heading("Written functions", "Project", "Instances", "Time placed", "Elsewhere");
  for (const project of PROJECTS.filter(({ name }) => wanted.test(name))) {
    const folder = copyOf(project, "plain");
    const report = join(folder, "report.selftime");
    await cargo(folder, ["selftime", "-o", report]);
    const program = project === storefront ? "server" : project.name;
    const places = writtenFunctions(join(folder, "target/selftime/build/debug", program), folder);
    const written = summary(report, "--by", "function").filter(({ name }) => places.has(name));
    const time = (rows: Row[]): number => rows.reduce((sum, it) => sum + it.self, 0);
    const placed = written.filter(({ name, place }) => place === places.get(name));
    const elsewhere = written.filter(({ name, place }) => place && place !== places.get(name));
    const examples = elsewhere
      .slice(0, 9)
      .map((it) => `${it.name} at ${it.place}, not ${places.get(it.name)}`);
    const share = `${((100 * time(placed)) / time(written)).toFixed(1)}%`;
    row(project.name, written.length, share, [elsewhere.length, ...examples].join("; "));
  }
}

/** Records the program's crate alone, which is enough for its own profile. */
export async function coverage(): Promise<void> {
  heading("The work of storefront’s server that has an item, linking aside", "Build", "Share");
  const folder = copyOf(storefront, "plain");
  for (const [profile, target] of [
    ["dev", "debug"],
    ["release", "release"],
  ] as const) {
    const recording = join(folder, profile);
    const flags = [
      `-Zself-profile=${recording}`,
      "-Zself-profile-events=default,args",
      "-Zllvm-time-trace",
    ];
    await cargo(folder, ["rustc", "-p", "server", "--profile", profile, "--", ...flags], {
      RUSTC_BOOTSTRAP: "1",
    });
    shell(`mv target/${target}/deps/*.llvm_timings.json ${recording}`, folder);
    const items = summary(recording, "--by", "item");
    const named = items
      .filter(({ name }) => !name.startsWith("("))
      .reduce((sum, it) => sum + it.self, 0);
    const linking =
      summary(recording, "--by", "phase").find(({ name }) => name === "Link")?.self ?? 0;
    const nameless = (items.find(({ name }) => name === "(no item)")?.self ?? 0) - linking;
    row(profile, `${((100 * named) / (named + nameless)).toFixed(0)}%`);
  }
}
