import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { fixture, kiln, made, shop, useBrowser } from "./support.js";

const pair = ["before", "after"].map((side) =>
  fixture(`reported/09-diff-parent-and-one-sided.${side}.folded`),
);

describe("views", () => {
  const visit = useBrowser();

  test("the table sorts, searches and draws only what is on screen", async () => {
    const lines = Array.from({ length: 50_000 }, (_, at) => `main;f${at} ${at + 1}\n`);
    const user = await visit([made("wide.folded", lines.join(""))]);
    assert.ok((await user.rows()).length < 80);
    await user.page.focus("[data-primary]");
    await user.press("End", "ArrowUp");
    await user.sees("[data-primary] [aria-selected=true]", "f01");
    await user.click("Name");
    await user.type("input[type=search]", "/^f4999[89]/");
    assert.deepEqual(
      (await user.rows()).slice(1).map((row) => row.slice(0, 2)),
      [
        ["f49998", "49,999"],
        ["f49999", "50,000"],
      ],
    );
  });

  test("a row opens into its keys, and the chart splits by them", async () => {
    const user = await visit([shop("before")], `${pageUrl}#v=1&tab=summary`);
    await user.click("mir_borrowck");
    assert.deepEqual((await user.rows("[aria-label=Keys]"))[1], [
      "shop::ledger::reconcile",
      "154.47 ms",
      "1",
      "156.09 ms",
    ]);
    await user.click("mir_borrowck", { button: "right" });
    await user.click("Split by key");
    assert.equal((await user.row("mir_borrowck(shop::ledger::reconcile)"))[1], "154.47 ms");
    await user.choose("By", "item");
    await user.click("shop::checkout::validate_order");
    await user.click("evaluate_obligation(checkout::Step<");
    await user.sees(".details section .whole", "CanonicalQueryInput");
  });

  test("the overview tells of incremental builds, and how to get keys", async () => {
    const user = await visit([shop("incr-second")]);
    await user.sees(".pairs", "Loading2.98 ms");
    await user.sees(".overview .command", "-Zself-profile-events=default,args -Zllvm-time-trace");
  });

  test("a trace's async spans and samples are events, each with its own views", async () => {
    const traceEvents = [
      { ph: "X", name: "run", ts: 0, dur: 10 },
      { ph: "b", name: "fetch", id: 1, ts: 2 },
      { ph: "e", name: "fetch", id: 1, ts: 40 },
    ];
    const sampled = {
      samples: [{ ts: 1, sf: 1, weight: 3 }],
      stackFrames: { 1: { name: "main" } },
    };
    const user = await visit([made("mixed.json", JSON.stringify({ traceEvents, ...sampled }))]);
    for (const [event, row, tabs] of [
      ["async", ["fetch", "38.00 µs"], 4],
      ["samples", ["main", "3"], 3],
      ["time", ["run", "10.00 µs"], 4],
    ]) {
      await user.choose("Event", event);
      assert.deepEqual((await user.rows())[1].slice(0, 2), row);
      assert.equal((await user.page.$$("[role=tab]")).length, tabs);
      for (const tab of ["Timeline", "Summary"]) await user.click(tab);
      assert.equal(await user.text(".failure"), "");
    }
  });

  test("an XRay log in YAML needs no map", async () => {
    const user = await visit([fixture("xray/trace-v5.yaml")]);
    await user.sees("tbody tr", "request(long)");
    assert.doesNotMatch(await user.text(".files"), /show as ids/);
  });

  test("a summarize JSON file can be a side", async () => {
    const user = await visit([fixture("rustc/expected/shop-before.summarize.json.gz")]);
    await user.open(shop("after"));
    assert.deepEqual((await user.rows())[1].slice(0, 2), ["evaluate_obligation", "-374.72 ms"]);
    assert.equal(await user.text("[role=tab]"), "Summary\nTimeline");
  });

  test("the diff chart is red for more and blue for less, in total or in self", async () => {
    const user = await visit([pair[0]]);
    await user.open(pair[1]);
    await user.click("Chart");
    const tone = async (fraction, row) => {
      const [red, , blue] = await user.colour(fraction, row);
      return Math.abs(red - blue) < 15 ? "grey" : red > blue ? "red" : "blue";
    };
    // Widths: bake 51, sweep 25, old_probe 9, new_probe 2.
    assert.deepEqual(
      [await tone(0.3, 2), await tone(0.7, 2), await tone(0.92, 2)],
      ["red", "grey", "blue"],
    );
    await user.click("Colour by self");
    assert.deepEqual([await tone(0.3, 2), await tone(0.3, 3)], ["grey", "red"]);
    await user.click("Scale base");
    await user.sees(".remark", "scaled by 1.4444");
  });

  test("the cg-clif preset, and exports of what is on screen", async () => {
    const user = await visit([fixture("folded/cg-clif.folded")]);
    await user.click("Presets");
    await user.click("cg-clif");
    assert.equal(
      await user.download("Export", "Folded stacks"),
      readFileSync(fixture("folded/cg-clif.expected.folded"), "utf8"),
    );
    await user.type("input[type=search]", "/^_int_free$/");
    assert.match(
      await user.download("Export", "Table as CSV"),
      /^name,self,self_percent,total,total_percent,unit,per_second\n_int_free,\d+,[\d.,]+samples,\n$/,
    );
    await user.click("Chart");
    assert.match(await user.download("Export", "Chart as SVG"), /^<svg.*rustc_codegen_cranelift/s);

    const rules = await user.download("Rules", "Save rules");
    const again = await visit([
      fixture("folded/cg-clif.folded"),
      made("saved", `${rules}hide nothing_like_it\n`),
    ]);
    assert.equal((await again.text(".chip")).split("\n").length, 13);
    await again.sees(".chip.idle", "matched nothing");
  });

  test("Markdown has the rows worth pasting, and the table keeps the others", async () => {
    const lines = Array.from({ length: 60 }, (_, at) => `main;f${at} 100 ${100 + (at % 2) * at}\n`);
    const user = await visit([made("many.folded", lines.join(""))]);
    const markdown = await user.download("Export", "Table as Markdown");
    assert.equal(markdown.match(/^\| `f\d*[13579]`/gm).length, 20);
    assert.match(markdown, /Showing 20 of 61 rows/);
    assert.equal((await user.download("Export", "Table as CSV")).split("\n").length, 63);
  });

  test("a trace and perf's raw form are exported", async () => {
    const traced = await visit([kiln], `${pageUrl}#v=1&from=1000000000&to=2000000000&thread=1`);
    const { traceEvents } = JSON.parse(await traced.download("Export", "Chrome trace"));
    const spans = traceEvents
      .filter(({ ph }) => ph === "X")
      .map(({ name, dur }) => `${name} ${dur}`);
    assert.deepEqual(spans, ["evaluate_obligation 1000000", "typeck 1000000", "analysis 1000000"]);
    const sampled = await visit([fixture("perf/raw-event.txt")]);
    assert.equal(
      await sampled.download("Export", "All samples"),
      readFileSync(fixture("perf/raw-event.expected.txt"), "utf8"),
    );
  });

  test("a link of version 1 opens the view that it names", async () => {
    const link =
      "v=1&tab=chart&by=name&rules=hide+analysis%0Adrop+link&search=eval&select=typeck&thread=1&from=0&to=5000000000&zoom=evaluate_obligation&zoom=typeck&inverted=1";
    const user = await visit([kiln], `${pageUrl}#${link}`);
    await user.sees(".breadcrumb", "allevaluate_obligationtypeck");
    await user.sees(".details h2", "typeck");
    await user.sees(".status", "Matched: 4.510 s");
    assert.equal(await user.text(".chip .name"), "0 to 5.00 s\nhide analysis\ndrop link");
  });

  test("a stack 100,000 deep can be drawn and scrolled to its leaf", async () => {
    const user = await visit([made("deep.folded", `${"f;g;".repeat(50_000)}leaf 7\n`)]);
    await user.click("Chart");
    await user.type("input[type=search]", "leaf");
    await user.press("Enter");
    await user.sees(".status", "leaf  ·  Total: 7 samples");
    assert.ok((await user.page.$eval(".boxes", (it) => it.scrollTop)) > 19 * 99_000);
  });

  test("a function's name that has no room loses its arguments, not its middle", async () => {
    const name = `ns::Table<${"Long, ".repeat(40)}int>::find(Key const&, long)`;
    const user = await visit([made("long.folded", `main;${name} 3\nmain;Short<int>::f(long) 2\n`)]);
    const names = (await user.rows()).map((row) => row[0]);
    assert.deepEqual(names.slice(1, 3), ["ns::Table<…>::find(…)", "Short<int>::f(long)"]);
    await user.click("ns::Table");
    await user.sees(".details h2", name);
  });
});
