// Tables and the side panel, under long use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { describeInBothBrowsers, kiln, made, shop } from "./support.js";

const SUMMARY = `${pageUrl}#tab=summary`;

describeInBothBrowsers("tables", (visit) => {
  test("the table outlives any number of selections", async () => {
    const user = await visit([shop("before")], SUMMARY);
    await user.page.focus("[data-primary]");
    for (let row = 0; row < 16; row++) await user.press("ArrowDown");
    for (let row = 1; row < 16; row++) {
      await user.page.click(`[data-primary] tbody tr:nth-child(${row}) td`);
      await user.settle();
    }
    await user.press("End");
    assert.equal(await user.text(".failure"), "");
    assert.equal((await user.rows()).at(-1)[0], await user.text(".details h2"));
  });

  test("the last of 800,000 rows can be scrolled to", async () => {
    const lines = Array.from({ length: 800_000 }, (_, at) => `f${at} ${at + 1}\n`);
    const user = await visit([made("tall.folded", lines.join(""))]);
    const lowestRow = (table) => {
      const { x, y } = table.getBoundingClientRect();
      return document.elementFromPoint(x + 20, y + table.clientHeight - 13).closest("tr").cells[0]
        .textContent;
    };
    await user.page.$eval(".table", (it) => it.scrollTo(0, it.scrollHeight));
    await user.settle();
    assert.equal(await user.page.$eval(".table", lowestRow), "f0");
    await user.page.evaluate(() => (location.hash = "select=f99999"));
    await user.sees(".details h2", "f99999");
    await user.settle();
    const isShown = (row) => {
      const { x, y } = row.getBoundingClientRect();
      return row.contains(document.elementFromPoint(x + 20, y + 13));
    };
    assert.ok(await user.page.$eval("tr[aria-selected=true]", isShown));
  });

  test("Esc in the search takes back the filter", async () => {
    const user = await visit([kiln], SUMMARY);
    const rows = await user.rows();
    await user.type("input[type=search]", "link");
    await user.press("Escape");
    assert.deepEqual(await user.rows(), rows);
    assert.equal(await user.page.$eval("input[type=search]", (it) => it.value), "");
  });

  test("arrows move among the callers, and Enter follows one", async () => {
    const user = await visit([made("calls", "a;f 3\nb;f 2\n")], `${pageUrl}#select=f`);
    await user.page.focus("[aria-label=Callers]");
    await user.press("ArrowDown", "ArrowDown");
    assert.equal(await user.text(".details h2"), "f");
    await user.press("Enter");
    assert.equal(await user.text(".details h2"), "b");
  });

  test("the focus stays on the page after a link and after the panel closes", async () => {
    const user = await visit([shop("before")]);
    for (const button of ["shop::checkout::validate_order", "Clear the selection"]) {
      await user.click(button);
      assert.ok(await user.hasFocus("table[data-primary]"), button);
    }
    await user.press("ArrowDown");
    assert.match(
      await user.page.$eval(
        "tr[aria-selected=true]",
        (row) => getComputedStyle(row, "::after").borderStyle,
      ),
      /solid/,
    );
    await user.press("/", "Escape");
    const outline = (table) => {
      const { outlineStyle, outlineOffset } = getComputedStyle(table);
      return [outlineStyle, outlineOffset];
    };
    // The rows would cover one that lay within.
    assert.deepEqual(await user.page.$eval(".pane > .table", outline), ["solid", "0px"]);
  });

  test("beside the panel, no heading repeats, and no heading or figure is cut", async () => {
    const user = await visit([shop("before"), shop("after")], `${SUMMARY}&select=typeck_root`);
    await user.page.setViewport({ width: 1280, height: 720 });
    await user.settle();
    const [headings] = await user.rows();
    assert.deepEqual([...new Set(headings)], headings);
    const cut = (cells) =>
      cells
        .filter((cell) => {
          const [table, text] = [cell.closest(".table"), cell.lastElementChild ?? cell];
          const [{ left, right }, edge] = [
            text.getBoundingClientRect(),
            table.getBoundingClientRect().left + table.clientWidth + 1,
          ];
          return (left < edge && right > edge) || text.scrollWidth > text.clientWidth + 1;
        })
        .map((cell) => cell.textContent);
    assert.deepEqual(await user.page.$$eval(".table th, .table td.number", cut), []);
    assert.ok(
      (await user.page.$eval("[aria-label=Keys] tbody td", (it) => it.clientWidth)) > 45 * 7.3,
    );
  });

  test("the file list folds away, and the panel can be made wider", async () => {
    const user = await visit([kiln], `${SUMMARY}&select=typeck`);
    const width = (selector) => user.page.$eval(selector, (it) => it.offsetWidth);
    await user.click("Hide files");
    assert.equal(await width("main"), await width("body"));
    const { x, y } = await (await user.page.$(".edge")).clickablePoint();
    const before = await width(".details");
    await user.page.mouse.move(x, y);
    await user.page.mouse.down();
    await user.page.mouse.move(x - 200, y, { steps: 4 });
    await user.page.mouse.up();
    await user.settle();
    assert.ok(Math.abs((await width(".details")) - before - 200) < 5);
    await user.open(made("notes.txt", "no profile"));
    await user.sees(".problem", "notes.txt");
  });
});
