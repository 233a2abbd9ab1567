// A figure is the same wherever the page shows it.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { selftime } from "./command.js";
import { fixture, made, shop, useBrowser } from "./support.js";

/** A trace of one span for each key, one after another. */
function trace(lengths) {
  let ts = 0;
  const span = ([detail, dur]) => {
    ts += dur;
    return { ph: "X", name: "Source", ts: ts - dur, dur, args: { detail } };
  };
  return JSON.stringify(lengths.map(span));
}

describe("figures", () => {
  const visit = useBrowser();
  const at = (view) => `${pageUrl}#v=1&${view}`;

  test("by key, a listed row is exact in every file, and a search reaches the pooled", async () => {
    const own = (file) => Array.from({ length: 12_000 }, (_, key) => [`${file}${key}.h`, 100]);
    const files = ["a", "b", "c"].map((file) =>
      made(`${file}.json`, trace([...own(file), ["everywhere.h", 60], [`rare-${file}.h`, 1]])),
    );
    const user = await visit(files, at("tab=summary&by=key"));
    assert.deepEqual((await user.rows())[1].slice(0, 4), [
      "Source(everywhere.h)",
      "180.00 µs",
      "0.00%",
      "3",
    ]);
    await user.sees(".remark", "pooled as “other keys”");
    await user.type("input[type=search]", "rare-b");
    assert.deepEqual(
      (await user.rows()).map((row) => row[0]),
      ["Key", "Source(rare-b.h)"],
    );
  });

  test("by key, rows are new and gone as on the command line", async () => {
    const user = await visit(
      [shop("before"), shop("after")],
      at("tab=summary&by=key&sort=-self_change_percent"),
    );
    const statuses = async () => (await user.rows()).map((row) => row[2]);
    assert.equal((await statuses()).filter((it) => it === "new").length, 5);
    await user.page.goto(at("tab=summary&by=key&sort=self_change_percent"));
    await user.settle();
    assert.equal((await statuses()).filter((it) => it === "gone").length, 6);
  });

  test("selecting all that is shown loses nothing, and an end that is shown stays open", async () => {
    const sampled = await visit([fixture("perf/callgraph-threads.txt")], at("tab=timeline"));
    const whole = await sampled.text(".facts");
    await sampled.click("Select what is shown");
    assert.equal(await sampled.text(".facts"), whole);

    const user = await visit([shop("before"), shop("after")], at("tab=timeline"));
    await user.click("Select what is shown");
    await user.sees(".facts", "2.268 s → 1.881 s");
    const { x, y, width } = await (await user.page.$(".strip")).boundingBox();
    await user.page.mouse.move(x + width / 2, y + 10);
    await user.page.mouse.down();
    await user.page.mouse.move(x + width + 5, y + 10);
    await user.page.mouse.up();
    await user.sees(".chip", "to the end");
    await user.sees(".caution", "The selection holds");
  });

  test("a finding has the figure and the share of its row, and a bar of that share", async () => {
    const user = await visit();
    await user.drop(fixture("rustc/build-before"));
    for (const by of ["crate", "item", "name", "phase"]) {
      const first = `[data-grouping=${by}] tr:first-child`;
      await user.page.waitForSelector(first);
      const [, amount, share] = (await user.rows(`[data-grouping=${by}]`))[0];
      const bar = await user.page.$eval(`${first} .fill`, (fill) => fill.style.width);
      assert.equal(`${Number.parseFloat(bar).toFixed(2)}%`, share);
      const name = await user.text(`${first} button`);
      await user.page.click(`${first} button`);
      await user.settle();
      assert.deepEqual((await user.row(name)).slice(1, 3), [amount, share]);
      await user.click("Overview");
    }
  });

  test("the overview exports its findings, whatever was searched for", async () => {
    const user = await visit([shop("before")], at("search=nothing+like+it"));
    const shown = (await user.text(".findings strong")).split("\n");
    const exported = await user.download("Export", "Table as JSON");
    assert.equal(exported, selftime("overview", shop("before"), "--format", "json").stdout);
    assert.deepEqual(
      JSON.parse(exported).map(({ name }) => name),
      shown,
    );
    assert.ok(shown.includes("shop::tax::TAX_SEED"));
  });

  test("the side panel scales the base as its row does", async () => {
    const view = "tab=summary&by=item&normalize=1&select=shop::checkout::validate_order";
    const user = await visit([shop("before"), shop("after")], at(view));
    assert.match((await user.rows())[1][1], /^-31\d\.\d\d ms$/);
    assert.match((await user.rows(".details table"))[1][1], /^-\d+\.\d\d ms$/);
  });

  test("a change of a few samples gets no colour", async () => {
    const user = await visit([made("columns", "main;rare 1 8\nmain;hot 100 200\n")]);
    const coloured = await user.page.$$eval("tbody tr:has(.more)", (rows) =>
      rows.map((row) => row.cells[0].textContent),
    );
    assert.deepEqual(coloured, ["hot", "main"]);
    await user.sees(".remark", "square root");
  });
});
