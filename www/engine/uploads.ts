// Gets files into workers: queueing, progress, Cancel, and recovery from a crash.
import { type Signal, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Found, ImportOptions } from "../wasm/selftime.js";
import { contentOf } from "./content.ts";
import { Ended, type Host } from "./host.ts";
import { Pool } from "./pool.ts";

export interface Picked {
  /** Within what was dropped. */
  path: string;
  file: File;
}

export interface Upload extends Picked {
  /** Bytes read, while it is waiting or loading. */
  progress: Signal<number | undefined>;
  host?: Host;
  found: Found[];
  /** It failed for a reason that may pass. */
  canRetry: boolean;
}

const AT_ONCE = Math.min(8, Math.max(2, navigator.hardwareConcurrency));

export const importOptions = signal<ImportOptions>({ deduceSiblingCalls: true, keepGoing: true });
/** Changes whenever an upload's `found` does, other than by its first load. */
export const losses = signal(0);

const open = new Set<Upload>();
const loading = new Set<Upload>();
const queue: { upload: Upload; done: () => void }[] = [];

function fail(upload: Upload, reason: string): void {
  upload.found = [{ kind: "failed", name: upload.path, reason }];
  upload.canRetry = true;
}

export const pool = new Pool((host) => {
  for (const upload of [...open].filter((upload) => upload.host === host)) {
    upload.host = undefined;
    fail(
      upload,
      "Its worker ran out of memory, or crashed. Close other files and try again, or use the command line.",
    );
  }
  losses.value++;
});

async function read(upload: Upload): Promise<void> {
  const busy = [...loading].flatMap((other) => other.host ?? []);
  const host = pool.take(upload.file.size, busy);
  upload.host = host;
  const onProgress = proxy((bytes: number) => {
    if (loading.has(upload)) upload.progress.value = bytes;
  });
  try {
    const content = await contentOf(upload.file);
    upload.found = await host.call((core) =>
      core.load(upload.path, content, importOptions.value, onProgress),
    );
    upload.canRetry = false;
  } catch (error) {
    if (!(error instanceof Ended)) fail(upload, `This cannot be read: ${(error as Error).message}`);
  }
  if (!upload.found.some((found) => "id" in found)) unload(upload);
}

function pump(): void {
  while (loading.size < AT_ONCE) {
    const next = queue.shift();
    if (!next) return;
    loading.add(next.upload);
    read(next.upload).then(() => {
      loading.delete(next.upload);
      next.upload.progress.value = undefined;
      next.done();
      pump();
    });
  }
}

function unload(upload: Upload): void {
  const { host } = upload;
  if (!host) return;
  upload.host = undefined;
  for (const found of upload.found) {
    if ("id" in found) host.call((core) => core.library.close(found.id)).catch(() => {});
  }
  pool.release(host, upload.file.size);
}

export function newUpload(picked: Picked): Upload {
  return { ...picked, progress: signal<number | undefined>(0), found: [], canRetry: false };
}

/** Reads a file, for the first time or again. */
export function load(upload: Upload): Promise<void> {
  unload(upload);
  open.add(upload);
  upload.progress.value = 0;
  return new Promise((done) => {
    queue.push({ upload, done });
    pump();
  });
}

/** Closes files, loaded or not. Returns the others that shared an ended worker, to be read again. */
export function close(uploads: Upload[]): Upload[] {
  const ended = uploads.flatMap((upload) => (loading.has(upload) ? (upload.host ?? []) : []));
  for (const upload of uploads) open.delete(upload);
  for (const waiting of queue.splice(0)) {
    if (open.has(waiting.upload)) queue.push(waiting);
    else waiting.done();
  }
  const evicted = [...open].filter(({ host }) => host && ended.includes(host));
  for (const upload of evicted) upload.host = undefined;
  for (const host of ended) pool.end(host);
  for (const upload of uploads) unload(upload);
  pool.refill();
  return evicted;
}
