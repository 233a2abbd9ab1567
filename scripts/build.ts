// Builds dist/: the page as one file, and the service worker that keeps it offline when hosted.
import { join, resolve } from "node:path";
import { build } from "vite";
import { root, run } from "./shell.ts";
import { wasmEnvironment, wasmTarget } from "./toolchain.ts";

const env = wasmEnvironment();
const glue = join(root, "www/wasm");
const module = resolve(root, env.CARGO_TARGET_DIR ?? "target", wasmTarget, "wasm/selftime.wasm");

// A cdylib and a binary of one name collide in cargo, so the crate type is given here.
const library = ["-p", "selftime", "--lib", "--crate-type", "cdylib", "--target", wasmTarget];
// Panic messages would otherwise publish the builder's home folder.
const home = env.CARGO_HOME ?? join(env.HOME ?? env.USERPROFILE ?? "", ".cargo");
const flags = JSON.stringify([`--remap-path-prefix=${home}=cargo`]);
const config = ["--config", `target.${wasmTarget}.rustflags=${flags}`];
run("cargo", ["rustc", "--locked", "--profile", "wasm", ...library, ...config], { env });
const bindgen = ["--locked", "-q", "-p", "selftime-bindgen", "--example", "bindgen"];
run("cargo", ["run", ...bindgen, "--", module, glue], { env });
await build({ root, logLevel: "warn" });
