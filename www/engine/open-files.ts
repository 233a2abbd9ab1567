// The files that workers hold.
import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import { describeFailure, type Role } from "../wasm/selftime.js";
import type { Core } from "../worker/main.ts";
import { Ended, type Host } from "./host.ts";
import { Pool } from "./pool.ts";

export interface Picked {
  /** Within what was dropped. */
  path: string;
  file: File;
  /** Where a link had it fetched from, and for which side. */
  url?: string;
  side?: Role;
  isExample?: boolean;
}

export interface OpenFile extends Picked {
  /** Ids rise in the order in which the user gave the files. */
  id: number;
  /** How often it has been read. */
  readings: number;
  host?: Host;
  /** What it holds, for the planner. */
  described: Uint8Array;
  /** The files whose programs name its addresses. Until that is known, those that might. */
  programs: OpenFile[];
  knowsPrograms?: boolean;
  /** By entry: which companions its worker has given it. */
  companions: Map<number, string | undefined>;
}

export const openFiles = new Map<number, OpenFile>();
/** The files of the worker that crashed last. */
export const crashed = signal<OpenFile[]>([]);

let nextId = 0;

/** A file that is still to be read. */
export function newFile(picked: Picked): OpenFile {
  return {
    ...picked,
    id: nextId++,
    readings: 0,
    described: new Uint8Array(),
    programs: [],
    companions: new Map(),
  };
}

/** Puts the cause in place of what the file held, if its worker has crashed. */
export function noteCrash(file: OpenFile): boolean {
  const cause = file.host?.crashCause;
  if (cause)
    Object.assign(file, { host: undefined, described: describeFailure(file.path, cause, true) });
  return Boolean(cause);
}

export const pool = new Pool(() => {
  crashed.value = [...openFiles.values()].filter(noteCrash);
});

/** Frees what a worker holds of a file. */
export function unload({ id, file }: OpenFile, host: Host | undefined): void {
  if (!host) return;
  host.call((core) => core.store.close(id)).catch(() => {});
  pool.release(host, file.size);
}

export function close(ids: Iterable<number>): void {
  for (const id of ids) {
    const file = openFiles.get(id);
    openFiles.delete(id);
    if (file) unload(file, file.host);
  }
  pool.refill();
}

export async function callWorkerOf<T>(
  id: number,
  action: (core: Remote<Core>, file: OpenFile) => Promise<T>,
): Promise<T> {
  const file = openFiles.get(id);
  if (!file?.host) throw new Ended("This file has been closed.");
  return file.host.call((core) => action(core, file));
}
