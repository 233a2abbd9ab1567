// Records the benchmark's inputs with the real tools. They hold this machine's paths, so git ignores them.
import * as fs from "node:fs";
import { join } from "node:path";
import { root, run } from "../scripts/shell.ts";

export const inputs: string = join(root, "bench/inputs");
const scratch = join(inputs, "scratch");
const clang = process.env.CLANG ?? "clang++-19";

export function shell(command: string, cwd: string = scratch): void {
  run("bash", ["-euo", "pipefail", "-c", command], { cwd });
}

/** Makes `name` once. The recipe writes to a temporary path, so a cut run leaves no half input. */
export function recipe(name: string, make: (path: string) => void): () => string {
  return () => {
    const path = join(inputs, name);
    if (!fs.existsSync(path)) {
      fs.mkdirSync(scratch, { recursive: true });
      fs.rmSync(`${path}.part`, { recursive: true, force: true });
      make(`${path}.part`);
      fs.renameSync(`${path}.part`, path);
    }
    return path;
  };
}

const LIBRARIES = `regex = "1"
syn = { version = "2", features = ["full", "extra-traits", "visit", "visit-mut", "fold"] }`;

/** A fresh package with no code of its own. */
export function cargoProject(dependencies = LIBRARIES): string {
  const folder = join(scratch, "project");
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(join(folder, "src"), { recursive: true });
  fs.writeFileSync(join(folder, "src/lib.rs"), "");
  fs.writeFileSync(
    join(folder, "Cargo.toml"),
    `[package]\nname = "subject"\nedition = "2021"\n[workspace]\n[dependencies]\n${dependencies}\n`,
  );
  return folder;
}

function selfProfiles(name: string, events: string, cargoFlags: string): () => string {
  return recipe(name, (path) => {
    const flags = `-Zself-profile=${path} -Zself-profile-events=${events}`;
    shell(`RUSTFLAGS='${flags}' cargo +nightly build -q ${cargoFlags}`, cargoProject());
  });
}

/** The profile of one crate of a recorded build. */
export function crateOf(build: string, crate: string): string {
  const file = fs.readdirSync(build).find((name) => name.startsWith(`${crate}-`));
  if (!file) throw new Error(`${build} has no profile of ${crate}`);
  return join(build, file);
}

export const defaultBuild = selfProfiles("build-default", "default", "");
export const keyedBuild = selfProfiles("build-keys", "default,args,llvm", "--release");

/** What a web service depends on. Two crates stand for its own, and have keys; the rest have only their phases. */
export const serviceBuild = recipe("build-service", (path) => {
  const project = cargoProject(`axum = "0.8"
clap = { version = "4", features = ["derive"] }
serde = { version = "1", features = ["derive"] }
tokio = { version = "1", features = ["full"] }
tracing = "0.1"`);
  const wrapper = `#!/bin/sh
case $CARGO_CRATE_NAME in
  "") exec "$@" ;;
  clap_builder | serde_json) events=default,args,llvm ;;
  *) events=generic-activity,artifact-sizes ;;
esac
exec "$@" -Zself-profile=${path} -Zself-profile-events=$events\n`;
  fs.writeFileSync(join(project, "wrapper"), wrapper, { mode: 0o755 });
  shell("RUSTC_WRAPPER=$PWD/wrapper cargo +nightly build -q", project);
});

function perfScript(path: string, command: string, cwd: string, flags = ""): void {
  shell(`perf record ${flags} -q -g -e cpu-clock -F 9000 -o perf.data -- ${command}`, cwd);
  shell(`perf script -i perf.data > ${path} 2> /dev/null; rm perf.data`, cwd);
}

export const shallowPerf = recipe("shallow.perf", (path) => {
  perfScript(path, "cargo build -q", cargoProject());
});

/** The command with which TypeScript checks its own source. Its stacks are deep. */
export function typeCheck(nodeFlags: string): string {
  shell("echo {} > package.json; npm install --silent --ignore-scripts typescript@5");
  const compiler = "node_modules/typescript/lib";
  const flags = "--allowJs --checkJs --noEmit --target es2022 --pretty false";
  return `bash -c "node ${nodeFlags} ${compiler}/tsc.js ${flags} ${compiler}/_tsc.js > /dev/null; true"`;
}

export const deepPerf = recipe("deep.perf", (path) => {
  perfScript(path, typeCheck("--perf-basic-prof"), scratch);
});

export const inferno = recipe("inferno", (path) =>
  shell(`cargo install -q inferno --root ${path}`),
);

/** All processors, while clang compiles. Its lines have another layout. */
export const systemPerf = recipe("system.perf", (path) => {
  const compile = `${clang} -O2 -std=c++17 -c ${root}/tests/fixtures/xray/workload.cpp -o /dev/null`;
  perfScript(path, `bash -c 'for run in $(seq 12); do ${compile}; done'`, scratch, "-a");
});

export function foldedOf(name: string, perf: () => string): () => string {
  return recipe(name, (path) => {
    shell(`${inferno()}/bin/inferno-collapse-perf -q ${perf()} > ${path}`);
  });
}

export const folded = foldedOf("deep.folded", deepPerf);

export const xrayProgram = recipe("xray-workload", (path) => {
  const flags = "-O2 -g -std=c++17 -pthread -fxray-instrument -fxray-instruction-threshold=1";
  shell(`${clang} ${flags} ${root}/tests/fixtures/xray/workload.cpp -o ${path}`);
});

/** Records until `judge` accepts the log: `llvm-xray` rejects most that have several threads. */
export function xrayLog(name: string, args: string, judge = "llvm-xray-19 account"): () => string {
  return recipe(name, (path) => {
    shell(`for try in $(seq 60); do
      rm -f log.*; XRAY_OPTIONS=xray_logfile_base=log. ${xrayProgram()} ${args} 2> /dev/null
      if ${judge} log.* &> /dev/null; then mv log.* ${path}; exit; fi
    done; exit 1`);
  });
}

/** LLVM's own traces of compiling each crate. */
export const chromeTraces = recipe("llvm-traces", (path) => {
  const project = cargoProject();
  shell("RUSTFLAGS=-Zllvm-time-trace cargo +nightly build -q --release", project);
  shell(`mkdir ${path}; mv target/release/deps/*.llvm_timings.json ${path}`, project);
});

export function firstLines(name: string, source: () => string, megabytes: number): () => string {
  return recipe(name, (path) =>
    shell(`head -c ${megabytes}000000 ${source()} | sed '$d' > ${path}`),
  );
}
