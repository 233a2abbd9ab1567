import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program to its end, by default in the checkout and on this terminal. Throws if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0) {
    throw new Error(`${program} ${args.join(" ")} failed: ${error?.message ?? `status ${status}`}`);
  }
}

/** Runs the program of an npm package. On Windows, `npx` is a batch file, which only a shell can start. */
export function runPackage(name: string, program: string, args: string[]): void {
  const folder = join(root, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  run(process.execPath, [join(folder, bin[program]), ...args]);
}

/** What a program prints, or nothing if it is missing or fails. */
export function output(program: string, args: string[], env = process.env): string | undefined {
  const { status, stdout } = spawnSync(program, args, { cwd: root, env, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}
