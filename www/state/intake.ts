// The ways in: drop, picker, paste, the example, and links.
import { effect, signal } from "@preact/signals";
import { EXAMPLES } from "../engine/examples.ts";
import { type Picked, pool } from "../engine/loads.ts";
import type { Role } from "../wasm/selftime.js";
import { filesOf, pick } from "./dropped.ts";
import { open } from "./files.ts";
import { attempt } from "./messages.ts";
import { view } from "./view.ts";

export const isDragging = signal(false);

/** The user has opened a picker, and will soon have chosen a file. */
export function expectFile(): void {
  pool.expect();
}

export function expectNoFile(): void {
  pool.refill();
}

export function openPicked(files: Iterable<File>): void {
  const picked = [...files].map(pick);
  attempt(() => open(picked));
}

export function openExample(): void {
  const files = [EXAMPLES.before(), EXAMPLES.after()];
  attempt(() => open(files.map((file) => ({ ...pick(file), isExample: true }))));
}

async function fetchFile(link: string, side: Role): Promise<Picked> {
  const url = new URL(link, location.href);
  if (url.origin !== location.origin || !url.protocol.startsWith("http")) {
    throw new Error(
      `A link can only open files from the site that serves this page, which ${link} is not.`,
    );
  }
  const response = await fetch(url, { mode: "same-origin" }).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`${link} cannot be fetched (${response?.status ?? "no answer"}).`);
  const file = new File([await response.blob()], url.pathname.split("/").at(-1) || "profile");
  return { ...pick(file), side };
}

function followLinks(): void {
  let followed = JSON.stringify([[], []]);
  effect(() => {
    const { base, change } = view.value;
    if (followed === JSON.stringify([base, change])) return;
    followed = JSON.stringify([base, change]);
    const files = [
      ...base.map((link) => fetchFile(link, "base")),
      ...change.map((link) => fetchFile(link, "change")),
    ];
    attempt(async () => open(await Promise.all(files)));
  });
}

export function isTyping({ target }: Event): boolean {
  return target instanceof Element && target.matches("textarea, input[type=search]");
}

export function listen(): void {
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDragging.value = true;
    pool.expect();
  });
  addEventListener("dragleave", (event) => {
    if (event.relatedTarget || !isDragging.value) return;
    isDragging.value = false;
    pool.refill();
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDragging.value = false;
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    const files = Promise.all(items.map(filesOf));
    attempt(async () => open((await files).flat()));
  });
  addEventListener("paste", (event) => {
    const { clipboardData } = event;
    if (!clipboardData || isTyping(event)) return;
    const text = clipboardData.getData("text/plain");
    if (clipboardData.files.length > 0) openPicked(clipboardData.files);
    else if (text) openPicked([new File([text], "pasted text")]);
  });
  followLinks();
}
