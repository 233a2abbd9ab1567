// npm run bench -- [SECTION[,SECTION…] [INPUT-PATTERN]]. It prints the tables of docs/performance.md.
import type { Browser } from "puppeteer-core";
import { launch } from "../scripts/browser.ts";
import { run } from "../scripts/shell.ts";
import { actions, start } from "./actions.ts";
import { criticalPath, gate, recording } from "./cargo.ts";
import { commands } from "./commands.ts";
import { frames } from "./frames.ts";
import { coverage, lines } from "./lines.ts";
import { loads } from "./loads.ts";
import { perfData } from "./perf-data.ts";
import { saved } from "./saved.ts";
import { endurance, scale } from "./scale.ts";

const SECTIONS: Record<string, (browser: Browser, wanted: RegExp) => unknown> = {
  start,
  loads,
  perf: perfData,
  actions,
  commands: (_, wanted) => commands(wanted),
  frames,
  saved,
  recording: (_, wanted) => recording(wanted),
  path: (_, wanted) => criticalPath(wanted),
  gate,
  lines: (_, wanted) => lines(wanted),
  coverage,
  scale,
  endurance,
};
const [names = "start,loads,perf,actions,commands,frames,saved", pattern = ""] =
  process.argv.slice(2);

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
