// The chart, the sandwich and the timeline.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { pageUrl } from "../scripts/browser.ts";
import { describeInBothBrowsers, fixture, kiln, made, useBrowser } from "./support.js";

const CHART = `${pageUrl}#tab=chart`;
const stacks = made("stacks", "main;a;x 20\nmain;b;x;y 30\nmain;b 30\nmain;c;b;x 20\n");
const pair = made("pair", "main;kept;x 40 30\nmain;old;x 35 0\nmain;young;x 0 25\n");

async function tipAt(user, ...place) {
  await user.page.mouse.move(...(await user.at(...place)));
  await user.page.waitForSelector(".tooltip");
  await user.settle();
  return user.text(".tooltip");
}

describeInBothBrowsers("charts", (visit) => {
  test("a double click zooms, though the first click opens the panel under the pointer", async () => {
    const user = await visit([stacks], CHART);
    await user.doubleClick(...(await user.at(0.9, 3)));
    assert.equal(await user.text(".breadcrumb"), "allmaincb");
    assert.equal(await user.text(".details h2"), "b");
  });

  test("“all” and Esc undo a zoom by the wheel", async () => {
    const user = await visit([stacks], CHART);
    const pressEsc = () => user.page.focus("[data-primary]").then(() => user.press("Escape"));
    for (const undo of [() => user.click("all"), pressEsc]) {
      await user.zoomByWheel(...(await user.at(0.5, 1)));
      assert.ok((await user.extent())[0] > 0.1);
      await undo();
      assert.deepEqual(await user.extent(), [0, 1]);
    }
  });

  test("Enter counts through the matches, which in the inverted chart need not be leaves", async () => {
    const user = await visit([stacks], `${CHART}&inverted=1`);
    await user.type("input[type=search]", "/^b$/");
    await user.sees(".status", "3 matches");
    const found = [];
    for (const rank of [1, 2, 3]) {
      await user.press("Enter");
      await user.sees(".status", `${rank} of 3`);
      found.push((await user.text(".stack li")).replaceAll("\n", " "));
    }
    assert.deepEqual(found.sort(), ["b", "x b", "y x b"]);
  });

  test("the selected box has its stack, and is the same box after a reload", async () => {
    const user = await visit([stacks], CHART);
    await user.page.mouse.click(...(await user.at(0.9, 4)));
    await user.settle();
    await user.reload();
    await user.open(stacks);
    assert.equal(await user.text(".stack li"), "x\nb\nc\nmain");
    await user.page.click(".stack li:nth-child(2) button");
    await user.sees(".status", "b  ·  Total: 20 samples");
  });

  test("one click on a name shows all its callers and callees, in a diff too", async () => {
    const [callers, callees] = [".sandwich", ".sandwich + .sandwich"];
    const user = await visit([stacks]);
    await user.click("x");
    assert.match(await tipAt(user, 0.55, 1, callers), /^cBy this path20 samples/);
    assert.match(await tipAt(user, 0.5, 3, callers), /^xTotal70 samples/);
    assert.match(await tipAt(user, 0.2, 1, callees), /^yTotal30 samples/);
    await user.page.mouse.click(...(await user.at(0.2, 2, callers)));
    await user.click("Go to the marked box");
    assert.equal(await user.text(".details h2"), "b");

    const diff = await visit([pair], `${pageUrl}#select=x`);
    assert.match(await tipAt(diff, 0.5, 1, callers), /^oldBy this path35 → 0 samples \(-35, gone/);
  });

  test("the minimap zooms and moves the chart", async () => {
    const user = await visit([stacks], CHART);
    const { x, y, width } = await (await user.page.$(".minimap")).boundingBox();
    for (const [from, to, expected] of [
      [0.2, 0.4, ["0.2", "0.4"]],
      [0.3, 0.8, ["0.7", "0.9"]],
    ]) {
      await user.page.mouse.move(x + from * width, y + 10);
      await user.page.mouse.down();
      await user.page.mouse.move(x + to * width, y + 10, { steps: 3 });
      await user.page.mouse.up();
      await user.settle();
      assert.deepEqual(
        (await user.extent()).map((it) => it.toFixed(1)),
        expected,
      );
    }
  });

  test("the timeline keeps its zoom between tabs, and not between crates", async () => {
    const folder = fixture("rustc/build-before");
    const user = await visit(
      readdirSync(folder).map((name) => `${folder}/${name}`),
      `${pageUrl}#tab=timeline`,
    );
    await user.zoomByWheel(...(await user.at(0.5, 1)));
    const zoomed = await user.extent();
    assert.ok(zoomed[0] > 0);
    await user.click("Summary");
    await user.click("Timeline");
    assert.deepEqual(await user.extent(), zoomed);
    await user.choose("Crate", "shop");
    assert.equal((await user.extent())[0], 0);
  });
});

describe("what the charts paint", () => {
  const visit = useBrowser();

  /** Each text that is drawn on a canvas from now on, with its width. */
  const watchTexts = (user) =>
    user.page.evaluate(() => {
      const { prototype } = CanvasRenderingContext2D;
      const { fillText } = prototype;
      window.texts = new Map();
      prototype.fillText = function (text, x, ...rest) {
        window.texts.set(text, x + this.measureText(text).width);
        fillText.call(this, text, x, ...rest);
      };
    });
  const texts = (user) => user.page.evaluate(() => [...window.texts]);

  test("an empty chart says so", async () => {
    const user = await visit([stacks], `${CHART}&rules=keep+absent`);
    await user.sees(".pane .hint", "Nothing is left");
  });

  test("wide characters stay in their box", async () => {
    const user = await visit([made("wide", `${"漢字".repeat(30)} 3\nz 2\ny 2\nx 2\nw 1\n`)]);
    await watchTexts(user);
    await user.click("Chart");
    const [, right] = (await texts(user)).find(([text]) => text.startsWith("漢"));
    assert.ok(right < 0.3 * (await user.page.$eval(".boxes", (it) => it.clientWidth)));
  });

  test("new and gone boxes have a pattern and a word", async () => {
    const user = await visit([pair]);
    await watchTexts(user);
    await user.click("Chart");
    const shades = (canvas, at) =>
      new Set(
        new Uint32Array(
          canvas.getContext("2d").getImageData(canvas.width * at, 40, 12, 12).data.buffer,
        ),
      ).size;
    const isPatterned = async (at) => (await user.page.$eval(".boxes canvas", shades, at)) > 1;
    assert.deepEqual(
      [await isPatterned(0.35), await isPatterned(0.7), await isPatterned(0.95)],
      [false, true, true],
    );
    const labels = (await texts(user)).map(([text]) => text);
    assert.ok(labels.includes("old  gone -35") && labels.includes("young  new +25"), `${labels}`);
  });

  test("a self-profile's boxes have the colour of their phase on the Overview", async () => {
    const user = await visit([kiln]);
    const swatch = await user.page.$$eval(
      "[data-grouping=phase] button",
      (all) =>
        getComputedStyle(all.find((it) => it.textContent === "Type check").firstChild)
          .backgroundColor,
    );
    for (const [tab, row] of [
      ["Chart", 2],
      ["Timeline", 2],
    ]) {
      await user.click(tab);
      assert.equal(`rgb(${(await user.colour(0.3, row)).slice(0, 3).join(", ")})`, swatch, tab);
    }
  });

  test("repeated runs have lanes with titles of their own", async () => {
    const user = await visit(
      readdirSync(fixture("rustc/repeat")).map((name) => fixture(`rustc/repeat/${name}`)),
    );
    await watchTexts(user);
    await user.click("Timeline");
    const runs = (await texts(user)).flatMap(([text]) => text.match(/basket, run \d/) ?? []);
    assert.equal(new Set(runs).size, 5);
  });

  test("a hundred files of a build fit one screen, and a click opens one", async () => {
    const trace = (at) => {
      const span = { name: "OptModule", ph: "X", ts: 0, dur: 5e6, args: { detail: `u${at}.cpp` } };
      return made(
        `u${at}.json`,
        JSON.stringify({ traceEvents: [span], beginningOfTime: at * 1e6 + 1e6 }),
      );
    };
    const user = await visit(
      Array.from({ length: 100 }, (_, at) => trace(at)),
      `${pageUrl}#tab=timeline`,
    );
    await user.page.setViewport({ width: 1280, height: 720 });
    await user.settle();
    assert.equal(await user.page.$eval(".boxes", (it) => it.scrollHeight - it.clientHeight), 0);
    const [x, y] = await user.at(0.02, 0);
    await user.page.mouse.move(x, y - 8);
    await user.sees(".tooltip", "u0.jsonInOptModule");
    await user.page.mouse.click(x, y - 8);
    await user.settle();
    assert.match(await tipAt(user, 0.02, 1), /^OptModuleKeyu0.cpp/);
  });

  test("the SVG has a title and a legend, and is as wide on any screen", async () => {
    const user = await visit([pair], CHART);
    const svg = await user.download("Export", "Chart as SVG");
    assert.match(svg, /^<svg[^>]* width="1200".*?<title>What changed in pair<.*>new<.*>gone</s);
    await user.page.setViewport({ width: 1000, height: 600 });
    assert.equal(await user.download("Export", "Chart as SVG"), svg);
  });
});
