// What a user does after loading: through the page, and the same through the command line.
import type { Browser, Page } from "puppeteer-core";
import { openPage, settle } from "../scripts/browser.ts";
import { largeProfile, millionNodes, repeatedProfile, usualProfile } from "./enlarge.ts";
import { heading, loadedPage, row, selftime, timeCommand } from "./measure.ts";
import * as inputs from "./record.ts";

/** Runs `action` in the page, until the first of several frames in which nothing is busy. */
function timeAction(page: Page, action: string): Promise<number> {
  return page.evaluate(`new Promise(async (resolve, reject) => {
    const start = performance.now();
    let [quiet, end] = [0, 0];
    try {
      await (${action});
    } catch (error) {
      reject(error);
    }
    const frame = () => requestAnimationFrame(() => setTimeout(() => {
      if (document.querySelector(".failure")) reject(new Error(document.querySelector(".failure").textContent));
      quiet = document.querySelector('[aria-busy="true"]') ? 0 : quiet + 1;
      if (quiet === 1) end = performance.now();
      quiet > 4 ? resolve(end - start) : frame();
    }));
    frame();
  })`) as Promise<number>;
}

function offers(page: Page, tabOrGrouping: string): Promise<boolean> {
  return page.$$eval(
    "[role=tab], option",
    (all, wanted) => all.some((it) => it.id === wanted || ("value" in it && it.value === wanted)),
    tabOrGrouping,
  );
}

const go = (view: string): string => `location.hash = ${JSON.stringify(`v=1&${view}`)}`;
const RULES = `rules=${encodeURIComponent("hide /^(core|mir)/\ncollapse-recursion")}`;
const RANGE = "from=100000000&to=300000000";
const EXPORT = `new Promise((resolve) => {
  HTMLAnchorElement.prototype.click = resolve;
  document.querySelector(".bar > button").click();
  queueMicrotask(function choose() {
    const item = document.querySelector("[role=menuitem]");
    item ? item.click() : setTimeout(choose);
  });
})`;

/** Each with the tab or grouping that it needs, if any. */
const ACTIONS: [string, string, string?][] = [
  ["summary", go("tab=summary")],
  ["sort", go("tab=summary&sort=name")],
  ["search", go("tab=summary&search=/[e1]/")],
  ["export CSV", EXPORT],
  ["select a row", `document.querySelector("tbody tr").click()`],
  ["rules", go(`tab=summary&${RULES}`)],
  ["range", go(`tab=summary&${RANGE}`), "tab-timeline"],
  ["latency", go("tab=latency&recursive=1"), "tab-latency"],
  ["chart", go("tab=chart")],
  ["inverted", go("tab=chart&inverted=1")],
  ["timeline", go("tab=timeline"), "tab-timeline"],
  ["back to summary", go("tab=summary")],
  ...["module", "phase", "item", "macro", "function", "generic", "key"].map(
    (by): [string, string, string] => [`by ${by}`, go(`tab=summary&by=${by}`), by],
  ),
  ["by key, again", `(${go("tab=summary")}, ${go("tab=summary&by=key&sort=count")})`, "key"],
];

const SUBJECTS: Record<string, () => string> = {
  "self-profile 50 MB": usualProfile,
  "self-profile 250 MB": largeProfile,
  "perf deep": inputs.deepPerf,
  "perf shallow": inputs.shallowPerf,
  folded: inputs.folded,
  "XRay FDR": inputs.fdrLog,
  "Chrome trace": inputs.chromeTrace,
};

export async function actions(browser: Browser, wanted: RegExp): Promise<void> {
  const subjects = Object.entries(SUBJECTS).filter(([title]) => wanted.test(title));
  const columns: (string | number)[][] = [];
  for (const [, input] of subjects) {
    const [page] = await loadedPage(browser, input());
    const column: (string | number)[] = [];
    for (const [, action, needs] of ACTIONS)
      column.push(!needs || (await offers(page, needs)) ? await timeAction(page, action) : "");
    columns.push(column);
    await page.close();
  }
  heading(
    "Actions on the page, in ms, each the first time",
    "Action",
    ...subjects.map(([title]) => title),
  );
  for (const [at, [title]] of ACTIONS.entries())
    row(title, ...columns.map((column) => column[at] ?? ""));
  const page = await openPage(browser);
  console.log(
    `\nReady for a drop after ${await page.evaluate(`performance.getEntriesByName("ready")[0].startTime.toFixed(0)`)} ms.`,
  );
  await page.close();
}

export function commands(): void {
  heading("Commands on the 250 MB self-profile, loading included", "Command", "ms", "MB");
  const groupings = ["phase", "item", "generic", "key"].map((by) => `summarize --by ${by}`);
  const others = [
    "summarize --preset no-rust-std",
    "summarize --from 1s --to 2s",
    `diff ${largeProfile()}`,
    "account",
    "fold",
    "chart",
    "trace",
  ];
  for (const command of [...groupings, ...others]) {
    const { ms, megabytes } = timeCommand([selftime, ...command.split(" "), largeProfile()]);
    row(`\`${command.replace(/ \/.*/, "")}\``, ms, megabytes);
  }
}

/** Zooms in, pans and zooms out. A frame lasts from the wheel event until its boxes are drawn. */
function timeFrames(page: Page): Promise<number[]> {
  return page.evaluate(`(async () => {
    const canvas = document.querySelector(".boxes canvas");
    const { x, y } = canvas.getBoundingClientRect();
    const [zoomIn, pan, zoomOut] = [{ ctrlKey: true, deltaY: -30 }, { deltaX: 40 }, { ctrlKey: true, deltaY: 30 }];
    const times = [];
    for (const wheel of [...Array(40).fill([zoomIn, pan]).flat(), ...Array(39).fill(zoomOut)]) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      const drawn = new Promise((resolve) => new MutationObserver(resolve).observe(canvas, { attributeFilter: ["data-painted"] }));
      canvas.dispatchEvent(new WheelEvent("wheel", { ...wheel, clientX: x + 300, clientY: y + 50, cancelable: true }));
      await drawn;
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
  })()`) as Promise<number[]>;
}

export async function frames(browser: Browser): Promise<void> {
  heading("Zooming and panning, in ms a frame", "View", "Median", "95p", "Worst");
  const views: [string, () => string, string][] = [
    ["chart, a million nodes", millionNodes, "tab=chart"],
    ["chart, a million nodes, inverted", millionNodes, "tab=chart&inverted=1"],
    [
      "timeline, ten million spans",
      repeatedProfile("keys-x4.mm_profdata", largeProfile, 4),
      "tab=timeline",
    ],
    ["timeline, perf deep", inputs.deepPerf, "tab=timeline"],
  ];
  for (const [title, input, view] of views) {
    const [page] = await loadedPage(browser, input());
    await page.evaluate(go(view));
    await settle(page);
    const times = await timeFrames(page);
    row(
      title,
      ...[0.5, 0.95, 0.999].map((rank) => (times[Math.floor(times.length * rank)] ?? 0).toFixed(1)),
    );
    await page.close();
  }
}
