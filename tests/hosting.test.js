// The page on a server, and what it must never do anywhere.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pageFolder, pageUrl } from "../scripts/browser.ts";
import { kiln, made, shop, useBrowser } from "./support.js";

const built = (name) => join(pageFolder, name);

describe("hosting", () => {
  const visit = useBrowser();
  const site = { isUp: true, title: "selftime", requests: [] };
  const files = {
    "": built("index.html"),
    "offline.js": built("offline.js"),
    "ci/main.gz": shop("before"),
    "ci/pr.gz": shop("after"),
    "ci/both": made("both", "main;old 9 0\nmain;hot 10 40\n"),
  };
  const server = createServer((request, response) => {
    site.requests.push(request.url);
    const file = files[request.url.replace("/team/selftime/", "")];
    if (!site.isUp) return request.socket.destroy();
    if (!file) return response.writeHead(404).end();
    if (!file.endsWith("html"))
      return response.setHeader("Content-Type", "text/javascript").end(readFileSync(file));
    response
      .setHeader("Content-Type", "text/html")
      .end(readFileSync(file, "utf8").replace("<title>selftime", `<title>${site.title}`));
  });
  const url = (host = "127.0.0.1") => `http://${host}:${server.address().port}/team/selftime/`;
  before(() => new Promise((resolve) => server.listen(0, "127.0.0.1", resolve)));
  after(() => server.close().closeAllConnections());

  test("the page is one file under 2 MB", {
    skip: process.env.SELFTIME_PAGE && "this is a quick build",
  }, () => {
    assert.ok(statSync(built("index.html")).size < 2e6);
  });

  test("under a sub-path it works offline after one visit, and picks up a new version", async () => {
    const user = await visit([], url());
    await user.page.waitForFunction(() => navigator.serviceWorker.controller);
    assert.equal(await user.page.$eval("a[download]", (link) => link.href), url());
    site.isUp = false;
    await (await visit([kiln], url())).sees(".facts", "6.900 s");
    Object.assign(site, { isUp: true, title: "newer" });
    assert.equal(await (await visit([], url())).page.title(), "newer");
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
    await user.sees("[data-grouping=item]", "bakery::oven::preheat");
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
