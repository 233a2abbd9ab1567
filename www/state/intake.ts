// The ways in: drop, picker, paste, the example, and links.
import { effect, signal } from "@preact/signals";
import { EXAMPLES } from "../engine/examples.ts";
import type { Picked } from "../engine/uploads.ts";
import { openFiles, type Role } from "./files.ts";
import { attempt } from "./messages.ts";
import { view } from "./view.ts";

export const isDragging = signal(false);

function pick(file: File): Picked {
  return { path: file.webkitRelativePath || file.name, file };
}

export function openPicked(files: Iterable<File>): void {
  const picked = [...files].map(pick);
  attempt(() => openFiles(picked));
}

export function openExample(): void {
  openPicked([EXAMPLES.before(), EXAMPLES.after()]);
}

async function filesIn(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return (await Promise.all(entries.map(filesIn))).flat();
    entries.push(...some);
  }
}

async function filesUnder(handle: FileSystemHandle, path: string): Promise<Picked[]> {
  if (handle instanceof FileSystemFileHandle) return [{ path, file: await handle.getFile() }];
  const files: Picked[] = [];
  for await (const [name, child] of handle as unknown as AsyncIterable<
    [string, FileSystemHandle]
  >) {
    files.push(...(await filesUnder(child, `${path}/${name}`)));
  }
  return files;
}

type Item = DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> };

/** The item has to be asked before the event ends. */
async function filesOf(item: Item): Promise<Picked[]> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return file ? [pick(file)] : [];
  // On file://, Chromium cannot read a folder's entries, but it can its handle.
  const handle = await item.getAsFileSystemHandle?.().catch(() => null);
  try {
    const files = await (handle ? filesUnder(handle, entry.name) : filesIn(entry));
    if (files.length === 0) throw new Error("it holds no files");
    return files.sort((a, b) => a.path.localeCompare(b.path));
  } catch (error) {
    throw new Error(
      `The folder ${entry.name} cannot be read (${(error as Error).message}). Try “Open folder”.`,
    );
  }
}

async function fetchFile(link: string): Promise<Picked> {
  const url = new URL(link, location.href);
  if (url.origin !== location.origin || !url.protocol.startsWith("http")) {
    throw new Error(
      `A link can only open files from the site that serves this page, which ${link} is not.`,
    );
  }
  const response = await fetch(url, { mode: "same-origin" }).catch(() => undefined);
  if (!response?.ok)
    throw new Error(`${link} cannot be fetched (${response?.status ?? "no answer"}).`);
  return pick(new File([await response.blob()], url.pathname.split("/").at(-1) || "profile"));
}

function followLinks(): void {
  let followed = JSON.stringify([[], []]);
  effect(() => {
    const { base, change } = view.value;
    if (followed === JSON.stringify([base, change])) return;
    followed = JSON.stringify([base, change]);
    const open = async (links: string[], role: Role) =>
      openFiles(await Promise.all(links.map(fetchFile)), role);
    attempt(() => Promise.all([open(base, "base"), open(change, "change")]));
  });
}

export function listen(): void {
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDragging.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDragging.value = false;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDragging.value = false;
    const items = [...(event.dataTransfer?.items ?? [])].filter((item) => item.kind === "file");
    const files = Promise.all(items.map(filesOf));
    attempt(async () => openFiles((await files).flat()));
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (
      !clipboardData ||
      (target instanceof Element && target.matches("textarea, input[type=search]"))
    )
      return;
    const text = clipboardData.getData("text/plain");
    if (clipboardData.files.length > 0) openPicked(clipboardData.files);
    else if (text) openPicked([new File([text], "pasted text")]);
  });
  followLinks();
}
