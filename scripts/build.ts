// Builds dist/: the page as one file, and the service worker that keeps it offline when hosted.
import { build } from "vite";
import { root } from "./shell.ts";
import { buildWasm } from "./wasm.ts";

buildWasm("wasm");
await build({ root, logLevel: "warn" });
