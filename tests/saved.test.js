// Reports that are saved on the page or by the command, and opened by someone else.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { pageFolder } from "../scripts/browser.ts";
import { selftime } from "./command.js";
import { useSite } from "./site.js";
import {
  describeInBothBrowsers,
  fixture,
  kiln,
  made,
  scratch,
  shop,
  useBrowser,
} from "./support.js";

const [AS_PAGE, AS_DATA] = ["Save as a page", "Save the data alone"];
const build = (name) => fixture(`rustc/build-${name}`);
const policy = (path) =>
  readFileSync(path, "utf8").match(/Content-Security-Policy" content="(.*?)"/)[1];

/** Firefox's driver cannot follow a download, so the file is taken on its way there. */
async function save(user, choice, name) {
  await user.page.evaluate(() => {
    const create = URL.createObjectURL;
    HTMLAnchorElement.prototype.click = () => {};
    URL.createObjectURL = (blob) => {
      if (blob.type === "application/octet-stream") window.offered = blob;
      return create(blob);
    };
  });
  await user.click("Save");
  await user.click(choice);
  const bytes = await user.page.evaluate(async () => [...(await window.offered.bytes())].join());
  return made(name, Uint8Array.from(bytes.split(",")));
}

/** All that the screen says of the profiles, and the view in the address. */
async function seen(user) {
  await user.settle();
  const view = new URLSearchParams(new URL(await user.address()).hash.slice(1));
  for (const field of ["baseFile", "changeFile"]) view.delete(field);
  return { view: `${view}`, text: await user.text("main .headline, main .view, .remark") };
}

/** Too large to be saved whole. Each `frame` takes 2 ms, and has 500 short calls. */
function largeTrace() {
  const event = (name, ts, dur) => JSON.stringify({ ph: "X", pid: 1, tid: 1, name, ts, dur });
  const frame = (_, at) => [
    event("frame", 3000 * at, 2000),
    ...Array.from({ length: 500 }, (_, call) =>
      event(call % 5 ? "draw" : "measure", 3000 * at + 4 * call, 1 + (call % 3)),
    ),
  ];
  return made("large.json", `[${Array.from({ length: 1000 }, frame).flat()}]`);
}

describeInBothBrowsers("a saved page", (visit, browser) => {
  const openOffline = async (path, hash = "") => {
    const user = await visit([], pathToFileURL(path).href + hash);
    await user.page.setOfflineMode(true);
    await user.reload();
    return user;
  };

  test("shows the same view of a diff of two builds, and can be saved again", async () => {
    const archive = join(scratch, "builds.tgz");
    execFileSync("tar", ["czf", archive, "-C", fixture("rustc"), "build-before", "build-after"]);
    const user = await visit([archive]);
    await user.click("Summary");
    await user.choose("By", "item");
    await user.open(made("hide.rules", "drop expand_proc_macro\n"));
    await user.click("shop::ledger::reconcile");
    const expected = await seen(user);
    assert.match(expected.text, /2 crates.*shop::ledger::reconcile.*mir_borrowck/s);
    const page = await save(user, AS_PAGE, `${browser}.html`);
    assert.equal(policy(page), policy(join(pageFolder, "index.html")));

    const colleague = await visit([], pathToFileURL(page).href);
    await colleague.sees(".facts", "→");
    assert.deepEqual(await seen(colleague), expected);
    const again = await save(colleague, AS_PAGE, `${browser}-again.html`);
    assert.deepEqual(await seen(await openOffline(again)), expected);
    assert.equal(readFileSync(again, "utf8"), readFileSync(page, "utf8"));
  });

  test("keeps the view that its reader has gone on to, and Back leads to the saved one", async () => {
    const user = await visit([shop("before"), shop("after")]);
    await user.open(made("hide.rules", "drop typeck_root\n"));
    const page = await save(user, AS_PAGE, `${browser}-view.html`);
    const colleague = await openOffline(page);
    const saved = await seen(colleague);
    await colleague.click("Remove");
    await colleague.click("Swap");
    await colleague.reload();
    await colleague.sees(".facts", "1.881 s → 2.268 s");
    await colleague.go(-2);
    assert.deepEqual(await seen(colleague), saved);
    await (await openOffline(page, "#tab=chart")).sees("[role=tab][aria-selected=true]", "Chart");
  });
});

describe("saved reports", () => {
  const [visit, site] = [useBrowser(), useSite()];

  test("the page says what it will save, and names stay text", async () => {
    const evil = "</script><script>window.ran=1</script><!--";
    const user = await visit([made("run 7.folded", `/home/robin/app;${evil} 3\n`)]);
    await user.page.keyboard.down("Control");
    await user.press("s");
    await user.page.keyboard.up("Control");
    await user.sees("dialog[open]", "run 7.folded (1 profile)");
    await user.sees("dialog[open]", "run-7.html");
    assert.ok(await user.hasFocus("dialog .primary"));
    await user.press("Escape");
    assert.equal(await user.page.$("dialog.save"), null);

    const page = made("evil.html", await user.download("Save", AS_PAGE));
    const colleague = await visit([], pathToFileURL(page).href);
    await colleague.sees("tbody", "~/app");
    assert.equal(await colleague.page.$eval("tbody .name", (name) => name.title), evil);
    assert.equal(await colleague.page.evaluate(() => window.ran), undefined);
  });

  test("a dropped report brings its view as one step, and is a side like any other", async () => {
    const user = await visit([shop("before")]);
    await user.click("Latency");
    const expected = await seen(user);
    const [data, page] = [
      await save(user, AS_DATA, "main.selftime"),
      await save(user, AS_PAGE, "main.html"),
    ];
    for (const report of [data, page]) {
      const other = await visit([fixture("profilers/pyspy.raw.txt")]);
      const before = await seen(other);
      await other.drop(report);
      assert.deepEqual(await seen(other), expected);
      await other.go(-1);
      assert.deepEqual(await seen(other), before);
    }
    await (await visit([data, shop("after")])).sees(".facts", "2.268 s → 1.881 s");
    const csv = (input) => selftime("diff", input, shop("after"), "--format", "csv").stdout;
    assert.equal(csv(page), csv(shop("before")));
  });

  test("what a large report lacks is marked, and what it has is exact", async () => {
    const user = await visit([largeTrace()]);
    await user.click("Latency");
    await user.click("draw");
    await user.page.evaluate(() => (location.hash += "&from=1000000&to=7000000"));
    await user.sees(".facts", "6.00 ms");
    const [rows, data] = [await user.rows(), await save(user, AS_DATA, "large.selftime")];
    assert.ok(readFileSync(data).length < 20_000);

    const colleague = await visit([data]);
    assert.deepEqual(await colleague.rows(), rows);
    assert.equal(await colleague.text(".caution"), "");
    await colleague.page.evaluate(() => (location.hash = location.hash.replace("to=7", "to=9")));
    await colleague.sees(".caution", "estimate");
    await colleague.click("Timeline");
    await colleague.sees(".timeline-tools", "The saved report has the spans of");
  });

  test("the command's page opens on the view that it names, also from a server", {
    skip: process.env.SELFTIME_PAGE && "the command has another page",
  }, async () => {
    const page = join(scratch, "command.html");
    selftime("save", build("after"), "--base", build("before"), "--by", "crate", "-o", page);
    site.intercept = (name, response) =>
      name === "report.html" &&
      response.setHeader("Content-Type", "text/html").end(readFileSync(page));
    for (const url of [pathToFileURL(page).href, `${site.url()}report.html`])
      await (await visit([], url)).sees("table[data-primary]", "till");
    assert.deepEqual(site.requests, ["/team/selftime/report.html"]);
  });

  test("a link to a report shows its view, unless the link has one", async () => {
    const data = join(scratch, "linked.selftime");
    selftime("save", shop("after"), "--base", shop("before"), "--tab", "chart", "-o", data);
    site.intercept = (name, response) => name === "linked" && response.end(readFileSync(data));
    for (const [view, tab] of [
      ["", "Chart"],
      ["&tab=latency", "Latency"],
    ]) {
      const user = await visit([], `${site.url()}#change=linked${view}`);
      await user.sees(".facts", "2.268 s → 1.881 s");
      await user.sees("[role=tab][aria-selected=true]", tab);
    }
  });

  test("a page that is cut short says so", async () => {
    const whole = readFileSync(await save(await visit([kiln]), AS_PAGE, "whole.html"), "utf8");
    const cut = made("cut.html", whole.slice(0, -300));
    await (await visit([], pathToFileURL(cut).href)).sees(".problem", "cut short");
  });
});
