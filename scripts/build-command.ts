// Builds the command, with the page that was built last inside.
import { join, relative } from "node:path";
import { root, run } from "./shell.ts";
import { targetFolder, wasmEnvironment } from "./toolchain.ts";

const env = wasmEnvironment();
run("cargo", ["build", "--locked", "--release", "--bins"], { env });
const command = relative(root, join(targetFolder(env), "release/selftime"));
console.log(`The page is dist/index.html, and the command is ${command}.`);
