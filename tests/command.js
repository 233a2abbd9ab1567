// The command line, for tests that hold the page to it.
import { execFileSync, spawnSync } from "node:child_process";
import { root } from "../scripts/shell.ts";
import { wasmEnvironment } from "../scripts/toolchain.ts";

// The Rust tests have built it already, with these same settings.
const build = ["test", "--locked", "--test", "suite", "--no-run", "--message-format=json"];
const program = execFileSync("cargo", build, { cwd: root, env: wasmEnvironment(), stdio: "pipe" })
  .toString()
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .find(({ target }) => target?.kind.includes("bin") && target.name === "selftime").executable;

export function selftime(...args) {
  return spawnSync(program, args, { encoding: "utf8", maxBuffer: 1e8 });
}
