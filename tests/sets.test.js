// The page and the command line make the same of every set of files.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { selftime } from "./command.js";
import { folder, partlyKeyed, perf, SETS, stacks } from "./sets.js";
import { fixture, kiln, shop, useBrowser } from "./support.js";

const singleFiles = readdirSync(fixture("")).flatMap((kind) =>
  readdirSync(fixture(kind), { withFileTypes: true })
    .filter((entry) => entry.isFile() && !/expect|^workload/.test(entry.name))
    .map((entry) => fixture(`${kind}/${entry.name}`)),
);

function csvOf(...args) {
  const { status, stdout, stderr } = selftime(...args, "--format", "csv");
  assert.equal(status, 0, stderr);
  return stdout;
}

describe("page and command line", () => {
  const visit = useBrowser();
  const csvOn = (user) => user.download("Export", "Table as CSV");

  for (const { title, drop, isDiff, options = {}, shows = [], sameAs } of SETS) {
    test(title, async () => {
      const link = new URLSearchParams({ v: 1, tab: "summary", ...options });
      const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
      const command = [isDiff ? "diff" : "summarize", ...drop, ...flags];
      const user = await visit([], `${pageUrl}#${link}`);
      await user.drop(...drop);
      for (const words of shows) await user.sees("body", words);
      assert.equal(await user.text(".problem, .failure, .chip"), "");
      if (sameAs) assert.equal(csvOf(...command), csvOf("summarize", sameAs));
      assert.equal(await csvOn(user), csvOf(...command));
      const groupings = await user.page.$$eval("select[name=By] option", (all) =>
        all.map((option) => option.value),
      );
      for (const by of groupings.filter((by) => by !== "name")) {
        await user.choose("By", by);
        assert.equal(await csvOn(user), csvOf(...command, "--by", by), `by ${by}`);
      }
    });
  }

  test("each fixture by itself gives the same table, or is refused by both", async () => {
    const user = await visit();
    for (const path of singleFiles) {
      const { status, stdout } = selftime("summarize", path, "--format", "csv");
      await user.open(path);
      if (status === 0) {
        await user.click("Summary");
        assert.equal(await csvOn(user), stdout, path);
      } else {
        assert.notEqual(await user.text(".problem, .failure"), "", path);
      }
      await user.click("Close all");
    }
  });
});

describe("sets that grow on the page", () => {
  const visit = useBrowser();

  test("uneven sides ask, and the answer can be taken back", async () => {
    const weights = { "a/1": 99, "a/2": 100, "a/3": 101, "b/1": 139, "b/2": 141 };
    const files = Object.entries(weights).map(([name, weight]) => [name, stacks(weight)]);
    const at = folder("asked", Object.fromEntries(files));
    assert.equal(selftime("diff", at("a"), at("b")).status, 2);
    const user = await visit();
    await user.drop(at("a"), at("b"));
    await user.sees(".question", "The base has 3 files and the change has 2");
    assert.equal(await user.text(".facts"), "");
    await user.click("Runs: average them");
    await user.sees(".facts", "100 → 140");
    await user.choose("Files are", "parts");
    await user.sees(".facts", "300 → 280");
    await user.choose("Files are", "");
    await user.sees(".question", "Runs or parts?");
  });

  test("the older is the base, whichever is opened or read first", async () => {
    const at = folder("ages", { old: stacks(5), new: stacks(7).repeat(2e6) });
    const inTurn = await visit([at("new")]);
    await inTurn.open(at("old"));
    await inTurn.sees(".facts", "5 → 14,000,000");
    const large = folder("large first", { one: stacks(1).repeat(2e6), two: stacks(7) });
    await (await visit([large("one"), large("two")])).sees(".facts", "2,000,000 → 7");
    const folders = await visit();
    await folders.drop(fixture("rustc/build-after"));
    await folders.drop(fixture("rustc/build-before"));
    await folders.sees(".card:has([aria-pressed=true].base)", "build-before");
  });

  test("a thread is chosen on both sides", async () => {
    const run = (id, period) =>
      perf([`app ${id}`, "cycles", 1, "f"], [`pool ${id + 1}`, "cycles", period, "g"]);
    const at = folder("threads", { before: run(10, 400), after: run(20, 476) });
    const user = await visit([at("before"), at("after")]);
    await user.choose("Thread", "pool");
    await user.sees(".facts", "400 → 476");
  });

  test("a diff stays while other things come and go", async () => {
    const user = await visit([shop("before"), shop("after")]);
    await user.click("Summary");
    const table = await user.rows();
    await user.open(fixture("perf/flat.txt"));
    await user.paste("main;pasted 3\n");
    await user.sees(".files", "pasted text");
    assert.deepEqual(await user.rows(), table);
    await user.click("Close flat.txt");
    await user.click("Close pasted text");
    assert.deepEqual(await user.rows(), table);
  });

  test("a self-profile and a perf file are told apart, and each can be shown", async () => {
    const user = await visit([kiln, fixture("perf/flat.txt")]);
    await user.sees(".facts", "6.900 s");
    await user.sees(".card", "perf script");
    await user.sees(".card", "rustc self-profile");
    await user.click("Show flat.txt");
    await user.sees("tbody", "spin");
    await user.click("Show 10-mm");
    await user.sees(".facts", "6.900 s");
  });

  test("a build with some keys lists those items, and says what it lacks", async () => {
    const user = await visit(partlyKeyed);
    await user.sees("[data-grouping=item]", "till::");
    await user.click("Summary");
    await user.choose("By", "item");
    await user.sees(".remark", "Keys are missing for 1 crate (shop)");
  });
});
