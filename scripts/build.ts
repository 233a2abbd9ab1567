// Builds dist/: the page as one file, and the service worker that keeps it offline when hosted.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { root } from "./shell.ts";
import { buildWasm } from "./wasm.ts";

buildWasm("wasm");
await build({ root, logLevel: "warn" });

// The command carries the page. Cargo would build it again for a file that is merely newer.
const page = readFileSync(join(root, "dist/index.html"));
const inCrate = join(root, "crate/page/index.html");
if (!existsSync(inCrate) || !page.equals(readFileSync(inCrate))) writeFileSync(inCrate, page);
