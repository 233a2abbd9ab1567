// The ways in for local files: drop, picker and paste.
import { signal } from "@preact/signals";
import { Load } from "../engine/loads.ts";
import { pool } from "../engine/open-files.ts";
import { filesOf, pick } from "./dropped.ts";
import { open } from "./files.ts";
import { attempt } from "./messages.ts";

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
  attempt(() => open(new Load(), picked));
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
    const files = Promise.all(items.map(filesOf)).then((all) => all.flat());
    attempt(() => open(new Load("Looking for files"), files));
  });
  addEventListener("paste", (event) => {
    const { clipboardData } = event;
    if (!clipboardData || isTyping(event)) return;
    const text = clipboardData.getData("text/plain");
    if (clipboardData.files.length > 0) openPicked(clipboardData.files);
    else if (text) openPicked([new File([text], "pasted text")]);
  });
}
