// Whether the largest inputs open at all, and whether the page lasts.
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
import { keyedProfile, smallProfile } from "./subjects.ts";

const CASES: [string, () => string][] = [
  ["self-profile with keys, 20x", large.repeatedProfile("keys-x20.mm_profdata", keyedProfile, 20)],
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
    // Together they would take 16 GB.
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
  const [page, path] = [await openPage(browser), smallProfile()];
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
