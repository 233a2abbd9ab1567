// The address says what is shown, and Back undoes one step.
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { LINK, useSite } from "./site.js";
import { describeInBothBrowsers, kiln, shop } from "./support.js";

const [FORWARDS, SWAPPED] = ["2.268 s → 1.881 s", "1.881 s → 2.268 s"];

describeInBothBrowsers("links", (visit) => {
  const site = useSite();
  afterEach(() => (site.intercept = undefined));
  const follow = async (hash) => {
    const user = await visit([], site.url() + hash);
    await user.settle();
    return user;
  };
  const goTo = (user, hash) => user.page.evaluate((it) => (location.hash = it), hash);
  /** Holds back one file. Returns a function that lets it through. */
  const delay = (file) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    site.intercept = (name) => name === file && released;
    return () => release(false);
  };

  test("Swap is in the link, and Back undoes it", async () => {
    for (const [hash, before, after] of [
      [LINK, FORWARDS, SWAPPED],
      ["#change=ci/both", "19 → 40", "40 → 19"],
    ]) {
      const user = await follow(hash);
      await user.click("Swap");
      await user.reload();
      await user.sees(".facts", after);
      await user.go(-1);
      await user.sees(".facts", before);
      assert.equal((await user.page.$$(".card")).length, 2);
    }
  });

  test("Close all takes the files out of the link, and each visit replaces the last", async () => {
    const user = await follow(LINK);
    for (const [hash, total] of [
      ["#change=ci/both", "19 → 40"],
      [LINK, FORWARDS],
    ]) {
      await goTo(user, hash);
      await user.sees(".facts", total);
      assert.equal((await user.page.$$(".card")).length, 2);
    }
    await user.click("Close all");
    assert.equal(await user.address(), site.url());
    await user.go(-1);
    await user.sees(".facts", FORWARDS);
  });

  test("a slow link shows that it is on its way, and nothing else", async () => {
    const release = delay("ci/pr.gz");
    const user = await visit([], site.url() + LINK);
    await user.sees(".progress", "Fetching");
    assert.equal(await user.text("main .welcome, .facts, .card"), "");
    release();
    await user.sees(".facts", FORWARDS);
  });

  test("a slow link can be cancelled, or overtaken by another", async () => {
    const release = delay("ci/pr.gz");
    const user = await visit([], site.url() + LINK);
    await user.click("Cancel");
    assert.equal(await user.address(), site.url());
    await goTo(user, LINK);
    await user.sees(".progress", "Fetching");
    await goTo(user, "#change=ci/both");
    await user.sees(".facts", "19 → 40");
    release();
    await user.address();
    assert.equal(await user.text(".card .title"), "ci/both (before)\nci/both (after)");
  });

  test("a broken link shows no figures, and its message goes when the link does", async () => {
    const user = await follow(LINK);
    for (const [file, words] of [
      ["missing", "404"],
      ["ci/login", "ci/login cannot be read"],
    ]) {
      await goTo(user, `#base=ci/main.gz&change=${file}`);
      await user.sees(".failure", words);
      assert.equal(await user.text(".facts"), "");
      await user.go(-1);
      await user.sees(".facts", FORWARDS);
      assert.equal(await user.text(".failure, .problem"), "");
    }
  });

  test("a link to local files says which it needs, and gives them their sides", async () => {
    const user = await visit([shop("before"), shop("after")]);
    await user.click("Swap");
    await user.click("Summary");
    await user.click("typeck_root");
    await user.reload();
    await user.sees(
      ".banner",
      "needs shop-after.mm_profdata.gz as the base, and shop-before.mm_profdata.gz as the change",
    );
    await user.open(shop("before"));
    await user.sees(".banner", "needs shop-after.mm_profdata.gz as the base. Drop it");
    await user.open(shop("after"));
    await user.sees(".facts", SWAPPED);
    await user.sees(".details h2", "typeck_root");
    assert.equal(await user.text(".banner"), "");
  });

  test("a link of a later format is refused, until something else is done", async () => {
    const user = await follow(`${LINK}&v=2`);
    await user.sees(".failure", "format 2");
    assert.equal(await user.text(".card"), "");
    await user.open(kiln);
    assert.equal(await user.text(".failure"), "");
  });

  test("Back undoes a selection, a run of arrows and a rule one at a time", async () => {
    const user = await visit([kiln], `${pageUrl}#tab=summary`);
    const state = async () => [await user.text(".chip .name"), await user.text(".details h2")];
    await user.click("link");
    await user.go(-1);
    assert.deepEqual(await state(), ["", ""]);
    await user.click("link", { button: "right" });
    await user.click("Drop stacks");
    await user.click("evaluate_obligation");
    await user.press("ArrowDown", "ArrowDown");
    for (const expected of [
      ['drop ="link"', "evaluate_obligation"],
      ['drop ="link"', ""],
      ["", ""],
    ]) {
      await user.go(-1);
      assert.deepEqual(await state(), expected);
    }
  });
});
