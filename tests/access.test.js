// Everyone can use it: by keyboard, with a screen reader, and in a small window.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import axe from "axe-core";
import { kiln, shop, useBrowser } from "./support.js";

describe("access", () => {
  const visit = useBrowser();

  /** Calls `check` on every kind of screen. */
  async function tour(user, check) {
    await check("welcome");
    await user.open(shop("before"), shop("after"));
    await check("overview");
    await user.click("Summary");
    await user.click("evaluate_obligation");
    await check("summary");
    for (const tab of ["Latency", "Chart", "Timeline", "Rules", "Export"]) {
      await user.click(tab);
      await check(tab);
    }
  }

  for (const scheme of ["light", "dark"]) {
    test(`axe finds no violation, ${scheme}`, async () => {
      const user = await visit();
      await user.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
      await user.page.evaluate(axe.source);
      await tour(user, async (screen) => {
        const { violations } = await user.page.evaluate(() => window.axe.run());
        assert.deepEqual(
          violations.map(
            ({ id, nodes }) => `${screen}: ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
          ),
          [],
        );
      });
    });
  }

  // 640 CSS pixels is a window of 1280 at 200% zoom.
  for (const [width, height] of [
    [1024, 700],
    [640, 400],
  ]) {
    test(`nothing sticks out of ${width} pixels`, async () => {
      const user = await visit();
      await user.page.setViewport({ width, height });
      await tour(user, async (screen) => {
        const overflow = await user.page.$$eval("html, main", (all) =>
          all.map((it) => it.scrollWidth - it.clientWidth),
        );
        assert.deepEqual(overflow, [0, 0], screen);
      });
    });
  }

  test("the keyboard alone reaches rows, boxes, rules and spans", async () => {
    const user = await visit([kiln]);
    const tabTo = async (selector) => {
      for (let presses = 0; presses < 60; presses++) {
        if (await user.page.evaluate((it) => document.activeElement.matches(it), selector)) return;
        await user.page.keyboard.press("Tab");
      }
      assert.fail(`Tab never reaches ${selector}`);
    };
    await tabTo("[role=tab]");
    await user.press("ArrowRight");
    await tabTo("[data-primary]");
    await user.press("ArrowDown");
    await user.sees(".details h2", "evaluate_obligation");
    await user.press("m");
    await user.press("ArrowDown", "Enter");
    await user.sees(".chip", 'drop ="evaluate_obligation"');

    await tabTo("[role=tab]");
    await user.press("ArrowRight");
    await user.press("ArrowRight");
    await user.press("/", "Escape");
    await user.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowDown");
    await user.sees(".status", "typeck  ·  Total: 390.00 ms");
    await user.press("Enter");
    await user.sees(".breadcrumb", "allanalysistypeck");
    await user.press("Escape");
    assert.equal(await user.text(".breadcrumb"), "allanalysis");

    await tabTo("[role=tab]");
    await user.press("ArrowRight");
    await tabTo("[data-primary]");
    await user.press("ArrowDown");
    await user.press("ArrowDown");
    await user.sees(".status", "typeck  ·  Key: kiln::fire");
    await user.press("?");
    await user.sees("dialog[open]", "Zoom to a box");
  });
});
