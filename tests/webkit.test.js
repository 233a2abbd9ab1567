// Safari's engine, as WebKitGTK. On file:// its workers can read no blob, which no other browser shows.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { findBrowser, pageUrl } from "../scripts/browser.ts";
import { fixture, made, shop } from "./support.js";

const program = findBrowser("webkit");
const canRun = program && !spawnSync("xvfb-run", ["--help"]).error;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function eventually(attempt) {
  for (const deadline = Date.now() + 30_000; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

describe("webkit", { skip: !canRun && "WebKitWebDriver or xvfb-run is not installed" }, () => {
  let driver;
  let base;
  const send = async (path, body, method = "POST") => {
    const signal = AbortSignal.timeout(60_000);
    const response = await fetch(base + path, { method, body: JSON.stringify(body), signal });
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  const run = (action, ...args) =>
    send("/execute/sync", { script: `return (${action})(...arguments)`, args });
  const text = (selector) => run((it) => document.querySelector(it)?.textContent ?? "", selector);
  const sees = (selector, words) =>
    eventually(async () => assert.ok((await text(selector)).includes(words), await text("body")));
  const go = (view) => run((it) => (location.hash = it), view);
  const visit = async (path) => {
    for (const url of ["about:blank", pageUrl]) await send("/url", { url });
    await sees(".welcome", "Drop a profile");
    const input = await run(() =>
      Object.assign(document.querySelector("input[type=file]"), { hidden: false }),
    );
    await send(`/element/${Object.values(input)[0]}/value`, { text: path });
  };

  before(async () => {
    const port = await freePort();
    driver = spawn("xvfb-run", ["-a", program, `--port=${port}`], {
      detached: true,
      stdio: "ignore",
    });
    base = `http://127.0.0.1:${port}`;
    await eventually(() => send("/status", undefined, "GET"));
    base += `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
  });
  after(() => process.kill(-driver.pid));

  for (const [form, path] of [
    ["compressed", () => shop("before")],
    ["plain", () => made("shop", gunzipSync(readFileSync(shop("before"))))],
  ]) {
    test(`a ${form} self-profile, with its keys and its chart`, async () => {
      await visit(path());
      await sees("[data-grouping=item] tr", "shop::checkout::validate_order");
      await go("tab=summary");
      await sees("[data-primary] tbody tr", "eval_to_allocation_raw407.61 ms");
      await go("tab=chart&search=eval_to_allocation_raw");
      await sees(".status", "Matched: 409.18 ms");
      await eventually(async () =>
        assert.ok(await run(() => document.querySelector("[data-painted]"))),
      );
    });
  }

  test("what a worker exports reaches the page", async () => {
    await visit(fixture("perf/mixed-events.txt"));
    await sees(".facts", "Total page-faults:u2,524");
    await run(() => {
      URL.createObjectURL = (blob) =>
        blob.text().then((text) => (document.title = text.slice(0, 40)));
      HTMLAnchorElement.prototype.click = () => {};
      document.querySelector(".bar > button").click();
    });
    await sees(".menu", "raw form");
    await run(() => document.querySelector(".menu button:last-child").click());
    await sees("title", "workload page-faults:u ");
  });
});
