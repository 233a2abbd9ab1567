// The page on a server, and what it must never do anywhere.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, test } from "node:test";
import { pageFolder, pageUrl } from "../scripts/browser.ts";
import { useSite } from "./site.js";
import { describeInBothBrowsers, kiln, made, useBrowser } from "./support.js";

describeInBothBrowsers("the service worker", (visit) => {
  const site = useSite();
  afterEach(() => Object.assign(site, { intercept: undefined, title: "selftime" }));
  const visitOnce = async (url) => {
    const user = await visit([], url);
    const isInControl = async (url) =>
      (await navigator.serviceWorker.getRegistration())?.scope === url &&
      navigator.serviceWorker.controller;
    await user.page.waitForFunction(isInControl, {}, url);
    return user;
  };

  for (const name of ["viewer.html", ""]) {
    test(`as /${name} the page works offline after one visit, and picks up a new version`, async () => {
      const url = site.url() + name;
      const user = await visitOnce(url);
      assert.equal(await user.page.$eval("a[download]", (link) => link.href), url);
      site.intercept = (_, response) => response.destroy();
      await (await visit([kiln], url)).sees(".facts", "6.900 s");
      Object.assign(site, { intercept: undefined, title: "newer" });
      assert.equal(await (await visit([], url)).page.title(), "newer");
    });
  }

  test("a redirect is followed", async () => {
    await visitOnce(site.url());
    site.intercept = (name, response) =>
      name === "" && response.writeHead(302, { Location: "viewer.html" }).end();
    assert.equal(await (await visit([], site.url())).address(), `${site.url()}viewer.html`);
  });

  test("a server that stays silent does not hold the page up", async () => {
    await visitOnce(site.url());
    site.intercept = (name) => name === "";
    await (await visit([kiln], site.url())).sees(".facts", "6.900 s");
  });
});

describe("hosting", () => {
  const [visit, site] = [useBrowser(), useSite()];
  const { url } = site;

  test("the page is one file under 3 MB", {
    skip: process.env.SELFTIME_PAGE && "this is a quick build",
  }, () => {
    assert.ok(statSync(join(pageFolder, "index.html")).size < 3e6);
  });

  test("a link opens files of the page's own origin, and of no other", async () => {
    await (await visit([], `${url()}#base=ci/main.gz&change=ci/pr.gz`)).sees(
      ".facts",
      "2.268 s → 1.881 s",
    );
    await (await visit([], `${url()}#change=ci/both`)).sees(".facts", "19 → 40");
    await (await visit([], `${url()}#change=missing`)).sees(".failure", "404");
    // Under another name, the same server is another origin.
    const user = await visit([], `${url()}#change=${url("localhost")}elsewhere`);
    await user.sees(".failure", "only open files from the site");
    assert.equal(
      await user.page.evaluate(
        (it) =>
          fetch(it, { mode: "no-cors" }).then(
            () => "sent",
            () => "blocked",
          ),
        `${url("localhost")}elsewhere`,
      ),
      "blocked",
    );
    assert.ok(!site.requests.some((path) => path.includes("elsewhere")));
  });

  test("a whole journey makes no request, with the network off", async () => {
    const user = await visit();
    const requests = [];
    user.page.on("request", (request) => requests.push(request.url()));
    await user.page.setOfflineMode(true);
    await user.page.reload();
    await user.click("Try an example");
    await user.sees("[data-grouping=item]", "kitchen::oven::preheat");
    await user.open(kiln);
    for (const tab of ["Summary", "typeck", "Latency", "Chart", "Timeline"]) await user.click(tab);
    assert.deepEqual(
      requests.filter((it) => !/^(blob|data):/.test(it)),
      [pageUrl],
    );
  });

  test("names and links stay text", async () => {
    const evil = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
    const fields = [
      "tab",
      "by",
      "sort",
      "select",
      "thread",
      "from",
      "crate",
      "zoom",
      "split",
      "__proto__",
    ];
    const link = new URLSearchParams([
      ...fields.map((field) => [field, evil]),
      ["rules", `hide ="${evil.slice(0, 10)}"`],
    ]);
    const user = await visit([made("<b>name.folded", `main;${evil} 3\n`)], `${pageUrl}#${link}`);
    assert.equal(await user.page.$eval("tbody .name", (name) => name.title), evil);
    assert.match((await user.rows())[1][0], /^<img src=x/);
    await user.click("Chart");
    await user.page.mouse.move(...(await user.at(0.5, 2)));
    await user.sees(".tooltip", evil);
    assert.deepEqual(
      await user.page.evaluate(() => [
        window.ran ?? 0,
        document.querySelectorAll("img, b, body script").length,
      ]),
      [0, 0],
    );
    // Markup that did get in could not run either.
    await user.page.evaluate(
      (html) => document.body.append(document.createRange().createContextualFragment(html)),
      evil,
    );
    assert.equal(await user.page.evaluate(() => window.ran ?? 0), 0);
  });
});
