// Saved reports: their size, and how long saving and opening take beside loading the recording.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "puppeteer-core";
import {
  heading,
  loadedPage,
  megabytesOf,
  middle,
  pause,
  row,
  selftime,
  timeCommand,
  timePage,
} from "./measure.ts";
import { defaultBuild, inputs, keyedBuild, serviceBuild } from "./record.ts";
import { cases } from "./subjects.ts";

const RUNS = Number(process.env.RUNS ?? 5);
const [data, html] = [join(inputs, "saved.selftime"), join(inputs, "saved.html")];

/** Resolves to the time at which the frame with `selector` has been painted. */
function paintOf(selector: string): string {
  return `new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector("${selector}")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { childList: true, subtree: true });
  })`;
}

/** The load, and then from the click on Save until the report is offered. */
async function timeSaving(browser: Browser, path: string): Promise<[number, number]> {
  const [page, load] = await loadedPage(browser, path);
  const save = await page.evaluate(`{
    const [start, painted] = [performance.now(), ${paintOf(".save-choices")}];
    document.getElementById("save").click();
    painted.then((end) => end - start);
  }`);
  await page.close();
  return [load.ms, save as number];
}

/** From the start of navigation until the first table. */
async function timeSavedPage(browser: Browser): Promise<number> {
  const page = await browser.newPage();
  await pause();
  await page.evaluateOnNewDocument(`window.painted = ${paintOf("tbody tr")}`);
  await page.goto(pathToFileURL(html).href);
  const ms = await page.evaluate("painted");
  await page.close();
  return ms as number;
}

export async function saved(browser: Browser, wanted: RegExp): Promise<void> {
  heading(
    "Saved reports, in ms",
    ...["Input", "MB", "Report, MB", "Command: load", "save", "Page: load", "save"],
    ...["Open the data", "Open the HTML"],
  );
  const builds = [
    { title: "a service’s build", input: serviceBuild },
    { title: "a build without keys", input: defaultBuild },
    { title: "a build with all keys", input: keyedBuild },
  ].filter(({ title }) => wanted.test(title));
  const files = cases(wanted).filter(({ size }) => size === "usual");
  for (const { title, input } of [...builds, ...files]) {
    const path = input();
    timeCommand([selftime, "save", path, "-o", html]);
    const runs: number[][] = [];
    for (let run = 0; run < RUNS; run++) {
      await pause();
      runs.push([
        timeCommand([selftime, "summarize", path]).ms,
        timeCommand([selftime, "save", path, "-o", data]).ms,
        ...(await timeSaving(browser, path)),
        (await timePage(browser, data)).ms,
        await timeSavedPage(browser),
      ]);
    }
    const ms = (at: number): number => middle(runs.map((run) => run[at] ?? Number.NaN));
    const saving = (at: number): string =>
      `${ms(at).toFixed(0)} (${(ms(at) / ms(at - 1)).toFixed(1)}x)`;
    const [recorded, size] = [megabytesOf(path), megabytesOf(data)];
    const share = `${size.toFixed(2)} (${((100 * size) / recorded).toFixed(1)}%)`;
    row(title, recorded, share, ms(0), saving(1), ms(2), saving(3), ms(4), ms(5));
  }
}
