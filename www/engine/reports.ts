// Asks each profile's worker for its answer to a query, and has the viewer merge them.
import { effect } from "@preact/signals";
import { transfer } from "comlink";
import type { Headline, Query } from "../wasm/selftime.js";
import { openFiles } from "./loads.ts";
import { ask, type Member, type Sides } from "./members.ts";
import { viewer, viewerGeneration } from "./pool.ts";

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

/** Frees the reports of files that are no longer open. */
export function forgetClosedReports(): void {
  for (const [key, { files }] of cache) if (!files.every((id) => openFiles.has(id))) forget(key);
}

async function make(id: number, sides: Sides, query: Query): Promise<Report> {
  const answerOf = (member: Member): Promise<Uint8Array> =>
    ask(member, query.filter, (store, filter) => store.answer(member.id, { ...query, filter }));
  const answersOf = async (members: Member[]): Promise<Uint8Array[]> => {
    const answers = await Promise.all(members.map(answerOf));
    return transfer(
      answers,
      answers.map((answer) => answer.buffer),
    );
  };
  const [base, change] = await Promise.all([answersOf(sides.base), answersOf(sides.change)]);
  const headline = await viewer((viewer) => viewer.add(id, query, sides.packed, base, change));
  return { id, query, headline };
}

export function reportKey(sides: Sides, query: Query): string {
  return JSON.stringify([sides.key, query]);
}

export function report(sides: Sides, query: Query): Promise<Report> {
  const key = reportKey(sides, query);
  const files = [...sides.base, ...sides.change].map((member) => member.id.file);
  const entry = cache.get(key) ?? { files, report: make(nextId++, sides, query) };
  cache.delete(key);
  cache.set(key, entry);
  entry.report.catch(() => cache.get(key) === entry && cache.delete(key));
  for (const old of [...cache.keys()].slice(0, -KEPT)) forget(old);
  return entry.report;
}
