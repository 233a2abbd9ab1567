// Asks each profile's worker for its answer to a query, and has the viewer merge them.
import { effect } from "@preact/signals";
import { type Remote, transfer } from "comlink";
import type { EntryId, Headline, ProfileStore, Query } from "../wasm/selftime.js";
import { ask, type Member, type Sides } from "./members.ts";
import { openFiles } from "./open-files.ts";
import { viewer, viewerGeneration } from "./pool.ts";

export interface Report {
  /** What the viewer knows it by. */
  id: number;
  query: Query;
  headline: Headline;
}

/** How many reports that nobody holds are kept, in case they are wanted again. */
const KEPT = 12;

interface Entry {
  id: number;
  files: number[];
  report: Promise<Report>;
  holders: number;
}

/** The most recently used comes last. */
const cache = new Map<string, Entry>();
let nextId = 0;

effect(() => {
  void viewerGeneration.value;
  cache.clear();
});

/** Frees the reports that nobody holds, if they are old or their files have been closed. */
export function freeReports(): void {
  const unheld = [...cache].filter(([, { holders }]) => holders === 0);
  unheld.forEach(([key, { files, report }], at) => {
    if (at >= unheld.length - KEPT && files.every((id) => openFiles.has(id))) return;
    cache.delete(key);
    report.then(({ id }) => viewer((viewer) => viewer.forget(id))).catch(() => {});
  });
}

/** Keeps a report for as long as it is on screen. Returns the function that lets go of it. */
export function hold(id: number): () => void {
  const found = [...cache].find(([, entry]) => entry.id === id);
  if (!found) return () => {};
  const [key, entry] = found;
  entry.holders++;
  return () => {
    entry.holders--;
    if (cache.get(key) === entry && cache.delete(key)) cache.set(key, entry);
  };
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
  const [key, id] = [reportKey(sides, query), nextId++];
  const files = [...sides.base, ...sides.change].map((member) => member.id.file);
  const entry = cache.get(key) ?? { id, files, report: make(id, sides, query), holders: 0 };
  cache.delete(key);
  cache.set(key, entry);
  // Whoever waits for it holds it.
  entry.report.then(hold(entry.id), () => cache.get(key) === entry && cache.delete(key));
  freeReports();
  return entry.report;
}
