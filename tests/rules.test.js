// Adding, typing, saving and loading rules.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { describeInBothBrowsers, fixture, kiln, made, shop, useBrowser } from "./support.js";

const clif = fixture("folded/cg-clif.folded");
const typed = (user) => user.page.$eval("textarea", (it) => it.value);

describe("saved rules", () => {
  const visit = useBrowser();

  test("a file that is dropped back after a reload applies once", async () => {
    const user = await visit([clif]);
    await user.click("Presets");
    await user.click("cg-clif");
    const saved = made("saved.rules", await user.download("Rules", "Save rules"));
    await user.reload();
    await user.open(clif, saved);
    await user.sees(".banner", "in use already");
    assert.equal(
      await user.download("Export", "Folded stacks"),
      readFileSync(fixture("folded/cg-clif.expected.folded"), "utf8"),
    );
  });

  test("a file has Split by key, from a menu or from a link", async () => {
    const user = await visit([shop("before")], `${pageUrl}#v=1&tab=summary&split=typeck_root`);
    await user.click("mir_borrowck", { button: "right" });
    await user.click("Split by key");
    await user.click("mir_borrowck(shop::ledger::reconcile)", { button: "right" });
    await user.click("Keep only");
    const [rows, saved] = [await user.rows(), await user.download("Rules", "Save rules")];
    assert.match(saved, /^split-by-key ="typeck_root"\nsplit-by-key ="mir_borrowck"\nkeep /);
    const again = await visit(
      [shop("before"), made("split.rules", saved)],
      `${pageUrl}#tab=summary`,
    );
    assert.deepEqual((await again.rows()).slice(0, 5), rows.slice(0, 5));
    assert.equal(rows[1][1], "154.47 ms");
  });
});

describeInBothBrowsers("rules", (visit) => {
  test("a preset that is chosen twice applies once", async () => {
    const user = await visit([clif]);
    const totals = [];
    for (const _ of [1, 2]) {
      await user.click("Presets");
      await user.click("cg-clif");
      totals.push(await user.text(".facts, .chip"));
    }
    assert.equal(totals[1], totals[0]);
  });

  test("a file that comes first is acknowledged, and is read as it was meant", async () => {
    const rules = made(
      "first.rules",
      "# why\rdrop link # not typeck\rhide ‘evaluate_obligation’\r",
    );
    const user = await visit([rules]);
    await user.sees(".banner", "2 rules will apply");
    await user.open(kiln);
    await user.click("Summary");
    await user.sees(".facts", "6.700 s");
    assert.equal((await user.row("typeck"))[1], "4.900 s");
  });

  test("a file with a mistake changes no figure, and opens in the editor", async () => {
    const user = await visit([kiln]);
    await user.open(made("wrong.rules", 'drop link\nrename /(t)ypeck/ "$2"\n'));
    await user.sees(".rule-errors", "Line 2: There is no $2");
    await user.sees(".facts", "6.900 s");
  });

  test("the editor keeps a typo and comments, whatever else is done", async () => {
    const user = await visit([kiln], `${pageUrl}#tab=summary`);
    await user.click("Rules");
    await user.type("textarea", "# mine\nkep typeck");
    await user.click("Rules");
    await user.sees(".chips", "edits not applied");
    await user.click("link", { button: "right" });
    await user.click("Drop stacks");
    await user.sees(".facts", "6.700 s");
    await user.click("Rules");
    assert.equal(await typed(user), '# mine\nkep typeck\ndrop ="link"');
    await user.click("Remove drop");
    assert.equal(await typed(user), "# mine\nkep typeck");
    await user.page.focus("textarea");
    await user.press("End", ...Array(8).fill("ArrowLeft"), "e");
    await user.click("Rules");
    await user.click("Remove keep typeck");
    await user.click("Rules");
    assert.equal(await typed(user), "# mine");
  });
});
