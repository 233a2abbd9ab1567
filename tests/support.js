import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { launch, openPage, pageUrl, pick, settle } from "../scripts/browser.ts";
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
  async at(fraction, row) {
    const { x, y, width } = await (await this.page.$(".boxes canvas")).boundingBox();
    return [x + width * fraction, y + 19 * row + 9];
  }

  /** The colour there, clear of any label. */
  colour(fraction, row) {
    const read = (canvas, fraction, row) => [
      ...canvas.getContext("2d").getImageData(canvas.width * fraction, 19 * row + 1, 1, 1).data,
    ];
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
