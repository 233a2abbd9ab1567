// Recordings by the profilers of other languages.
import { join } from "node:path";
import { root } from "../scripts/shell.ts";
import { recipe, shell, typeCheck } from "./record.ts";

const workloads = join(root, "bench/workloads");

/** `go tool` would build it first, and be timed for that. */
export const pprof = recipe("pprof", (path) => shell(`go build -o ${path}/pprof cmd/pprof`));

const goProfile = (name: string, kind: string): (() => string) =>
  recipe(name, (path) =>
    shell(`go run ${workloads}/typecheck.go ${kind} ${path} $(go list std cmd) 2> /dev/null`),
  );

export const goCpu = goProfile("go-cpu.pb.gz", "cpu");
export const goHeap = goProfile("go-heap.pb.gz", "heap");

export const cpuProfile = recipe("tsc.cpuprofile", (path) => {
  shell(`${typeCheck("--cpu-prof --cpu-prof-interval=50 --cpu-prof-name=tsc")}; mv tsc ${path}`);
});

export const pySpy = recipe("py-spy.speedscope.json", (path) => {
  const flags = "--nonblocking --idle --threads --rate 1000 --format speedscope";
  // It exits with 1 if the program ends first.
  shell(`py-spy record ${flags} -o ${path} -- python3 ${workloads}/unparse.py > /dev/null || true`);
});

export const samply = recipe("samply.json", (path) => {
  const record = "perf record -q -g -e cpu-clock -F 15000 -o perf.data";
  shell(`${record} -- ${typeCheck("--perf-basic-prof")}`);
  shell(`samply import --save-only -o samply.json perf.data; rm perf.data; mv samply.json ${path}`);
});
