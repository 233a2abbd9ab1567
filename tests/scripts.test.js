// The build scripts, on machines that are set up differently.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { findBrowser } from "../scripts/browser.ts";
import { root } from "../scripts/shell.ts";
import { targetFolder, wasmEnvironment, withoutRustflags } from "../scripts/toolchain.ts";
import { embedded, toText } from "../www/engine/embedded.ts";
import { made, scratch } from "./support.js";

test("Chrome is preferred, since Ubuntu denies Chromium its sandbox", (context) => {
  const { env } = process;
  context.after(() => (process.env = env));
  made("chromium", "");
  const chrome = made("google-chrome", "");
  process.env = { PATH: scratch };
  assert.equal(findBrowser("chromium"), chrome);
});

test("cargo's configuration says where the build is", () => {
  mkdirSync(join(scratch, "cargo"));
  made(
    "cargo/config.toml",
    `[build]\ntarget-dir = ${JSON.stringify(join(scratch, "elsewhere"))}\n`,
  );
  const env = {
    ...wasmEnvironment(),
    CARGO_HOME: join(scratch, "cargo"),
    CARGO_TARGET_DIR: undefined,
  };
  assert.equal(targetFolder(env), join(scratch, "elsewhere"));
});

test("RUSTFLAGS does not cost the page its SIMD", () => {
  const env = withoutRustflags({
    ...wasmEnvironment(),
    RUSTFLAGS: "-Cdebuginfo=1",
    RUSTC_BOOTSTRAP: "1",
  });
  const print = [
    "rustc",
    "-p",
    "selftime",
    "--lib",
    "--target=wasm32-unknown-unknown",
    "-Zunstable-options",
    "--print=cfg",
  ];
  assert.match(execFileSync("cargo", print, { cwd: root, env, encoding: "utf8" }), /simd128/);
});

test("a file of any length comes back from its text in the page", () => {
  for (let length = 0; length < 300; length++) {
    const bytes = Uint8Array.from({ length }, (_, at) => 255 - at * length);
    assert.doesNotMatch(toText(bytes), /["\\<]/);
    assert.deepEqual(embedded(toText(bytes)), bytes);
  }
});
