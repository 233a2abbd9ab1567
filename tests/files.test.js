// The ways in, and what can go wrong on them.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { describe, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { output } from "../scripts/shell.ts";
import {
  describeInBothBrowsers,
  fixture,
  kiln,
  made,
  scratch,
  shop,
  useBrowser,
} from "./support.js";

const clang = ["clang++-19", "clang++"].find((name) => output(name, ["--version"]));

describe("files", () => {
  const visit = useBrowser();

  test("two dragged files of one program are a diff, the older as base", async () => {
    const user = await visit();
    await user.drop(shop("after"), shop("before"));
    await user.sees(".facts", "2.268 s → 1.881 s");
    await user.click("Swap");
    await user.sees(".facts", "1.881 s → 2.268 s");
  });

  test("two dragged folders diff crate by crate", async () => {
    const user = await visit();
    await user.drop(fixture("rustc/build-before"), fixture("rustc/build-after"));
    await user.sees("[data-grouping=item] tr:first-child", "shop::checkout::validate_order");
    await user.click("Summary");
    await user.choose("By", "crate");
    assert.deepEqual(
      (await user.rows()).map((row) => row[0]),
      ["Crate", "shop", "till", "(waiting)", "(profiler overhead)", "(between events)"],
    );
    await user.choose("Crate", "till");
    await user.sees(".command-line", "--crate-name till");
  });

  test("repeated runs have a spread, and mark the noise when split", async () => {
    const user = await visit(
      readdirSync(fixture("rustc/repeat")).map((name) => fixture(`rustc/repeat/${name}`)),
    );
    await user.click("Runs");
    assert.deepEqual((await user.rows())[0], ["Item", "Median", "Min", "Max", "Range", "Spread"]);
    await user.click("base: basket-0025694");
    await user.click("base: basket-0025702");
    await user.click("Summary");
    assert.equal((await user.rows())[0][3], "Above noise");
    await user.sees(".remark", "standard errors");
  });

  test("an archive opens like a folder, and its other files are listed", async () => {
    const archive = `${scratch}/artifact`;
    made("notes.txt", "Nothing to see\n");
    const builds = ["-C", fixture("rustc"), "build-before"];
    execFileSync("tar", ["czf", archive, ...builds, "-C", scratch, "notes.txt"]);
    const user = await visit([archive]);
    await user.sees(".decision", "2 crates, added");
    await user.sees(".files", "1 other file left out");
    assert.equal(await user.text(".problem"), "");
  });

  test("bad files get their messages, and open files stay open", async () => {
    const user = await visit([kiln]);
    const bad = ["empty", "header-only", "future"].map((name) =>
      fixture(`reported/11-mm-unreadable.${name}.mm_profdata`),
    );
    await user.open(...bad, made("perf.data", "PERFILE2\0\0\0\0"));
    for (const words of ["is empty", "did not finish", "version 99", "first record"])
      await user.sees(".problem", words);
    await user.sees(".facts", "6.900 s");
    await user.open(shop("sigkill-late"));
    await user.sees(".banner", "is incomplete. rustc did not finish");
  });

  test("text can be pasted, and two columns are a diff", async () => {
    const user = await visit();
    await user.paste("main;old 9 0\nmain;hot 10 40\n");
    await user.sees(".facts", "19 → 40");
    await user.settle();
    assert.deepEqual((await user.row("old")).slice(0, 3), ["old", "-9", "gone"]);
  });

  test("UTF-16 reads as the clean file does", async () => {
    const user = await visit([fixture("reported/07-folded-utf16-crlf.folded")]);
    assert.equal((await user.row("glazé"))[1], "5");
    await user.sees(".notice", "line 5");
  });

  test("a long load shows progress and can be cancelled, and closing ends the worker", async () => {
    const user = await visit([kiln]);
    await user.startLongLoad();
    await user.click("Cancel");
    assert.equal(await user.text(".card .name"), "10-mm-threads-recursion-hits.mm_profdata");
    await user.click("Summary");
    assert.equal((await user.row("typeck"))[1], "390.00 ms");
    const before = user.page.workers().length;
    await user.click("Close all");
    await user.sees(".welcome", "Drop a profile");
    while (user.page.workers().length >= before) await user.settle();
  });

  test("a profile among 3,000 other files takes only a few workers", async () => {
    mkdirSync(`${scratch}/project`);
    for (let at = 0; at < 3000; at++)
      made(`project/${at}.${at % 2 ? "rs" : "md"}`, `fn item_${at}() {}\n`);
    made("project/profile", "main;work 7\n");
    const user = await visit();
    let started = 0;
    user.page.on("workercreated", () => started++);
    await user.drop(`${scratch}/project`);
    await user.sees(".files", "1,500 other files left out");
    await user.sees(".files", "1,500 source files");
    assert.equal((await user.row("work"))[1], "7");
    assert.ok(started < 20, `${started} workers`);
  });

  test("one side of an archive closes by itself", async () => {
    const archive = `${scratch}/both.tgz`;
    execFileSync("tar", ["czf", archive, "-C", fixture("rustc"), "build-before", "build-after"]);
    const user = await visit([archive]);
    await user.click("Close both.tgz/build-before");
    assert.equal(await user.text(".card .title"), "both.tgz/build-after");
    await user.sees(".decision", "2 crates, added");
  });

  test("a build's files go by their crates, and routine remarks are no warnings", async () => {
    const user = await visit();
    await user.drop(fixture("rustc/build-before"));
    assert.deepEqual((await user.text(".member .name")).split("\n").sort(), ["shop", "till"]);
    await user.open(fixture("rustc/cart-clang-time-trace.json.gz"));
    assert.equal(await user.text(".files .notice"), "");
    await user.sees(".remarks", "Events that are not spans");
  });

  test("Cancel leaves a log as it was before its options changed", async () => {
    const user = await visit([fixture("xray/fdr-single.xray")]);
    const rows = await user.rows();
    await user.page.evaluate(async () => {
      document.querySelector("[title^=Close] input").click();
      // The page has rendered by then, and no worker can have answered.
      for (let turn = 0; turn < 10; turn++) await Promise.resolve();
      document.querySelector(".progress button").click();
    });
    await user.settle();
    assert.deepEqual(await user.rows(), rows);
    assert.equal(await user.page.$eval("[title^=Close] input", (it) => it.checked), true);
    await user.click("Chart");
    assert.equal(await user.text(".failure"), "");
  });

  test("a worker that dies costs its file a retry, and nothing else", async () => {
    const user = await visit([shop("before"), shop("after")]);
    await user.page.evaluate(() => {
      location.hash = "v=1&tab=summary&rules=hide+typeck_root";
    });
    await user.sees(".chip", "hide typeck_root");
    await user.settle();
    // The viewer was started first, then the worker of the first file.
    const [viewer, library] = user.page.workers();
    for (const worker of [library, viewer])
      await worker.evaluate(() => setTimeout(() => [].missing()));
    await user.sees(".problem", "crashed");
    await user.sees(".facts", "Total thread time1.881 sWall");
    user.errors.length = 0;
    await user.click("Retry");
    await user.sees(".facts", "2.268 s → 1.881 s");
    await user.sees(".chip", "hide typeck_root");
  });

  test("a panic shows its own message", async () => {
    const user = await visit([kiln]);
    // No input is known to cause one, so a worker is asked for more memory than has an address.
    const argumentList = [{ type: "RAW", value: 4000 }];
    const data = { id: "", type: "APPLY", path: ["touchMemory"], argumentList };
    await user.page.workers()[1].evaluate((data) => {
      dispatchEvent(new MessageEvent("message", { data }));
    }, data);
    await user.sees(".problem", "This is a fault in selftime");
    await user.sees(".problem", "capacity overflow");
    await user.click("Retry");
    await user.sees(".facts", "6.900 s");
  });

  test("a log recorded just now, with its program", {
    skip: !clang && "clang is not installed",
  }, async () => {
    const program = `${scratch}/workload`;
    const flags = [
      "-O2",
      "-g",
      "-std=c++17",
      "-pthread",
      "-fxray-instrument",
      "-fxray-instruction-threshold=1",
    ];
    execFileSync(clang, [...flags, fixture("xray/workload.cpp"), "-o", program]);
    execFileSync(program, ["basic", "50", "tx"], {
      env: { XRAY_OPTIONS: `xray_logfile_base=${scratch}/log.` },
      stdio: "ignore",
    });
    const user = await visit();
    await user.drop(
      `${scratch}/${readdirSync(scratch).find((name) => name.startsWith("log."))}`,
      program,
    );
    const request = await user.row("request(long)");
    // Three threads of 50 requests, though exceptions skipped exits.
    assert.equal(request[1], "150");
    assert.match(request.at(-1), /^workload\.cpp:\d\d$/);
    await user.sees(".notice", "catcher(long) > middle(long) > thrower(long)");
    await user.click("Chart");
    await user.page.mouse.move(...(await user.at(0.2, 2)));
    await user.sees(".tooltip", "request(long)");
    await user.click("Latency");
    await user.click("Deduce sibling calls");
    assert.ok(Number((await user.row("request(long)"))[1]) < 150);
    await user.click("Keep going");
    await user.sees(".problem", "An exit does not match");
    await user.click("Keep going");
    await user.sees("tbody tr", "spin(unsigned int)");
  });
});

