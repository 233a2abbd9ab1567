// Gets files into workers: queueing, progress, Cancel, and recovery from a crash.
import { type Signal, signal } from "@preact/signals";
import { proxy, type Remote } from "comlink";
import { describeFailure, type ImportOptions, type Role } from "../wasm/selftime.js";
import type { Core } from "../worker/main.ts";
import { contentOf } from "./content.ts";
import { Ended, type Host } from "./host.ts";
import { Pool } from "./pool.ts";

export interface Picked {
  /** Within what was dropped. */
  path: string;
  file: File;
  /** The side that a link names for it. */
  side?: Role;
  isExample?: boolean;
}

export interface OpenFile extends Picked {
  /** Ids rise in the order in which the user gave the files. */
  id: number;
  /** Bytes read, while it is waiting or loading. */
  progress: Signal<number | undefined>;
  /** Resolves when its latest reading is over. */
  loaded: Promise<void>;
  /** How often it has been read. */
  readings: number;
  host?: Host;
  /** What it holds, for the planner. */
  described: Uint8Array;
  /** By entry: which symbols its worker has given it. */
  symbols: Map<number, string | undefined>;
}

const AT_ONCE = Math.min(8, Math.max(2, navigator.hardwareConcurrency));

export const importOptions = signal<ImportOptions>({ deduceSiblingCalls: true, keepGoing: true });
/** The files of the worker that crashed last. */
export const crashed = signal<OpenFile[]>([]);
export const openFiles = new Map<number, OpenFile>();

const loading = new Set<OpenFile>();
const queue: { file: OpenFile; done: () => void }[] = [];
let nextId = 0;

export const pool = new Pool((host, cause) => {
  const lost = [...openFiles.values()].filter((file) => file.host === host);
  for (const file of lost) {
    file.host = undefined;
    file.described = describeFailure(file.path, cause, true);
  }
  crashed.value = lost;
});

async function read(file: OpenFile): Promise<void> {
  const busy = [...loading].flatMap((other) => other.host ?? []);
  const host = pool.take(file.file.size, busy);
  file.host = host;
  const onProgress = proxy((bytes: number) => {
    if (loading.has(file)) file.progress.value = bytes;
  });
  try {
    const content = await contentOf(file.file);
    const { described, hasProfiles } = await host.call((core) =>
      core.load(file.id, file.path, content, importOptions.value, onProgress),
    );
    file.described = described;
    if (hasProfiles) return;
  } catch (error) {
    if (error instanceof Ended) return;
    file.described = describeFailure(
      file.path,
      `This cannot be read: ${(error as Error).message}`,
      false,
    );
  }
  file.host = undefined;
  pool.release(host, file.file.size, true);
}

function pump(): void {
  while (loading.size < AT_ONCE) {
    const next = queue.shift();
    if (!next) return;
    loading.add(next.file);
    read(next.file).then(() => {
      loading.delete(next.file);
      next.file.progress.value = undefined;
      next.done();
      pump();
    });
  }
}

function unload(file: OpenFile): void {
  const { host } = file;
  if (!host) return;
  file.host = undefined;
  host.call((core) => core.store.close(file.id)).catch(() => {});
  pool.release(host, file.file.size);
}

export function addFile(picked: Picked): OpenFile {
  const file: OpenFile = {
    ...picked,
    id: nextId++,
    progress: signal<number | undefined>(0),
    loaded: Promise.resolve(),
    readings: 0,
    described: new Uint8Array(),
    symbols: new Map(),
  };
  openFiles.set(file.id, file);
  return file;
}

/** Reads a file, for the first time or again. */
export function load(file: OpenFile): Promise<void> {
  unload(file);
  file.readings++;
  file.symbols.clear();
  file.progress.value = 0;
  file.loaded = new Promise((done) => {
    queue.push({ file, done });
    pump();
  });
  return file.loaded;
}

/** Closes files, loaded or not. Returns the others that shared an ended worker, to be read again. */
export function close(files: OpenFile[]): OpenFile[] {
  const ended = files.flatMap((file) => (loading.has(file) ? (file.host ?? []) : []));
  for (const file of files) openFiles.delete(file.id);
  for (const waiting of queue.splice(0)) {
    if (openFiles.has(waiting.file.id)) queue.push(waiting);
    else waiting.done();
  }
  const evicted = [...openFiles.values()].filter(({ host }) => host && ended.includes(host));
  for (const file of evicted) file.host = undefined;
  for (const host of ended) pool.end(host);
  for (const file of files) unload(file);
  pool.refill();
  return evicted;
}

/** Calls a file's worker. If the file is being read again, it waits for that. */
export async function callWorkerOf<T>(
  id: number,
  action: (core: Remote<Core>, file: OpenFile) => Promise<T>,
): Promise<T> {
  const file = openFiles.get(id);
  const loaded = file?.loaded;
  await loaded;
  try {
    if (!file?.host) throw new Ended("This file has been closed.");
    return await file.host.call((core) => action(core, file));
  } catch (error) {
    if (error instanceof Ended && file?.loaded !== loaded) return callWorkerOf(id, action);
    throw error;
  }
}
