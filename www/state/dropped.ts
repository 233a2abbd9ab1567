// The files of a drop, with those of its folders.
import type { Picked } from "../engine/open-files.ts";

export function pick(file: File): Picked {
  return { path: file.webkitRelativePath || file.name, file };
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
  const files: Promise<Picked[]>[] = [];
  for await (const [name, child] of handle as unknown as AsyncIterable<
    [string, FileSystemHandle]
  >) {
    files.push(filesUnder(child, `${path}/${name}`));
  }
  return (await Promise.all(files)).flat();
}

type Item = DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> };

/** The item has to be asked before the event ends. */
export async function filesOf(item: Item): Promise<Picked[]> {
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
