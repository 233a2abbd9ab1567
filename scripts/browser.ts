// Drives the built page in a real browser, for the tests and the benchmark.
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer, { type Browser, type ElementHandle, type Page } from "puppeteer-core";
import { root } from "./shell.ts";

export type BrowserName = "chromium" | "firefox" | "webkit";

/** The built page, or the one that SELFTIME_PAGE names. */
export const pageFolder: string = process.env.SELFTIME_PAGE ?? join(root, "dist");
export const pageUrl: string = pathToFileURL(join(pageFolder, "index.html")).href;

const PROGRAMS: Record<BrowserName, string[]> = {
  // On Ubuntu, only Chrome's own package may use the sandbox.
  chromium: [
    "google-chrome",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
  ],
  firefox: [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
  ],
  webkit: ["WebKitWebDriver"],
};

/** The program named by CHROMIUM, FIREFOX or WEBKIT, or else the first that is installed. */
export function findBrowser(name: BrowserName): string | undefined {
  const folders = ["", ...(process.env.PATH ?? "").split(delimiter)];
  const paths = PROGRAMS[name].flatMap((program) => folders.map((folder) => join(folder, program)));
  return process.env[name.toUpperCase()] ?? paths.find((path) => existsSync(path));
}

/**
 * A browser inherits the working folder, and with V8's profiling flags it writes a log there for each
 * worker. So it is started in the system's temporary folder.
 */
export async function launch(name: Exclude<BrowserName, "webkit"> = "chromium"): Promise<Browser> {
  const folder = process.cwd();
  process.chdir(tmpdir());
  try {
    return await start(name);
  } finally {
    process.chdir(folder);
  }
}

function start(name: Exclude<BrowserName, "webkit">): Promise<Browser> {
  const executablePath = findBrowser(name);
  if (!executablePath)
    throw new Error(`Install ${name}, or set ${name.toUpperCase()} to its path.`);
  const shared = {
    executablePath,
    defaultViewport: { width: 1440, height: 900 },
    protocolTimeout: 300_000,
  };
  if (name === "firefox") return puppeteer.launch({ ...shared, browser: "firefox" });
  // Chromium refuses to start as root with its sandbox.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update", ...asRoot];
  return puppeteer.launch({ ...shared, args });
}

export async function openPage(browser: Browser, url: string = pageUrl): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.waitForFunction(() => performance.getEntriesByName("ready").length > 0);
  return page;
}

export async function pick(page: Page, paths: string[]): Promise<void> {
  const input = await page.waitForSelector("input[type=file]:not([webkitdirectory])");
  await (input as ElementHandle<HTMLInputElement>).uploadFile(...paths);
  // A handle would keep the element, and the screen around it, in memory.
  await input?.dispose();
}

/** Waits until nothing has been loading or busy for a few frames. */
export async function settle(page: Page): Promise<void> {
  await page.evaluate(`new Promise((resolve) => {
    let quiet = 0;
    const check = () => {
      quiet = document.querySelector('[aria-busy="true"], progress') ? 0 : quiet + 1;
      quiet > 5 ? resolve() : setTimeout(check, 16);
    };
    check();
  })`);
}
