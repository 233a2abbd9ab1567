// The main journeys, from file://, in both browsers.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { describeInBothBrowsers, fixture, kiln, shop } from "./support.js";

describeInBothBrowsers("journeys", (visit) => {
  test("a self-profile, then a second one, then a rule", async () => {
    const user = await visit([shop("before")]);
    await user.sees(".facts", "Total thread time2.268 s");
    await user.sees("[data-grouping=item] tr", "shop::checkout::validate_order");
    await user.click("Summary");
    const [headings, first] = await user.rows();
    assert.deepEqual(headings, [
      "Item",
      "Self time",
      "% of total time",
      "Time",
      "Item count",
      "Cache hits",
    ]);
    assert.deepEqual(first, [
      "eval_to_allocation_raw",
      "407.61 ms",
      "17.97%",
      "409.18 ms",
      "4",
      "2",
    ]);
    assert.deepEqual(await user.row("object_file", ".artifacts"), ["object_file", "82.8 kB"]);

    await user.open(shop("after"));
    await user.sees(".facts", "-387.46 ms (-17.1%)");
    assert.deepEqual((await user.rows())[1].slice(0, 5), [
      "evaluate_obligation",
      "-374.72 ms",
      "-99.7%",
      "375.96 ms",
      "1.24 ms",
    ]);

    await user.click("evaluate_obligation", { button: "right" });
    await user.click("Fold it into its caller");
    assert.equal((await user.rows())[1][0], "typeck_root");
    await user.sees(".chip", 'hide ="evaluate_obligation"');
    await user.page.evaluate(() => history.back());
    await user.sees("tbody tr", "evaluate_obligation");

    await user.click("Overview");
    await user.sees("[data-grouping=item] tr", "375.05 ms → 3");
    assert.doesNotMatch(
      await user.text("[data-grouping=name] th"),
      /finish_ongoing_codegen|LLVM_thinlto|self_profile/,
    );
  });

  test("a build's overview says what to do first, and the timeline marks its critical path", async () => {
    const user = await visit();
    await user.open(
      ...readdirSync(fixture("rustc/build-after")).map((it) => fixture(`rustc/build-after/${it}`)),
    );
    await user.sees(".findings li:first-child", "shop::tax::TAX_SEED");
    await user.sees(".overview section", "Critical path");
    await user.click("Timeline");
    await user.sees(".timeline-tools", "◆ marks the critical path");
  });

  test("the example is a whole build, with findings", async () => {
    const user = await visit();
    await user.click("Try an example");
    await user.sees(".findings li:first-child", "Drop regex");
    await user.sees(".findings", "kitchen::oven::preheat");
  });

  test("the chart: tooltip, zoom, search, thread and rules", async () => {
    const user = await visit([kiln]);
    await user.click("Chart");
    await user.page.mouse.move(...(await user.at(0.3, 3)));
    await user.sees(".tooltip", "evaluate_obligationTotal4.500 s (65.22% of the total)");
    await user.page.mouse.click(...(await user.at(0.3, 2)), { count: 2 });
    await user.sees(".breadcrumb", "allanalysistypeck");
    await user.sees("[aria-label=Callees]", "evaluate_obligation4.510 s");
    await user.click("all");
    await user.type("input[type=search]", "LINK");
    await user.sees(".status", "Matched: 200.00 ms (2.90% of the total)");
    await user.choose("Thread", "2");
    await user.sees(".facts", "700.00 ms");
    await user.choose("Thread", "");

    await user.click("Rules");
    await user.type("textarea", "keep typeck\nstrat-at x");
    await user.sees(".rule-errors", "Line 2: “strat-at” is not a rule");
    await user.press(...Array(10).fill("Backspace"));
    await user.sees(".kept", "71.0% of the total is left");
    await user.page.mouse.move(...(await user.at(0.99, 1)));
    await user.sees(".tooltip", "analysisTotal4.900 s (100.00% of the total)");
  });

  test("perf text: events, kinds and modules", async () => {
    const user = await visit([fixture("perf/mixed-events.txt")]);
    await user.sees(".facts", "Total page-faults:u2,524");
    await user.choose("Event", "cpu-clock:u");
    await user.sees(".facts", "18.04 ms");
    await user.choose("By", "module");
    assert.deepEqual((await user.rows())[1].slice(0, 2), ["workload", "18.04 ms"]);
  });

  test("an XRay log gets its names from a map that comes later", async () => {
    const user = await visit([fixture("xray/fdr-single.xray")]);
    await user.sees(".notice", "drop the instrumented program");
    assert.equal((await user.row("#2"))[1], "382");
    await user.open(fixture("xray/workload.map.yaml"));
    assert.equal((await user.row("fib(unsigned int)"))[1], "382");
  });

  test("a longest call leads to the timeline, and a range changes the table", async () => {
    const user = await visit([kiln]);
    await user.click("Latency");
    assert.deepEqual(await user.row("typeck"), [
      "typeck",
      "2",
      "100.00 ms",
      "4.900 s",
      "4.900 s",
      "4.900 s",
      "4.900 s",
      "5.000 s",
    ]);
    await user.click("evaluate_obligation");
    await user.sees(".calls li", "[kiln::Pot; 4]: Send← typeck ← analysis");
    await user.click("10.00 ms");
    await user.sees(".status", "Duration: 10.00 ms");
    await user.page.mouse.move(...(await user.at(0.5, 4)));
    await user.sees(".tooltip", "evaluate_obligation");

    const { x, y, width } = await (await user.page.$(".strip")).boundingBox();
    await user.page.mouse.move(x + width * 0.25, y + 20);
    await user.page.mouse.down();
    await user.page.mouse.move(x + width * 0.5, y + 20, { steps: 3 });
    await user.page.mouse.up();
    await user.click("Summary");
    // A quarter of 6.2 s, to the pixel.
    assert.match((await user.row("evaluate_obligation"))[1], /^1\.5[456]\d s$/);
    assert.match(await user.page.evaluate(() => location.hash), /from=15\d{8}&to=3[01]\d{8}/);
    await user.click("Remove 1.5");
    assert.equal((await user.row("evaluate_obligation"))[1], "4.510 s");
  });

  test("a clang trace names its costliest functions", async () => {
    const user = await visit([fixture("rustc/cart-clang-time-trace.json.gz")]);
    await user.sees(".overview .pairs", "Front end");
    await user.sees(".overview ol", "slow_sum");
    await user.click("Summary");
    await user.choose("By", "function");
    assert.deepEqual((await user.rows())[1].slice(0, 2), ["slow_sum", "112.77 ms"]);
    await user.click("Timeline");
    await user.type("input[type=search]", "EvaluateAsInit");
    await user.press("Enter");
    await user.sees(".status", "Key: kSum  ·  Duration: 111.08 ms");
  });
});
