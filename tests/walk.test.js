// A long, seeded walk over the page. SELFTIME_SEED chooses another, and SELFTIME_COMPARE_EVERY how
// often it is held to a fresh load of its address.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { describe, test } from "node:test";
import { openPage } from "../scripts/browser.ts";
import { LINK, useSite } from "./site.js";
import { fixture, kiln, shop, useBrowser, Visitor } from "./support.js";

const ACTIONS = 500;
const COMPARE_EVERY = Number(process.env.SELFTIME_COMPARE_EVERY ?? 16);
const LOCAL = [
  shop("before"),
  shop("after"),
  kiln,
  fixture("perf/mixed-events.txt"),
  fixture("folded/cg-clif.folded"),
];

let seed = Number(process.env.SELFTIME_SEED ?? 1);
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const oneOf = (all) => all[Math.floor(random() * all.length)];

/** Clicks one of the first few that match. Returns whether there was any. */
async function clickAny(user, selector, options) {
  const element = oneOf((await user.page.$$(selector)).slice(0, 10));
  await element?.click(options);
  return Boolean(element);
}

/** Each with how likely it is. One that returns false was not on offer. */
const MOVES = {
  tab: [6, (user) => clickAny(user, "[role=tab]")],
  row: [
    6,
    (user) => clickAny(user, "[data-primary] td:first-child, .ranking button, .stack button"),
  ],
  sort: [1, (user) => clickAny(user, "[data-primary] th button")],
  box: [
    2,
    async (user) =>
      (await user.page.$(".minimap")) !== null &&
      user.page.mouse.click(...(await user.at(random(), oneOf([1, 2, 3])))),
  ],
  keys: [
    3,
    async (user) => {
      if (!(await user.page.$("[data-primary]"))) return false;
      await user.page.focus("[data-primary]");
      await user.press(
        ...Array.from({ length: 3 }, () => oneOf(["ArrowDown", "ArrowDown", "Enter", "Escape"])),
      );
    },
  ],
  search: [
    1,
    async (user) =>
      (await user.page.$("input[type=search]")) !== null &&
      (random() < 0.5 ? user.type("input[type=search]", "e") : user.press("/", "Escape")),
  ],
  choice: [
    3,
    async (user) => {
      const select = oneOf(await user.page.$$("main select"));
      if (!select) return false;
      await select.select(oneOf(await select.$$eval("option", (all) => all.map((it) => it.value))));
    },
  ],
  flag: [1, (user) => clickAny(user, ".toggle input")],
  rule: [
    6,
    async (user) => {
      if (!(await clickAny(user, "table[data-primary] td:first-child", { button: "right" })))
        return false;
      await user.settle();
      await oneOf((await user.page.$$("[role=menuitem]")).slice(0, -1)).click();
      await user.settle();
      if (await user.page.$("textarea")) await user.click("Rules");
    },
  ],
  removeChip: [3, (user) => clickAny(user, ".chip .close")],
  range: [
    8,
    async (user) => {
      const strip = await (await user.page.$(".strip"))?.boundingBox();
      if (!strip) return false;
      await user.page.mouse.move(strip.x + strip.width * random() * 0.4, strip.y + 30);
      await user.page.mouse.down();
      await user.page.mouse.move(strip.x + strip.width * (0.5 + random() * 0.4), strip.y + 30, {
        steps: 2,
      });
      await user.page.mouse.up();
    },
  ],
  open: [
    2,
    async (user) => {
      const [path, open] = [oneOf(LOCAL), await user.text(".card .title")];
      return !open.includes(basename(path)) && user.open(path);
    },
  ],
  link: [
    0.5,
    (user) => user.page.evaluate((it) => location.assign(it), oneOf([LINK, "#change=ci/both"])),
  ],
  cancel: [0.7, (user) => user.startLongLoad().then(() => user.click("Cancel"))],
  close: [0.7, (user) => clickAny(user, ".card .close")],
  closeAll: [0.2, (user) => clickAny(user, ".files > .line button:last-child")],
  swap: [1.5, (user) => clickAny(user, "[title^=Swap]")],
  role: [1, (user) => clickAny(user, ".card > .roles [aria-label^=Show]")],
  back: [4, async (user) => (await user.page.evaluate(() => navigation.canGoBack)) && user.go(-1)],
  forward: [
    8,
    async (user) => (await user.page.evaluate(() => navigation.canGoForward)) && user.go(1),
  ],
};

function chooseMove() {
  const moves = Object.entries(MOVES);
  let left = random() * moves.reduce((sum, [, [weight]]) => sum + weight, 0);
  return moves.find(([, [weight]]) => {
    left -= weight;
    return left < 0;
  });
}

/** All that the address decides. Scrolling and the timeline's cursor are not in it. */
async function screen(user) {
  await user.page.$$eval("main *", (all) => {
    for (const it of all) if (it.scrollTop || it.scrollLeft) it.scrollTo(0, 0);
  });
  await user.settle();
  return user.page.evaluate(() => {
    const all = (selector) => [...document.querySelectorAll(`main :is(${selector})`)];
    const texts =
      ".banner, .headline, .chip, [role=tab][aria-selected=true], .overview, .breadcrumb, .pane:has(.minimap) .status, .details h2, .stack, .remark, .hint, .welcome h2";
    return {
      texts: all(texts).map((it) => it.textContent),
      rows: all(".table tr:nth-child(-n + 5)").map((it) => it.textContent),
      controls: all("select, input:not([type=file])").map((it) => [it.value, it.checked]),
      painted: all(".boxes canvas").map((it) => it.dataset.painted),
    };
  });
}

describe("a long walk", () => {
  const [visit, site] = [useBrowser(), useSite()];

  /** Returns false if the address names a file that has been closed since. */
  async function compareWithFreshLoad(user, story) {
    if ((await user.text(".banner")).includes("This link needs")) return false;
    const [address, shown] = [await user.address(), await screen(user)];
    const fresh = new Visitor(await openPage(user.page.browser(), address));
    await fresh.settle();
    for (const path of LOCAL.filter((it) => address.includes(`File=${basename(it)}`)))
      await fresh.open(path);
    assert.deepEqual(await screen(fresh), shown, `${address} after ${story}`);
    await fresh.page.close();
    await user.page.bringToFront();
    return true;
  }

  test(`${ACTIONS} actions show no error, and what a fresh load of the address shows`, async () => {
    const user = await visit([], site.url() + LINK);
    await user.settle();
    await user.page.evaluate(() => {
      window.failures = [];
      const note = () =>
        window.failures.push(
          ...[...document.querySelectorAll(".failure, .problem")].map((it) => it.textContent),
        );
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
    });
    const done = [];
    let compared = 0;
    while (done.length < ACTIONS) {
      const [name, [, move]] = chooseMove();
      if ((await move(user)) === false) continue;
      done.push(name);
      await user.settle();
      const story = `${done.length} actions, the last being ${done.slice(-10)}`;
      assert.deepEqual(await user.page.evaluate(() => window.failures), [], story);
      if (done.length % COMPARE_EVERY === 0) compared += await compareWithFreshLoad(user, story);
    }
    assert.deepEqual([...new Set(done)].sort(), Object.keys(MOVES).sort());
    assert.ok(compared > (0.7 * ACTIONS) / COMPARE_EVERY, `${compared} comparisons`);
  });
});
