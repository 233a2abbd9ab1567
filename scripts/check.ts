// Every check, on a page that has been built.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findBrowser } from "./browser.ts";
import { root, run } from "./shell.ts";
import { wasmEnvironment, wasmTarget } from "./toolchain.ts";

if (!findBrowser("chromium")) {
  throw new Error("The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
}
const env = wasmEnvironment();
const denyWarnings = ["--", "-D", "warnings"];
const fuzz = ["--manifest-path", "crate/fuzz/Cargo.toml"];

run("cargo", ["fmt", "--all", "--check"], { env });
run("cargo", ["fmt", ...fuzz, "--check"], { env });
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", ...denyWarnings], { env });
run("cargo", ["clippy", "--locked", "--target", wasmTarget, "--all-targets", ...denyWarnings], {
  env,
});
run(
  "cargo",
  ["clippy", ...fuzz, "--target-dir", env.CARGO_TARGET_DIR ?? "target", ...denyWarnings],
  { env },
);
run("npx", ["biome", "ci", "--error-on-warnings"]);
run("npx", ["tsc"]);

// Other projects' test files are read in place, where there are any.
const conformance = existsSync(join(root, "../shared/public")) ? ["--include-ignored"] : [];
run("cargo", ["test", "--locked", "--", ...conformance], { env });
const journeys = readdirSync(join(root, "tests")).filter((name) => name.endsWith(".test.js"));
const runner = [
  "--import",
  "tsx",
  "--test",
  "--test-concurrency=1",
  "--test-timeout=300000",
  "--test-reporter=spec",
];
run("node", [...runner, ...journeys.map((name) => `tests/${name}`)]);
