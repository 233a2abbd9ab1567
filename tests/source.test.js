// Names, lines and code from a dropped source folder.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { selftime } from "./command.js";
import { fixture, made, scratch, shop, useBrowser } from "./support.js";

const code = readFileSync(fixture("rustc/src/shop.rs"), "utf8");
const RESTOCK = "shop::stock::Inventory::restock";

/** A project's folder, with a build cache that holds a profile of another program. */
function project() {
  const files = {
    "Cargo.toml": "[package]",
    "shop.rs": code.replace("pub fn restock", "/* <b> */ pub fn restock").replaceAll("\n", "\r\n"),
    "target/CACHEDIR.TAG": "Signature: 8a477f597d28d172789f06886806bc55",
    "target/other.folded": "main;work 1\n",
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(scratch, "project", path)), { recursive: true });
    writeFileSync(join(scratch, "project", path), content);
  }
  return join(scratch, "project");
}

describe("source", () => {
  const visit = useBrowser();
  const withItems = async (files) => {
    const user = await visit(files);
    await user.click("Summary");
    await user.choose("By", "item");
    return user;
  };

  test("a dropped folder gives lines and code, and closing it takes them away", async () => {
    const user = await withItems([shop("before")]);
    await user.drop(project());
    await user.sees("table[data-primary]", "shop.rs:90");
    assert.doesNotMatch(await user.text(".files"), /folded/);
    await user.click(RESTOCK);
    await user.sees(".source-view .code .current", "/* <b> */ pub fn restock");
    assert.equal(
      await user.text(".code:not(.items) .current .amount"),
      (await user.row(RESTOCK))[1],
    );

    await user.click("Open in an editor");
    await user.type("[name=folder]", "C:\\my work");
    const link = await user.page.$eval(".source-view a", (it) => it.href);
    assert.equal(link, "vscode://file/C:/my%20work/shop.rs:90");

    await user.page.$$eval(".code.items .link", (all) =>
      all.find((it) => it.textContent.includes("TAX_SEED")).click(),
    );
    await user.sees(".source-view h3", "shop.rs:37");
    await user.click("Close 1 source file");
    assert.equal(await user.text(".source-view"), "");
    assert.doesNotMatch(await user.text("table[data-primary]"), /shop.rs:90/);
  });

  test("the page and the command agree on a diff of the workspace's items", async () => {
    const [before, after, source] = [shop("before"), shop("after"), fixture("rustc/src/shop.rs")];
    const user = await withItems([before, after, source]);
    await user.click("Workspace only");
    const expected = selftime(
      "diff",
      before,
      after,
      "--source",
      source,
      "--workspace",
      "--by",
      "item",
      "--format",
      "csv",
    );
    assert.match(expected.stdout, /other crates’ code/);
    assert.equal(await user.download("Export", "Table as CSV"), expected.stdout);
  });

  test("a report keeps the lines, and the code only on request", async () => {
    for (const options of [[], ["--with-source"]]) {
      const report = join(scratch, "lines.selftime");
      selftime("save", shop("before"), project(), "-o", report, ...options);
      const user = await withItems([report]);
      await user.click(RESTOCK);
      await user.sees(".source-view h3", "shop.rs:90");
      await user.sees(".source-view", options.length ? "pub fn restock" : "Drop the source folder");
    }
    const user = await visit([shop("before"), fixture("rustc/src/shop.rs")]);
    await user.click("Save");
    await user.sees(".contents", "Source text and the environment");
    await user.click("Include the source files");
    await user.sees(".contents", "The whole text of 1 file");
  });

  test("source that is nested to the limit, or does not parse, costs no open file", async () => {
    const forms = [
      ["(", ")", 85],
      ["{", "}", 85],
      ["A::<B, ", ">", 76],
      ["|a| ", "", 80],
      ["", ".b()", 720],
      ["", "?", 1450],
      ["(", ")", 5000],
    ];
    const file = ([open, close, depth], at) =>
      made(`deep${at}.rs`, `fn f() { ${open.repeat(depth)}a${close.repeat(depth)} }`);
    const user = await visit([shop("before"), fixture("rustc/src/shop.rs"), ...forms.map(file)]);
    await user.sees(".files", "The items of deep6.rs have no lines. It is nested too deeply.");
    await user.sees(".overview", "shop.rs:27");
    assert.equal(await user.text(".problem"), "");
  });
});
