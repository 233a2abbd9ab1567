// The cargo projects that `cargo selftime` is measured on, and stopwatches for their builds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "../scripts/shell.ts";
import { releaseFolder } from "./measure.ts";
import { inputs, recipe, shell } from "./record.ts";

export interface Project {
  name: string;
  source: () => string;
  /** The first finding about a dependency, and how to follow it. */
  finding: string;
  follow: (folder: string) => void;
}

export interface Build {
  /** In seconds, with all the programs that it ran. */
  cpu: number;
  wall: number;
  /** From cargo's last line to the end. */
  afterCargo: number;
  output: string;
}

export function replace(path: string, old: string | RegExp, text: string): void {
  const before = fs.readFileSync(path, "utf8");
  const after = before.replace(old, text);
  if (after === before) throw new Error(`${path} does not have ${old}`);
  fs.writeFileSync(path, after);
}

function published(name: string, version: string): () => string {
  return recipe(`${name}-${version}`, (path) => {
    shell(`cargo info -q ${name}@${version} > /dev/null
      cp -r "\${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/${name}-${version} ${path}
      printf '\\n[workspace]\\n' >> ${path}/Cargo.toml`);
  });
}

export const storefront: Project = {
  name: "storefront",
  source: () => join(root, "bench/storefront"),
  finding: "Drop regex",
  follow: (folder) => {
    replace(join(folder, "store/src/lib.rs"), /regex::.*/, "!s.is_empty()");
    shell("cargo remove -q regex -p store", folder);
  },
};

const pastel: Project = {
  name: "pastel",
  source: published("pastel", "0.12.0"),
  finding: "Drop regex",
  follow: (folder) => shell("cargo remove -q regex", folder),
};

export const diskus: Project = {
  name: "diskus",
  source: published("diskus", "0.9.0"),
  finding: "Drop humansize",
  follow: (folder) => {
    const standIn = `type FormatSizeOptions = u64;
const BINARY: u64 = 1024;
const DECIMAL: u64 = 1000;
fn format_size(size: u64, base: u64) -> u64 { size / base }`;
    replace(join(folder, "src/main.rs"), /use humansize::.*/, standIn);
    shell("cargo remove -q humansize", folder);
  },
};

export const PROJECTS: Project[] = [storefront, pastel, diskus];

/** A fresh copy, with its dependencies fetched. */
export function copyOf(project: Project, purpose: string): string {
  const folder = join(inputs, "projects", purpose, project.name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(project.source(), folder, { recursive: true });
  shell("cargo fetch -q", folder);
  return folder;
}

/** Runs cargo on a clean target folder. */
export async function cargo(
  folder: string,
  args: string[],
  variables: Record<string, string> = {},
): Promise<Build> {
  fs.rmSync(join(folder, "target"), { recursive: true, force: true });
  const env = { ...process.env, ...variables, PATH: releaseFolder + delimiter + process.env.PATH };
  const child = spawn("/usr/bin/time", ["-f", "\n%U %S %e", "cargo", ...args], {
    cwd: folder,
    env,
  });
  let [output, messages, finished] = ["", "", Number.NaN];
  child.stdout.on("data", (text) => {
    output += text;
  });
  child.stderr.on("data", (text) => {
    messages += text;
    if (String(text).includes("Finished")) finished = performance.now();
  });
  const [status] = await once(child, "close");
  if (status !== 0) throw new Error(`cargo ${args.join(" ")} failed: ${messages.slice(-800)}`);
  const [user = 0, system = 0, wall = 0] = messages.trim().split(/\s/).slice(-3).map(Number);
  return { cpu: user + system, wall, afterCargo: (performance.now() - finished) / 1000, output };
}
