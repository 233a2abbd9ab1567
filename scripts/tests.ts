// How the two kinds of test are run, all together or one at a time.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.ts";
import { wasmEnvironment } from "./toolchain.ts";

/** Runs the tests whose names contain one of `names`, or all. */
export function runRustTests(names: string[]): void {
  // Other projects' test files are read in place, where there are any.
  const conformance = existsSync(join(root, "../shared/public")) ? ["--include-ignored"] : [];
  const targets = ["--lib", "--test", "suite"];
  run("cargo", ["test", "--locked", ...targets, "--", ...names, ...conformance], {
    env: wasmEnvironment(),
  });
}

/** Runs the tests in `files`, or in all; with `pattern`, those whose names match it. */
export function runPageTests(files: string[], pattern?: string): void {
  const all = readdirSync(join(root, "tests")).filter((name) => name.endsWith(".test.js"));
  const runner = [
    "--import",
    "tsx",
    "--test",
    "--test-concurrency=1",
    "--test-timeout=600000",
    "--test-reporter=spec",
    ...(pattern ? [`--test-name-pattern=${pattern}`] : []),
  ];
  run(process.execPath, [
    ...runner,
    ...(files.length > 0 ? files : all.map((name) => `tests/${name}`)),
  ]);
}
