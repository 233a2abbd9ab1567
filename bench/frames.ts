// How long the chart and the timeline take to follow a gesture.
import type { Browser, Page } from "puppeteer-core";
import { settle } from "../scripts/browser.ts";
import { millionNodes, repeatedProfile } from "./enlarge.ts";
import { go, heading, loadedPage, row } from "./measure.ts";
import { deepPerf, keyedProfile } from "./subjects.ts";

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
      repeatedProfile("keys-x4.mm_profdata", keyedProfile, 4),
      "tab=timeline",
    ],
    ["timeline, perf deep", deepPerf, "tab=timeline"],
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
