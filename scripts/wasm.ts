// Builds the core for the browser, into www/wasm.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root, run } from "./shell.ts";
import { targetFolder, wasmEnvironment, wasmTarget, withoutRustflags } from "./toolchain.ts";

/** `wasm-quick` leaves out LTO and Zopfli, which take most of a build's time. */
export function buildWasm(profile: "wasm" | "wasm-quick"): void {
  const env = wasmEnvironment();
  const glue = join(root, "www/wasm");
  const built = join(targetFolder(env), wasmTarget, profile);

  // A cdylib and a binary of one name collide in cargo, so the crate type is given here.
  const library = ["-p", "selftime", "--lib", "--crate-type", "cdylib", "--target", wasmTarget];
  // Panic messages would otherwise publish the builder's home folder.
  const home = env.CARGO_HOME ?? join(env.HOME ?? env.USERPROFILE ?? "", ".cargo");
  const flags = JSON.stringify([`--remap-path-prefix=${home}=cargo`]);
  const config = ["--config", `target.${wasmTarget}.rustflags=${flags}`];
  // Inlining less of what is not marked `#[inline]` takes 100 kB off the page.
  const inlining = ["--", "-Cllvm-args=-inline-threshold=70"];
  run("cargo", ["rustc", "--locked", "--profile", profile, ...library, ...config, ...inlining], {
    env: withoutRustflags(env),
  });

  const packed = join(glue, "selftime.wasm.gz");
  const bindgen = ["run", "--locked", "-q", "-p", "selftime-bindgen", "--example", "bindgen", "--"];
  const paths = [join(built, "selftime.wasm"), glue, ...(profile === "wasm" ? [packed] : [])];
  run("cargo", [...bindgen, ...paths], { env });
  if (profile === "wasm-quick") {
    writeFileSync(packed, gzipSync(readFileSync(join(glue, "selftime_bg.wasm")), { level: 1 }));
  }
}
