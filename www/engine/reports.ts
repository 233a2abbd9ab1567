// Asks each file's worker for its part of a query, and has the viewer merge them.
import { effect } from "@preact/signals";
import { transfer } from "comlink";
import type { Filter, Headline, Outline, Query } from "../wasm/selftime.js";
import type { Host } from "./host.ts";
import { viewer, viewerGeneration } from "./pool.ts";
import type { Upload } from "./uploads.ts";

/** A profile in its worker. */
export interface Held {
  /** Another whenever its answers may differ. */
  key: number;
  upload: Upload;
  host: Host;
  id: number;
  outline: Outline;
}

export interface Side {
  profiles: Held[];
  /** Each profile's crate or file. */
  titles: string[];
  buildStartedUs?: number;
}

export interface Sides {
  base: Side;
  change: Side;
}

export interface Report {
  /** What the viewer knows it by. */
  id: number;
  query: Query;
  headline: Headline;
}

const KEPT = 12;

/** The most recently used comes last. */
const cache = new Map<string, { files: number[]; report: Promise<Report> }>();
let nextId = 0;

function forget(key: string): void {
  const entry = cache.get(key);
  cache.delete(key);
  entry?.report.then(({ id }) => viewer((viewer) => viewer.forget(id))).catch(() => {});
}

effect(() => {
  void viewerGeneration.value;
  cache.clear();
});

/** Frees the reports of profiles that are no longer open. */
export function keepReportsOf(open: number[]): void {
  const keys = new Set(open);
  for (const [key, { files }] of cache) if (!files.every((file) => keys.has(file))) forget(key);
}

export function filterOf(side: Side, filter: Filter | undefined): Filter {
  return { ...filter, buildStartedUs: side.buildStartedUs };
}

async function make(id: number, sides: Sides, query: Query): Promise<Report> {
  const partsOf = (side: Side): Promise<Uint8Array[]> => {
    const asked = { ...query, filter: filterOf(side, query.filter) };
    return Promise.all(
      side.profiles.map(({ host, id }) => host.call((core) => core.library.part(id, asked))),
    );
  };
  const [base, change] = await Promise.all([partsOf(sides.base), partsOf(sides.change)]);
  const moved = (parts: Uint8Array[]) =>
    transfer(
      parts,
      parts.map((part) => part.buffer),
    );
  return {
    id,
    query,
    headline: await viewer((viewer) => viewer.add(id, query, moved(base), moved(change))),
  };
}

export function reportKey(sides: Sides, query: Query): string {
  const keys = [sides.base, sides.change].map((side) =>
    side.profiles.map((profile) => profile.key),
  );
  return JSON.stringify([keys, query]);
}

export function report(sides: Sides, query: Query): Promise<Report> {
  const key = reportKey(sides, query);
  const files = [...sides.base.profiles, ...sides.change.profiles].map((profile) => profile.key);
  const entry = cache.get(key) ?? { files, report: make(nextId++, sides, query) };
  cache.delete(key);
  cache.set(key, entry);
  entry.report.catch(() => cache.get(key) === entry && cache.delete(key));
  for (const old of [...cache.keys()].slice(0, -KEPT)) forget(old);
  return entry.report;
}
