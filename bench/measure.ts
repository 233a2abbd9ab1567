// Stopwatches: for a command, for the page, and for speedscope.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "puppeteer-core";
import { transformWithOxc } from "vite";
import { openPage, pick, settle } from "../scripts/browser.ts";
import { root } from "../scripts/shell.ts";
import { targetFolder } from "../scripts/toolchain.ts";

export interface Sample {
  ms: number;
  megabytes: number;
}

export const releaseFolder: string = join(targetFolder(process.env), "release");
export const selftime: string = join(releaseFolder, "selftime");

/** How often each contender of a load is timed. */
export const RUNS: number = Number(process.env.RUNS ?? 5);

export function middle(values: number[]): number {
  const known = values.filter((value) => !Number.isNaN(value));
  return known.sort((a, b) => a - b)[known.length >> 1] ?? Number.NaN;
}

export function median(samples: Sample[]): Sample {
  return {
    ms: middle(samples.map((it) => it.ms)),
    megabytes: middle(samples.map((it) => it.megabytes)),
  };
}

export function filesOf(path: string): string[] {
  return statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
}

export function megabytesOf(path: string): number {
  return filesOf(path).reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
}

export const GROUPINGS = ["module", "phase", "item", "macro", "function", "generic", "key"];
export const RULES = "hide /^(core|mir)/\ncollapse-recursion";

/**
 * Wall time and peak resident memory, or why the command has no use for its input.
 * The shell times it, since Node takes 5 ms to start any program.
 */
export function tryCommand(command: string[]): Sample | { refusal: string } {
  const script = 'TIMEFORMAT=%3R; time /usr/bin/time -f "\\n%M" "$@"';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const failure = `${command.join(" ")} failed: ${stderr.slice(-500)}`;
  if (status === 1) return { refusal: failure };
  if (status !== 0) throw new Error(failure);
  const [kibibytes, seconds] = stderr.trim().split("\n").slice(-2);
  return { ms: Number(seconds) * 1000, megabytes: (Number(kibibytes) * 1024) / 1e6 };
}

export function timeCommand(command: string[]): Sample {
  const sample = tryCommand(command);
  if ("refusal" in sample) throw new Error(sample.refusal);
  return sample;
}

/** From the input's change event until the frame after `isDone` first holds has been painted. */
export async function timePick(page: Page, paths: string[], isDone: string): Promise<number> {
  await page.evaluate(`void (window.stopwatch = new Promise((resolve, reject) => {
    addEventListener("change", () => {
      const start = performance.now();
      const observer = new MutationObserver(() => {
        const problem = document.querySelector(".problem, .failure");
        if (problem) reject(new Error(problem.textContent));
        if (!(${isDone})) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(document, { childList: true, subtree: true, characterData: true });
    }, { capture: true, once: true });
  }))`);
  await pick(page, paths);
  return (await page.evaluate("stopwatch")) as number;
}

/** As long as it takes a person to reach for a file, or to look at a view. It also lets the last run's workers end. */
export function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 1000));
}

export function wasmMegabytes(page: Page): Promise<number> {
  return page.evaluate("selftimeMemory().then((bytes) => bytes / 1e6)") as Promise<number>;
}

/** A new page with the input open, and how long its first table took. */
export async function loadedPage(browser: Browser, path: string): Promise<[Page, Sample]> {
  const page = await openPage(browser);
  // The picker is opened first, as a person would, and the page gets ready for a file.
  await Promise.all([page.waitForFileChooser(), page.click(".drop-zone button")]);
  await pause();
  const ms = await timePick(page, filesOf(path), `document.querySelector("tbody tr")`);
  // Once all of the first view is there, which for an overview takes the keys.
  await settle(page);
  return [page, { ms, megabytes: await wasmMegabytes(page) }];
}

export async function timePage(browser: Browser, path: string): Promise<Sample> {
  const [page, sample] = await loadedPage(browser, path);
  await page.close();
  return sample;
}

export async function timeSpeedscope(browser: Browser, path: string): Promise<Sample> {
  const page = await browser.newPage();
  await page.goto(
    pathToFileURL(join(root, "node_modules/speedscope/dist/release/index.html")).href,
  );
  await pause();
  // It reports a file that it cannot read in a dialog, which would otherwise wait for ever.
  const refusal = new Promise<never>((_, reject) => {
    page.once("dialog", (dialog) => reject(new Error(`speedscope says: ${dialog.message()}`)));
  });
  // On traces it often never finishes. Such a run is left out, which is in its favour.
  const patience = new Promise<number>((resolve) =>
    setTimeout(resolve, 30_000, Number.NaN).unref(),
  );
  const ms = await Promise.race([
    patience,
    timePick(page, [path], `document.title !== "speedscope"`),
    refusal,
  ]);
  await page.close();
  return { ms, megabytes: Number.NaN };
}

/** The floor for any page: streaming the file in a worker as the page does, and doing nothing with it. */
export async function timeReading(browser: Browser, path: string): Promise<Sample> {
  const page = await browser.newPage();
  const reader = join(root, "www/worker/chunks.ts");
  const { code } = await transformWithOxc(readFileSync(reader, "utf8"), reader);
  const worker = `${code.replaceAll("export ", "")}
  onmessage = async ({ data: file }) => {
    for await (const _ of chunks(file));
    postMessage(0);
  }`;
  await page.setContent(`<input type="file"><script>
    const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(worker)}])));
    worker.onmessage = () => document.body.append(document.createElement("hr"));
    onchange = ({ target }) => worker.postMessage(target.files[0]);
  </script>`);
  await pause();
  const ms = await timePick(page, [path], `document.querySelector("hr")`);
  await page.close();
  return { ms, megabytes: Number.NaN };
}

export function go(view: string): string {
  return `location.hash = ${JSON.stringify(`v=1&${view}`)}`;
}

export function row(...cells: (string | number)[]): void {
  console.log(
    `| ${cells.map((cell) => (typeof cell === "number" ? cell.toFixed(0) : cell)).join(" | ")} |`,
  );
}

export function heading(title: string, ...columns: string[]): void {
  console.log(`\n${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
}
