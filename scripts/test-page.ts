// npm run test:page -- [FILE [PATTERN]]. It tests a quick build, and leaves dist/ alone.
import { join } from "node:path";
import { build } from "vite";
import { root } from "./shell.ts";
import { runPageTests } from "./tests.ts";
import { buildWasm } from "./wasm.ts";

const [file, pattern] = process.argv.slice(2);
const outDir = join(root, "target/quick-page");

buildWasm("wasm-quick");
await build({ root, logLevel: "error", build: { outDir } });
process.env.SELFTIME_PAGE = outDir;
runPageTests(file ? [file] : [], pattern);
