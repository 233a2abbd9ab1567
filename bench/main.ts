// npm run bench -- [SECTION[,SECTION…] [INPUT-PATTERN]]. It prints the tables of docs/performance.md.
import type { Browser } from "puppeteer-core";
import { launch } from "../scripts/browser.ts";
import { run } from "../scripts/shell.ts";
import { actions, commands, frames } from "./actions.ts";
import { loads } from "./loads.ts";
import { endurance, scale } from "./scale.ts";

const SECTIONS: Record<string, (browser: Browser, wanted: RegExp) => unknown> = {
  loads,
  actions,
  commands,
  frames,
  scale,
  endurance,
};
const [names = "loads,actions,commands,frames", pattern = ""] = process.argv.slice(2);

run("cargo", ["build", "-q", "--release", "--bins", "--examples"]);
const browser = await launch();
try {
  for (const name of names.split(",")) {
    const section = SECTIONS[name];
    if (!section) throw new Error(`The sections are: ${Object.keys(SECTIONS).join(", ")}.`);
    await section(browser, new RegExp(pattern));
  }
} finally {
  await browser.close();
}
