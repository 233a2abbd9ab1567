// Opens and closes files, and passes the user's choices about them on to the planner.
import { batch, effect, signal } from "@preact/signals";
import {
  addFile,
  close,
  crashed,
  importOptions,
  load,
  type OpenFile,
  openFiles,
  type Picked,
  pool,
} from "../engine/loads.ts";
import { forgetClosedReports } from "../engine/reports.ts";
import type { EntryId, ImportOptions, Opening, Planner, ReadFile, Role } from "../wasm/selftime.js";
import { listing, plan } from "./plan.ts";
import { changeInputs, plannerReady } from "./planner.ts";
import { addRules, adjust, UNSCOPED } from "./view.ts";

export { importOptions };

/** The files being read. */
export const pending = signal<OpenFile[]>([]);

function filesWith(ids: Iterable<number>): OpenFile[] {
  return [...new Set(ids)].flatMap((id) => openFiles.get(id) ?? []);
}

/** Tells the planner of files that have been read, and has the view follow what that changed. */
function tellPlanner(tell: (planner: Planner) => Opening[], keepsView = false): void {
  const isFresh = keepsView || !plan.peek();
  batch(() =>
    changeInputs((planner) => {
      for (const { change, rules } of tell(planner)) {
        rules.forEach(addRules);
        if (change === "compared") adjust({ thread: "", process: "" });
        if (change === "replaced" && !isFresh) adjust({ ...UNSCOPED, tab: "" });
      }
    }),
  );
}

function tellReadAgain(files: OpenFile[]): void {
  tellPlanner((planner) => files.map(({ id, described }) => planner.replace(id, described)));
}

effect(() => {
  const lost = crashed.value;
  if (lost.length > 0) queueMicrotask(() => tellReadAgain(lost));
});

/** Reads files under the progress bar. `done` gets those that were not cancelled. */
async function readAll(files: OpenFile[], done: (read: OpenFile[]) => void): Promise<void> {
  pending.value = [...pending.value, ...files];
  await Promise.all([plannerReady, ...files.map(load)]);
  // After the first table, so that starting a worker does not delay it.
  setTimeout(() => pool.refill(), 500);
  const finished = new Set(files);
  batch(() => {
    pending.value = pending.value.filter((file) => !finished.has(file));
    done(files.filter(({ id }) => openFiles.has(id)));
  });
}

/** Opens what was given together. */
export function open(picked: Picked[]): Promise<void> {
  const files = picked.map(addFile);
  const describe = ({ id, path, side, isExample, file, described }: OpenFile): ReadFile => ({
    id,
    batch: files[0]?.id ?? id,
    path,
    isFound: path !== file.name,
    isExample,
    side,
    size: file.size,
    modifiedMs: file.lastModified,
    described,
  });
  // A link brings its own view.
  const isLink = picked.some(({ side }) => side);
  return readAll(files, (read) =>
    tellPlanner((planner) => [planner.open(read.map(describe))], isLink),
  );
}

/** Reads files again. Their profiles keep their roles. */
export function reopen(ids: EntryId[]): Promise<void> {
  return readAll(filesWith(ids.map(({ file }) => file)), tellReadAgain);
}

/** Reads the logs again with other options, and `also` a file that the old ones refused. */
export function setImportOptions(
  changes: Partial<ImportOptions>,
  also: EntryId[] = [],
): Promise<void> {
  importOptions.value = { ...importOptions.value, ...changes };
  const profiles = listing.value?.groups.flatMap((group) => group.profiles) ?? [];
  return reopen([...also, ...profiles.filter((it) => it.needsSymbols).map(({ id }) => id)]);
}

function closeFiles(files: OpenFile[]): void {
  const evicted = close(files);
  pending.value = pending.value.filter(({ id }) => openFiles.has(id));
  forgetClosedReports();
  const readAgain = () => tellReadAgain(evicted.filter(({ id }) => openFiles.has(id)));
  if (evicted.length > 0) void Promise.all(evicted.map(load)).then(readAgain);
}

function changeAndClose(change: (planner: Planner) => Iterable<number>): void {
  const wasShown = Boolean(plan.peek());
  batch(() => {
    changeInputs((planner) => closeFiles(filesWith(change(planner))));
    if (wasShown && !plan.peek()) adjust({ ...UNSCOPED, tab: "" });
  });
}

export function closeEntries(ids: EntryId[]): void {
  changeAndClose((planner) => planner.close(ids));
}

/** The planner does not know the files that are still being read for the first time. */
function closeWhole(ids: number[]): void {
  changeAndClose((planner) => [...ids, ...planner.closeFiles(Uint32Array.from(ids))]);
}

export function closeAll(): void {
  closeWhole([...openFiles.keys()]);
}

export function cancel(): void {
  closeWhole(pending.value.map(({ id }) => id));
}

/** Gives some profiles a role, or none. With `alone`, any others lose it. */
export function assign(ids: EntryId[], role: Role | undefined, alone: boolean): void {
  changeInputs((planner) => planner.assign(ids, role, alone));
}

export function showOnly(ids: EntryId[]): void {
  batch(() => {
    changeInputs((planner) => planner.showOnly(ids));
    adjust({ ...UNSCOPED, tab: "" });
  });
}

export function swap(): void {
  changeInputs((planner) => planner.swap());
}

export function chooseSymbols(profile: EntryId, symbols: EntryId | undefined): void {
  changeInputs((planner) => planner.chooseSymbols(profile, symbols));
}
