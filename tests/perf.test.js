// perf's own file on the page, with a program that is recorded here.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { selftime } from "./command.js";
import { fixture, scratch, useBrowser } from "./support.js";

const at = (name) => join(scratch, name);
const record = `perf --buildid-dir ${at("cache")} record -q -e cpu-clock:u -F 2000`;
const mayRecord = spawnSync("sh", ["-c", `${record} -o ${at("trial")} true`]).status === 0;

describe("perf.data", { skip: !mayRecord && "perf may not record" }, () => {
  const visit = useBrowser();
  before(() => {
    cpSync(fixture("perf/src"), at("src"), { recursive: true });
    const compile = "cc -g -static -pthread src/family.c src/library.c -o";
    const steps = [
      `${compile} family -O1`,
      `${compile} other -O2`,
      `${record} --call-graph dwarf ./family`,
    ];
    execSync(steps.join(" && "), { cwd: scratch });
  });

  test("it opens by library, takes its program, and loses the names with it", async () => {
    const user = await visit([at("perf.data")]);
    await user.sees(".wanted", "family100%");
    assert.equal((await user.rows())[1][0], "[family]");
    const address = await user.address();
    await user.open(at("other"));
    await user.sees(".problem", "No open recording has addresses in this");
    await user.click("Close other");

    await user.open(at("family"));
    await user.sees("table[data-primary]", "descend");
    const csv = selftime("summarize", at("perf.data"), "--format", "csv").stdout;
    assert.equal(await user.download("Export", "Table as CSV"), csv);
    assert.deepEqual([await user.text(".wanted"), await user.address()], ["", address]);

    await user.click("Close family");
    await user.sees("table[data-primary]", "[family]");
  });

  test("the source has each line's self and total", async () => {
    const user = await visit([at("perf.data"), at("family"), at("src/family.c")]);
    await user.sees("table[data-primary]", "descend");
    await user.choose("By", "line");
    await user.click("shuffle (family.c:11)");
    await user.sees(".code .current", "return value ^");
    const [, self, , total] = await user.row("shuffle (family.c:11)");
    assert.equal(await user.text(".code:not(.items) .current .amount"), `${self}\n${total}`);
    const [, , , ofRecursion] = await user.row("descend (family.c:20)");
    await user.sees(".code > div", `${ofRecursion}20  if (depth > 0)`);
  });
});
