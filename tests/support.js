import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe } from "node:test";
import { findBrowser, launch, openPage, pageUrl, pick, settle } from "../scripts/browser.ts";
import { root } from "../scripts/shell.ts";

export { settle };
export const fixture = (name) => join(root, "tests/fixtures", name);
export const shop = (name) => fixture(`rustc/shop-${name}.mm_profdata.gz`);
export const kiln = fixture("reported/10-mm-threads-recursion-hits.mm_profdata");
export const scratch = mkdtempSync(join(tmpdir(), "selftime-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function made(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/** An XRay header, and then 20 GB of holes, which take no disk. */
export function endless() {
  const path = made("endless", readFileSync(fixture("xray/fdr-single.xray")).subarray(0, 32));
  truncateSync(path, 20e9);
  return path;
}

/** What a test does with a page, in a user's terms. */
export class Visitor {
  constructor(page) {
    this.page = page;
    this.errors = [];
    page.on("pageerror", (error) => this.errors.push(error.message));
  }

  async open(...paths) {
    await pick(this.page, paths);
    await this.settle();
  }

  /** A real drag, as from a file manager. */
  async drop(...files) {
    const session = await this.page.createCDPSession();
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
    }
    await this.page.waitForSelector(".card, .failure");
    await this.settle();
  }

  /** Starts on a file that takes minutes. */
  async startLongLoad() {
    await pick(this.page, [endless()]);
    await this.page.waitForFunction(() => document.querySelector("progress")?.value > 0);
  }

  async reload() {
    await this.page.reload();
    await this.page.waitForFunction(() => performance.getEntriesByName("ready").length > 0);
    await this.settle();
  }

  /** Goes back or forward within the page. */
  async go(steps) {
    const go = (steps) =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.go(steps);
      });
    await this.page.evaluate(go, steps);
    await this.settle();
  }

  /** The address, once the page has caught up with the last gesture. */
  async address() {
    await new Promise((resolve) => setTimeout(resolve, 400));
    return this.page.evaluate(() => location.href);
  }

  hasFocus(selector) {
    return this.page.evaluate((it) => document.activeElement.matches(it), selector);
  }

  /** Two clicks, as far apart as a person's are. */
  async doubleClick(x, y) {
    const { mouse } = this.page;
    await mouse.move(x, y);
    // Firefox's driver counts clicks only within one list of actions, for which Puppeteer has no method.
    const firefox = this.page.mainFrame().browsingContext;
    const click = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
    const actions = [...click, { type: "pause", duration: 120 }, ...click];
    await firefox?.performActions([{ type: "pointer", id: "__puppeteer_mouse", actions }]);
    for (const clickCount of firefox ? [] : [1, 2]) {
      await mouse.down({ clickCount });
      await mouse.up({ clickCount });
      await new Promise((resolve) => setTimeout(resolve, 120));
    }
    await this.settle();
  }

  async zoomByWheel(x, y) {
    await this.page.mouse.move(x, y);
    await this.page.keyboard.down("Control");
    await this.page.mouse.wheel({ deltaY: -120 });
    await this.page.keyboard.up("Control");
    await this.settle();
  }

  /** From where to where the chart or the timeline is painted. */
  extent() {
    return this.page.$eval(".boxes canvas", (it) => it.dataset.painted.split(" ").map(Number));
  }

  async paste(text) {
    await this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
    await this.settle();
  }

  async settle() {
    await settle(this.page);
    assert.deepEqual(this.errors, []);
  }

  /** Clicks the first button, row or label whose text or label starts so. */
  async click(text, options) {
    const find = (text) =>
      [...document.querySelectorAll("button, summary, label, tbody tr td:first-child")].find(
        (it) => it.checkVisibility() && (it.ariaLabel ?? it.textContent).trim().startsWith(text),
      );
    await (await this.page.waitForFunction(find, { timeout: 10_000 }, text)).click(options);
    await this.settle();
  }

  async choose(name, value) {
    await this.page.select(`select[name="${name}"]`, value);
    await this.settle();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  async type(selector, text) {
    await this.page.type(selector, text);
    await this.settle();
  }

  text(selector) {
    return this.page.$$eval(selector, (all) => all.map((it) => it.textContent).join("\n"));
  }

  /** Waits until the text at `selector` has `words`. */
  async sees(selector, words) {
    const has = (selector, words) =>
      [...document.querySelectorAll(selector)].some((it) => it.textContent.includes(words));
    await this.page.waitForFunction(has, { timeout: 10_000 }, selector, words).catch(async () => {
      assert.fail(`“${words}” is not in ${selector}: ${await this.text(selector)}`);
    });
  }

  /** The cells of a table, headings first. */
  rows(selector = "table[data-primary]") {
    return this.page.$$eval(`${selector} tr`, (rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
  }

  async row(name, selector) {
    return (await this.rows(selector)).find((row) => row[0] === name);
  }

  /** The point at a fraction of the canvas's width, in a row of boxes. */
  async at(fraction, row, within = "") {
    const { x, y, width } = await (await this.page.$(`${within} .boxes canvas`)).boundingBox();
    return [x + width * fraction, y + 19 * row + 9];
  }

  /** The colour there, clear of any label. */
  colour(fraction, row) {
    const read = (canvas, fraction, row) => {
      // Between the lines of a hatching, which are six pixels apart.
      const x = Math.floor((canvas.width * fraction) / 6) * 6 + ((8 - ((19 * row + 1) % 6)) % 6);
      return [...canvas.getContext("2d").getImageData(x, 19 * row + 1, 1, 1).data];
    };
    return this.page.$eval(".boxes canvas", read, fraction, row);
  }

  async download(...clicks) {
    const folder = mkdtempSync(join(scratch, "download-"));
    const session = await this.page.browser().target().createCDPSession();
    await session.send("Browser.setDownloadBehavior", {
      behavior: "allowAndName",
      downloadPath: folder,
      eventsEnabled: true,
    });
    const done = new Promise((resolve) =>
      session.on("Browser.downloadProgress", (it) => it.state === "completed" && resolve(it.guid)),
    );
    for (const text of clicks) await this.click(text);
    const content = readFileSync(join(folder, await done), "utf8");
    await session.detach();
    return content;
  }
}

/** Starts a browser for the current suite. Returns a function that opens the page anew. */
export function useBrowser(name = "chromium") {
  let browser;
  let page;
  before(async () => {
    browser = await launch(name);
  });
  after(() => browser.close());
  return async (paths = [], url = pageUrl) => {
    if (page && !page.isClosed()) await page.close();
    page = await openPage(browser, url);
    const visitor = new Visitor(page);
    if (paths.length > 0) await visitor.open(...paths);
    return visitor;
  };
}

/** `define` gets what `useBrowser` returns, and the browser's name. */
export function describeInBothBrowsers(title, define) {
  for (const name of ["chromium", "firefox"]) {
    const skip = !findBrowser(name) && `${name} is not installed`;
    describe(`${title}, in ${name}`, { skip }, () => define(useBrowser(name), name));
  }
}