describeInBothBrowsers("closing and cancelling", (visit) => {
  const parts = (count) =>
    Array.from({ length: count }, (_, at) => made(`part-${at}`, `main;f${at} ${at + 1}\n`));

  test("Cancel touches no open file, though those are gone from the disk", async () => {
    const paths = parts(20);
    const user = await visit(paths);
    for (const path of paths) rmSync(path);
    await user.startLongLoad();
    await user.page.evaluate(() => (location.hash = "rules=drop+%3D%22f0%22"));
    await user.sees(".facts", "209");
    await user.doubleClick(
      ...Object.values(await (await user.page.$(".progress button")).clickablePoint()),
    );
    await user.click("Chart");
    await user.sees(".facts", "209");
    assert.equal(await user.text(".problem, .failure"), "");
  });

  test("more files than workers can be opened in turn, and Cancel spares them too", async () => {
    const user = await visit();
    for (const path of parts(44)) await user.open(path);
    await user.startLongLoad();
    await user.click("Cancel");
    for (const at of [0, 43]) {
      await user.page.evaluate((it) => (location.hash = `changeFile=part-${it}`), at);
      await user.sees("tbody tr", `f${at}${at + 1}`);
    }
  });

  test("Close all stops a load, and leaves nothing to filter the next profile", async () => {
    const user = await visit([kiln], `${pageUrl}#tab=summary&rules=hide+typeck&search=link&to=2e9`);
    await user.startLongLoad();
    await user.click("Close all");
    assert.equal(await user.address(), pageUrl);
    await user.open(kiln);
    await user.sees(".facts", "6.900 s");
    assert.equal(await user.text(".chip, .card + .card"), "");
  });

  test("the example opens once on a double click, says what it is, and survives a reload", async () => {
    const user = await visit();
    await user.doubleClick(
      ...Object.values(await (await user.page.$(".primary")).clickablePoint()),
    );
    for (const then of [() => user.reload(), () => {}]) {
      await user.sees(".banner", "This is an example");
      assert.equal((await user.page.$$(".card")).length, 1);
      await then();
    }
    await user.open(kiln);
    await user.sees(".facts", "6.900 s");
    assert.equal(await user.text(".banner"), "");
  });
});
