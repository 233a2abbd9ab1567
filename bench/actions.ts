// What a user does on the page after loading.
import type { Browser, Page } from "puppeteer-core";
import { openPage, settle } from "../scripts/browser.ts";
import { grid } from "./grid.ts";
import { GROUPINGS, go, loadedPage, pause, RULES, timePick } from "./measure.ts";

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

const RULED = `rules=${encodeURIComponent(RULES)}`;
const RANGE = "from=100000000&to=300000000";
const click = (selector: string): string => `document.querySelector("${selector}").click()`;
const EXPORT = `new Promise((resolve) => {
  HTMLAnchorElement.prototype.click = resolve;
  document.querySelector(".bar > button").click();
  queueMicrotask(function choose() {
    const item = document.querySelector("[role=menuitem]");
    item ? item.click() : setTimeout(choose);
  });
})`;

/** Each with the tab or grouping that it needs, if any. */
type Action = [title: string, script: string, needs?: string];

const ALONE: Action[] = [
  ["summary", go("tab=summary")],
  ["sort", go("tab=summary&sort=name")],
  ["search", go("tab=summary&search=/[e1]/")],
  ["export CSV", EXPORT],
  ["select a row", click("tbody tr")],
  ["chart", go("tab=chart")],
  ["inverted chart", go("tab=chart&inverted=1")],
  ["timeline", go("tab=timeline"), "tab-timeline"],
  ["back to summary", go("tab=summary")],
  ...GROUPINGS.map((by): Action => [`by ${by}`, go(`tab=summary&by=${by}`), by]),
  ["latency", go("tab=latency&recursive=1"), "tab-latency"],
  ["range", go(`tab=summary&${RANGE}`), "tab-timeline"],
  ["rules", go(`tab=summary&${RULED}`)],
  ["by key, with rules", go(`tab=summary&by=key&${RULED}`), "key"],
];

/** With the file open twice. Swapping the sides makes the whole diff anew. */
const COMPARED: Action[] = [
  ["diff", click("[title^=Swap]")],
  ["diff chart", go("tab=chart")],
];

export async function actions(browser: Browser, wanted: RegExp): Promise<void> {
  const titles = [...ALONE, ...COMPARED].map(([title]) => title);
  await grid("Actions on the page", wanted, titles, async ({ input }) => {
    const [page] = await loadedPage(browser, input());
    const times = new Map<string, number>();
    const timeAll = async (all: Action[]): Promise<void> => {
      await pause();
      for (const [title, script, needs] of all) {
        if (!needs || (await offers(page, needs))) times.set(title, await timeAction(page, script));
      }
    };
    await timeAll(ALONE);
    await timeAction(page, go("tab=summary"));
    // A copy counts once, unless it is made the base by hand.
    await timePick(page, [input()], `document.querySelector(".card + .card")`);
    await settle(page);
    await page.click(".card + .card .roles .base");
    await settle(page);
    await timeAll(COMPARED);
    await page.close();
    return times;
  });
}

export async function start(browser: Browser): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < 5; run++) {
    await pause();
    const page = await openPage(browser);
    times.push(await page.evaluate(() => performance.getEntriesByName("ready")[0]?.startTime ?? 0));
    await page.close();
  }
  console.log(`\nReady for a drop after ${times.sort((a, b) => a - b)[2]?.toFixed(0)} ms.`);
}
