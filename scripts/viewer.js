#!/usr/bin/env node
// Opens the built page in the default browser.
import { fileURLToPath } from "node:url";
import open from "open";

/** @type {string} */
const page = fileURLToPath(new URL("../dist/index.html", import.meta.url));

if (process.argv.length > 2) {
  console.log(
    "Usage: selftime-viewer\n\nOpens the selftime page in your browser. Drop profiles on it there.",
  );
  process.exitCode = ["-h", "--help"].includes(process.argv[2] ?? "") ? 0 : 2;
} else {
  console.log(`Opening ${page}`);
  await open(page);
}
