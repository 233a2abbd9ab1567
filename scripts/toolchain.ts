import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { output, root, run } from "./shell.ts";

export const wasmTarget = "wasm32-unknown-unknown";
const condaFolder = join(root, ".toolchain");
// conda-forge has the wasm standard library for some versions only.
const condaPackages = ["rust=1.96.0", `rust-std-${wasmTarget}=1.96.0`];

function hasWasmTarget(): boolean {
  const folder = output("rustc", ["--print", "target-libdir", "--target", wasmTarget]);
  return folder !== undefined && existsSync(folder);
}

/** The environment of a Rust that can build for wasm32: the active one if at all possible. */
export function wasmEnvironment(): NodeJS.ProcessEnv {
  const path = `${join(condaFolder, "bin")}${delimiter}${process.env.PATH}`;
  // A second compiler in the same target folder would make each rebuild the other's work.
  const conda = { ...process.env, PATH: path, CARGO_TARGET_DIR: join(root, "target/conda") };
  if (hasWasmTarget()) return process.env;
  if (existsSync(join(condaFolder, "lib/rustlib", wasmTarget))) return conda;
  output("rustup", ["target", "add", wasmTarget]);
  if (hasWasmTarget()) return process.env;

  const manager = ["micromamba", "mamba", "conda"].find((name) => output(name, ["--version"]));
  if (!manager) {
    throw new Error(
      `selftime needs Rust with the ${wasmTarget} target. Install Rust with rustup, or install micromamba, and try again.`,
    );
  }
  run(manager, ["create", "-q", "-y", "-p", condaFolder, "-c", "conda-forge", ...condaPackages]);
  return conda;
}

/** Where cargo builds, whichever variable or configuration file says so. */
export function targetFolder(env: NodeJS.ProcessEnv): string {
  const metadata = output("cargo", ["metadata", "--no-deps", "--format-version=1"], env);
  if (!metadata) throw new Error("`cargo metadata` failed. Run it to see why.");
  return JSON.parse(metadata).target_directory;
}

/**
 * Cargo takes these variables in place of the wasm target's own flags, SIMD among them. They are
 * meant for the machine's own processor and linker.
 */
export function withoutRustflags(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...env, RUSTFLAGS: undefined, CARGO_ENCODED_RUSTFLAGS: undefined };
}
