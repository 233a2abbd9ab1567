// Every check, on a page that has been built.
import { findBrowser } from "./browser.ts";
import { run, runPackage } from "./shell.ts";
import { runPageTests, runRustTests } from "./tests.ts";
import { targetFolder, wasmEnvironment, wasmTarget, withoutRustflags } from "./toolchain.ts";

if (!findBrowser("chromium")) {
  throw new Error("The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.");
}
const env = wasmEnvironment();
const denyWarnings = ["--", "-D", "warnings"];
const fuzz = ["--manifest-path", "crate/fuzz/Cargo.toml"];

run("cargo", ["fmt", "--all", "--check"], { env });
run("cargo", ["fmt", ...fuzz, "--check"], { env });
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", ...denyWarnings], { env });
// The tests run natively, so there are none to lint here.
run("cargo", ["clippy", "--locked", "--target", wasmTarget, ...denyWarnings], {
  env: withoutRustflags(env),
});
run("cargo", ["clippy", ...fuzz, "--target-dir", targetFolder(env), ...denyWarnings], { env });
runPackage("@biomejs/biome", "biome", ["ci", "--error-on-warnings"]);
runPackage("typescript", "tsc", []);

runRustTests([]);
runPageTests([]);
