// Serves the page from its source, and rebuilds the wasm whenever the Rust changes.
import { join } from "node:path";
import { createServer } from "vite";
import { root } from "./shell.ts";
import { buildWasm } from "./wasm.ts";

/** Saving several files at once makes one build. */
const QUIET_MS = 100;
const rustSource = join(root, "crate/src");

function rebuild(): void {
  try {
    buildWasm("wasm-quick");
  } catch {
    // cargo has said why, and the last good build stays up.
  }
}

buildWasm("wasm-quick");
const ignored = ["target", ".toolchain", "bench/inputs"].map((name) => join(root, name, "**"));
const server = await createServer({ root, server: { host: "127.0.0.1", watch: { ignored } } });
let timer: NodeJS.Timeout | undefined;
server.watcher.on("all", (_, path) => {
  if (!path.startsWith(rustSource)) return;
  clearTimeout(timer);
  timer = setTimeout(rebuild, QUIET_MS);
});
await server.listen();
server.printUrls();
