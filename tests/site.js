// A web server with the page, and profiles beside it.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before } from "node:test";
import { pageFolder } from "../scripts/browser.ts";
import { made, shop } from "./support.js";

const FOLDER = "/team/selftime/";
export const LINK = "#base=ci/main.gz&change=ci/pr.gz";

/** Serves for the current suite. `intercept` may answer a request itself, and then returns true. */
export function useSite() {
  const site = { title: "selftime", requests: [], intercept: undefined };
  const page = join(pageFolder, "index.html");
  const files = {
    "": page,
    "viewer.html": page,
    "offline.js": join(pageFolder, "offline.js"),
    "ci/main.gz": shop("before"),
    "ci/pr.gz": shop("after"),
    "ci/both": made("both", "main;old 9 0\nmain;hot 10 40\n"),
    "ci/login": made("login", "<html>Please log in.</html>\n"),
  };
  const server = createServer(async (request, response) => {
    site.requests.push(request.url);
    const name = request.url.replace(FOLDER, "");
    if (await site.intercept?.(name, response)) return;
    if (!files[name]) return response.writeHead(404).end();
    if (files[name] !== page)
      return response.setHeader("Content-Type", "text/javascript").end(readFileSync(files[name]));
    response
      .setHeader("Content-Type", "text/html")
      .end(readFileSync(page, "utf8").replace("<title>selftime", `<title>${site.title}`));
  });
  site.url = (host = "127.0.0.1") => `http://${host}:${server.address().port}${FOLDER}`;
  before(() => new Promise((resolve) => server.listen(0, "127.0.0.1", resolve)));
  after(() => server.close().closeAllConnections());
  return site;
}
