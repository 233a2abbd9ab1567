import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { toText } from "./www/engine/embedded.ts";

function hashes(html: string, tag: string): string {
  const elements = html.matchAll(new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, "gs"));
  const digest = (text = "") => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return [...elements].map((element) => digest(element[1])).join(" ");
}

const embeddedFiles: Plugin = {
  name: "embedded-files",
  enforce: "pre",
  load(id) {
    const [path = "", query] = id.split("?");
    if (!new URLSearchParams(query).has("embedded")) return;
    this.addWatchFile(path);
    return `export default "${toText(readFileSync(path))}";`;
  },
};

/** Lets the finished page run its own script and style, and reach no origin but its own. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  writeBundle({ dir = "dist" }) {
    const page = join(dir, "index.html");
    const html = readFileSync(page, "utf8");
    const policy = [
      "default-src 'none'",
      `script-src ${hashes(html, "script")} 'wasm-unsafe-eval'`,
      `style-src ${hashes(html.replace(/<script.*<\/script>/s, ""), "style")}`,
      "worker-src blob: 'self'",
      "connect-src 'self'",
      "img-src data:",
      "base-uri 'none'",
      "form-action 'none'",
    ];
    const meta = `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}" />`;
    writeFileSync(
      page,
      html.replace("<title>", () => `${meta}\n    <title>`),
    );
  },
};

export default defineConfig({
  base: "./",
  publicDir: "www/public",
  // A page on file:// can start only a classic worker.
  worker: { format: "iife" },
  build: { modulePreload: false, chunkSizeWarningLimit: 2000 },
  plugins: [embeddedFiles, viteSingleFile(), contentSecurityPolicy],
});
