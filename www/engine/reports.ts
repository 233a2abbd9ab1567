// Asks each profile's worker for its answer to a query, and has the viewer merge them.
import { effect } from "@preact/signals";
import { type Remote, transfer } from "comlink";
import type { EntryId, Headline, ProfileStore, Query } from "../wasm/selftime.js";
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

type Question = (store: Remote<ProfileStore>, id: EntryId, query: Query) => Promise<Uint8Array>;

/** The members' answers, ready to be handed to the viewer. */
async function askAll(members: Member[], query: Query, question: Question): Promise<Uint8Array[]> {
  const answerOf = (member: Member): Promise<Uint8Array> =>
    ask(member, query.filter, (store, filter) => question(store, member.id, { ...query, filter }));
  const answers = await Promise.all(members.map(answerOf));
  return transfer(
    answers,
    answers.map((answer) => answer.buffer),
  );
}

/** By key, all profiles are weighed first, so that all list the same keys. */
async function questionFor(sides: Sides, query: Query): Promise<Question> {
  if (query.grouping !== "key") return (store, id, query) => store.answer(id, query);
  const weights = await askAll([...sides.base, ...sides.change], query, (store, id, query) =>
    store.keyWeights(id, query),
  );
  const chosen = await viewer((viewer) => viewer.chooseKeys(query, sides.packed, weights));
  return (store, id, query) => store.answerByKey(id, query, chosen);
}

async function make(id: number, sides: Sides, query: Query): Promise<Report> {
  const question = await questionFor(sides, query);
  const [base, change] = await Promise.all([
    askAll(sides.base, query, question),
    askAll(sides.change, query, question),
  ]);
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
