// perf's own file, beside the ways in which perf turns it into an answer.
import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "puppeteer-core";
import { openPage } from "../scripts/browser.ts";
import { root } from "../scripts/shell.ts";
import {
  heading,
  megabytesOf,
  middle,
  pause,
  RUNS,
  row,
  selftime,
  timeCommand,
  timePick,
} from "./measure.ts";
import { cargoProject, inferno, recipe, shell, typeCheck } from "./record.ts";

const RECORD = "perf record -q -e cpu-clock";

/** Optimized Rust with debug information, most of whose frames are inlined. */
const parser = recipe("parse", (path) => {
  const project = cargoProject();
  copyFileSync(join(root, "bench/workloads/parse.rs"), join(project, "src/main.rs"));
  shell(
    "RUSTFLAGS=-Cforce-frame-pointers CARGO_PROFILE_RELEASE_DEBUG=true cargo build -q --release",
    project,
  );
  shell(`mv target/release/subject ${path}`, project);
});

const parsing = (name: string, flags: string, seconds: number): (() => string) =>
  recipe(name, (path) => {
    const source = join(root, "crate/src/inputs/plan.rs");
    shell(
      `mkdir ${path}; ${RECORD} ${flags} -o ${path}/perf.data ${parser()} ${source} ${seconds}`,
    );
    shell(`cp ${parser()} ${path}`);
  });

const typeChecking = recipe("perf-data-tsc", (path) => {
  shell(
    `mkdir ${path}; ${RECORD} -g -F 7500 -o ${path}/perf.data -- ${typeCheck("--perf-basic-prof")}`,
  );
  shell(`cp $(ls -t /tmp/perf-*.map | head -1) $(node -p process.execPath) ${path}`);
});

const collapse = (): string => `perf script -i $0 | ${inferno()}/bin/inferno-collapse-perf`;
const report = "perf report -i $0 --stdio --no-children -g none";

/** Each folder has the recording and its programs. Then come the peer, and selftime's flags. */
const CASES: [string, () => string, () => string, string[]][] = [
  ["Node, deep", typeChecking, collapse, []],
  ["Node, deep", typeChecking, () => report, []],
  ["Rust, deep", parsing("perf-data-rust", "-g -F 15000", 17), collapse, []],
  ["Rust, deep", parsing("perf-data-rust", "-g -F 15000", 17), () => report, []],
  [
    "Rust, DWARF",
    parsing("perf-data-dwarf", "--call-graph dwarf -F 4000", 3),
    () => "perf script -i $0 --no-inline",
    [],
  ],
  [
    "Rust, hot line",
    parsing("perf-data-rust", "-g -F 15000", 17),
    () => `${report} -s srcline`,
    ["--by", "line"],
  ],
];

/** perf can take many minutes for lines. It is stopped, which is in its favour. */
const withPatience = (command: string): string =>
  `timeout 100 bash -c '${command}' $0 2> /dev/null || [ $? = 124 ]`;

/** Until the table has the names. */
async function timeNamedPage(browser: Browser, folder: string): Promise<number> {
  const page = await openPage(browser);
  await pause();
  const isNamed = `/Builtins_|alloc::/.test(document.querySelector("table[data-primary]")?.textContent)`;
  const ms = await timePick(
    page,
    readdirSync(folder).map((name) => join(folder, name)),
    isNamed,
  );
  await page.close();
  return ms;
}

export async function perfData(browser: Browser, wanted: RegExp): Promise<void> {
  heading("perf.data, in ms", "Input", "MB", "Peer", "Its time", "Page", "Command line");
  for (const [title, input, peer, flags] of CASES.filter(([title]) => wanted.test(title))) {
    const path = join(input(), "perf.data");
    const [peers, pages, lines]: [number[], number[], number[]] = [[], [], []];
    for (let run = 0; run < RUNS; run++) {
      // One run of a peer that takes long is enough.
      if (!(middle(peers) > 15_000))
        peers.push(timeCommand(["bash", "-c", withPatience(peer()), path]).ms);
      if (flags.length === 0) pages.push(await timeNamedPage(browser, input()));
      await pause();
      lines.push(timeCommand([selftime, "summarize", path, ...flags]).ms);
    }
    const cell = (times: number[]): string =>
      times.length > 0
        ? `${middle(times).toFixed(0)} (${(middle(peers) / middle(times)).toFixed(1)}x)`
        : "";
    const command = peer()
      .replace(" -i $0", "")
      .replace(/\| .*\//, "\\| ");
    row(
      title,
      megabytesOf(path),
      `\`${command}\``,
      middle(peers).toFixed(0),
      cell(pages),
      cell(lines),
    );
  }
}
