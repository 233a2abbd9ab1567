// Records www/example/bakery as the page's example. A report names the folders that it was made in, so
// the build has a neutral one, with its dependencies inside.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.ts";
import { targetFolder } from "./toolchain.ts";

const [example, cwd] = [join(root, "www/example"), "/tmp/bakery"];
const VENDORED = '[source]\ncrates-io.replace-with = "here"\nhere.directory = "vendor"\n';

run("cargo", ["build", "--example", "small-report"]);
rmSync(cwd, { recursive: true, force: true });
cpSync(join(example, "bakery"), cwd, { recursive: true });
run("cargo", ["vendor", "--quiet", "--versioned-dirs", "--respect-source-config"], { cwd });
mkdirSync(join(cwd, ".cargo"));
writeFileSync(join(cwd, ".cargo/config.toml"), VENDORED);
const program = join(targetFolder(process.env), "debug/examples/small-report");
run(program, ["-o", join(example, "bakery.selftime")], { cwd });
