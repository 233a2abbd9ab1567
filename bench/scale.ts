// Whether time and memory follow the input, and whether the largest inputs open at all.
import { rmSync } from "node:fs";
import type { Browser } from "puppeteer-core";
import { openPage, pick } from "../scripts/browser.ts";
import * as large from "./enlarge.ts";
import {
  heading,
  loadedPage,
  megabytesOf,
  row,
  selftime,
  timeCommand,
  wasmMegabytes,
} from "./measure.ts";
import * as inputs from "./record.ts";

const CASES: [string, () => string][] = [
  [
    "self-profile, default events, 10x",
    large.repeatedProfile("default-x10.mm_profdata", large.usualProfile, 10),
  ],
  [
    "self-profile with arguments, 10x",
    large.repeatedProfile("keys-x10.mm_profdata", large.largeProfile, 10),
  ],
  [
    "self-profile with arguments, 20x",
    large.repeatedProfile("keys-x20.mm_profdata", large.largeProfile, 20),
  ],
  ["perf, shallow, 10x", large.repeatedText("shallow-x10.perf", inputs.shallowPerf, 10)],
  ["perf, deep, 10x", large.repeatedText("deep-x10.perf", inputs.deepPerf, 10)],
  ["folded, 10x", large.repeatedText("deep-x10.folded", inputs.folded, 10)],
  ["XRay basic, 10x", large.longXrayLog("basic-x10.xray", "basic 400000 t")],
  [
    "XRay FDR, 10x",
    large.longXrayLog("fdr-x10.xray", "fdr 465000 t buffer_size=2097152:buffer_max=400"),
  ],
  ["Chrome trace, 10x", large.repeatedTrace("trace-x10.json", inputs.chromeTrace, 10)],
  ["a build of 500 crates", large.largeBuild],
];

export async function scale(browser: Browser, wanted: RegExp): Promise<void> {
  heading(
    "Large inputs, one run each",
    "Input",
    "MB",
    "Page, ms",
    "wasm, MB",
    "Command line, ms",
    "Resident, MB",
  );
  for (const [title, input] of CASES.filter(([title]) => wanted.test(title))) {
    const path = input();
    const line = timeCommand([selftime, "summarize", path]);
    const [page, sample] = await loadedPage(browser, path);
    await page.close();
    row(title, megabytesOf(path), sample.ms, sample.megabytes, line.ms, line.megabytes);
    // Together they would take 30 GB.
    rmSync(path, { recursive: true });
  }
}

export async function endurance(browser: Browser): Promise<void> {
  heading(
    "Opening and closing one file again and again",
    "Loads",
    "wasm, MB",
    "JavaScript, MB",
    "Workers",
  );
  const [page, path] = [await openPage(browser), inputs.crateOf(inputs.defaultBuild(), "quote")];
  for (let loads = 1; loads <= 500; loads++) {
    await pick(page, [path]);
    await (await page.waitForSelector("tbody tr", { timeout: 20_000 }))?.dispose();
    await page.$eval(".card .close", (button) => (button as HTMLElement).click());
    await (await page.waitForSelector(".welcome"))?.dispose();
    if (![10, 100, 500].includes(loads)) continue;
    await (await page.createCDPSession()).send("HeapProfiler.collectGarbage");
    row(
      loads,
      await wasmMegabytes(page),
      (((await page.metrics()).JSHeapUsedSize ?? 0) / 1e6).toFixed(1),
      page.workers().length,
    );
  }
  await page.close();
}
