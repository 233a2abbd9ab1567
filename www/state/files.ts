// Opens and closes files, and passes the user's choices about them on to the planner.
import { batch, effect, signal } from "@preact/signals";
import { Load } from "../engine/loads.ts";
import {
  close,
  crashed,
  newFile,
  type OpenFile,
  openFiles,
  type Picked,
  pool,
} from "../engine/open-files.ts";
import { workersReadBlobs } from "../engine/pool.ts";
import { freeReports } from "../engine/reports.ts";
import {
  areWorthReading,
  type EntryId,
  type ImportOptions,
  type Opening,
  type Planner,
  type ReadFile,
  type Role,
  withRules,
} from "../wasm/selftime.js";
import { linked } from "./address.ts";
import { attempt, clearMessage } from "./messages.ts";
import { listing, plan } from "./plan.ts";
import { changeInputs, planner, plannerReady } from "./planner.ts";
import { addRuleFile, discardDraft } from "./rules.ts";
import {
  amend,
  DEFAULTS,
  fieldsWithoutFiles,
  step,
  UNSCOPED,
  type View,
  view,
  viewOf,
} from "./view.ts";

export const importOptions = signal<ImportOptions>({ deduceSiblingCalls: true, keepGoing: true });
export const loads = signal<Load[]>([]);

const MOST_NEIGHBOURS = 16;
const OTHER_RECORDING: Partial<View> = { ...UNSCOPED, tab: "" };

/** Changes the sides, as one step with the changes to the view that `change` returns. */
function changeSides(change: (planner: Planner) => Partial<View> | undefined): void {
  batch(() => changeInputs((planner) => step({ ...change(planner), ...planner.link() })));
}

/** Who asked for some files: the user, the address, or the saved page that holds them. */
type Opener = "user" | "link" | "page";

/** Has the view follow what the user's own files did to the sides. */
function showOpened(
  planner: Planner,
  openings: Opening[],
  saved: View | undefined,
  wasShown: boolean,
): void {
  const changes = openings.map(({ change }) => change);
  if (saved) {
    // The page has said that the rules which wait will apply.
    const rules = wasShown ? saved.rules : withRules(saved.rules, view.peek().rules);
    (wasShown ? step : amend)({ ...saved, rules, ...planner.link() });
  } else if (changes.some((change) => change !== "unchanged")) {
    const scope = changes.includes("replaced") ? OTHER_RECORDING : { thread: "", process: "" };
    if (wasShown) step({ ...scope, ...planner.link() });
    else amend(planner.link());
  }
}

/** The view of a saved report that is now shown by itself. */
function savedView(openings: Opening[]): View | undefined {
  const fields = openings.findLast((it) => it.view)?.view;
  return fields && viewOf(new URLSearchParams(fields));
}

/** Tells the planner of files that have been read, and has the view follow what that changed. */
function tellPlanner(tell: (planner: Planner) => Opening[], opener: Opener = "user"): void {
  const [link, wasShown] = [linked.peek(), Boolean(plan.peek())];
  batch(() =>
    changeInputs((planner) => {
      const countMissing = (): number => planner.missing(link)?.count ?? 0;
      const [wereMissing, openings] = [countMissing(), tell(planner)];
      const [saved, hasOwnView] = [savedView(openings), fieldsWithoutFiles().length > 0];
      // The files that a link waits for get the view that it names, if it names one.
      if (opener === "link" || countMissing() < wereMissing) {
        planner.follow(link);
        if (saved && !hasOwnView) amend({ ...saved, ...link });
      } else if (opener === "user") {
        showOpened(planner, openings, saved, wasShown);
      } else if (link.base.length + link.change.length === 0) {
        amend({ ...(hasOwnView && !wereMissing ? {} : saved), ...planner.link() });
      }
      for (const file of openings.flatMap(({ rules }) => rules))
        addRuleFile(file, opener === "link");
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

/** Reads files under the progress bar. `done` is not called after Cancel. */
async function read(
  load: Load,
  find: () => Promise<OpenFile[]>,
  options: ImportOptions,
  done: (files: OpenFile[]) => void,
): Promise<void> {
  loads.value = [...loads.peek(), load];
  try {
    const [found] = await Promise.all([find(), plannerReady]);
    const files = await load.read(found, options);
    if (!load.signal.aborted) done(files);
  } catch (error) {
    if (!load.signal.aborted) throw error;
  } finally {
    loads.value = loads.peek().filter((it) => it !== load);
    // After the first table, so that starting a worker does not delay it.
    setTimeout(() => pool.refill(), 500);
  }
}

/** Shows each new file a few others, which spares a recording a second reading if its program is among them. */
async function withNeighbours(files: OpenFile[]): Promise<OpenFile[]> {
  const all = [...openFiles.values(), ...files];
  if (all.length > MOST_NEIGHBOURS || !(await workersReadBlobs)) return files;
  for (const file of files) file.programs = all.filter((it) => it !== file);
  return files;
}

/** Opens what was given together. */
export function open(
  load: Load,
  picked: Promise<Picked[]> | Picked[],
  opener: Opener = "user",
): Promise<void> {
  if (opener !== "page") clearMessage();
  const find = async (): Promise<OpenFile[]> => {
    const all = await picked;
    if (all.length < 2) return withNeighbours(all.map(newFile));
    await plannerReady;
    const areWanted = areWorthReading(all.map(({ path }) => path));
    return withNeighbours(all.filter((_, at) => areWanted[at]).map(newFile));
  };
  return read(load, find, importOptions.peek(), (files) => {
    const describe = ({ id, path, url, side, isExample, file, described }: OpenFile): ReadFile => ({
      ...{ id, path, url, side, isExample, described },
      batch: files[0]?.id ?? id,
      isFound: !url && path !== file.name,
      size: file.size,
      modifiedMs: file.lastModified,
    });
    tellPlanner((planner) => [planner.open(files.map(describe))], opener);
  });
}

/** Reads files again, with some other options. Their profiles keep their roles. */
export function reopen(ids: EntryId[], changes: Partial<ImportOptions> = {}): Promise<void> {
  const files = [...new Set(ids.map(({ file }) => file))].flatMap((id) => openFiles.get(id) ?? []);
  const options = { ...importOptions.peek(), ...changes };
  return read(
    new Load(),
    async () => files,
    options,
    (read) => {
      importOptions.value = options;
      tellReadAgain(read);
    },
  );
}

/** Those that are being read again for their programs. Each has one such reading at a time. */
const naming = signal<number[]>([]);

async function name(files: OpenFile[]): Promise<void> {
  const ids = files.map(({ id }) => id);
  naming.value = [...naming.peek(), ...ids];
  try {
    await reopen(ids.map((file) => ({ file, index: 0 })));
  } finally {
    naming.value = naming.peek().filter((id) => !ids.includes(id));
  }
}

// A recording of addresses is read again when a program of its is opened or closed.
effect(() => {
  const isBusy = (id: number): boolean => naming.value.includes(id);
  const stale = (planner()?.programFiles() ?? []).flatMap(({ file: id, programs }) => {
    const file = openFiles.get(id);
    if (!file || isBusy(id)) return [];
    const given = file.programs
      .map((it) => it.id)
      .filter((it) => file.knowsPrograms || programs.includes(it));
    file.programs = programs.flatMap((it) => openFiles.get(it) ?? []);
    file.knowsPrograms = true;
    return `${given}` === `${programs}` ? [] : [file];
  });
  if (stale.length > 0) attempt(() => name(stale));
});

/** Reads the logs again with other options, and `also` a file that the old ones refused. */
export function setImportOptions(
  changes: Partial<ImportOptions>,
  also: EntryId[] = [],
): Promise<void> {
  const profiles = listing.value?.groups.flatMap((group) => group.profiles) ?? [];
  const logs = profiles.filter((it) => it.needsSymbols).map(({ id }) => id);
  return reopen([...also, ...logs], changes);
}

export function cancel(cancelled: Load[]): void {
  for (const load of cancelled) load.cancel();
  loads.value = loads.peek().filter((load) => !cancelled.includes(load));
}

function unload(ids: Iterable<number>): void {
  close(ids);
  freeReports();
}

/** Closes some files as a whole, and leaves the view as it is. */
export function closeFiles(isClosed: (file: OpenFile) => boolean): void {
  const ids = Uint32Array.from([...openFiles.values()].filter(isClosed), ({ id }) => id);
  if (ids.length > 0) changeInputs((planner) => unload(planner.closeFiles(ids)));
}

export function closeEntries(ids: EntryId[]): void {
  changeSides((planner) => {
    const shown = (): string | undefined => planner.plan({})?.sides.key;
    const wasShown = shown();
    unload(planner.close(ids));
    return wasShown && !shown() ? OTHER_RECORDING : {};
  });
}

/** Leaves the page as it started. */
export function closeAll(): void {
  batch(() => {
    cancel(loads.peek());
    closeFiles(() => true);
    discardDraft();
    step(DEFAULTS);
  });
}

/** Gives some profiles a role, or none. With `alone`, any others lose it. */
export function assign(ids: EntryId[], role: Role | undefined, alone: boolean): void {
  changeSides((planner) => void planner.assign(ids, role, alone));
}

export function showOnly(ids: EntryId[]): void {
  changeSides((planner) => {
    planner.showOnly(ids);
    return OTHER_RECORDING;
  });
}

export function swap(): void {
  changeSides((planner) => void planner.swap());
}

/** Gives up on what the address names, and makes it name what is open. */
export function keepOpenFiles(): void {
  changeSides(() => ({}));
}

export function chooseSymbols(profile: EntryId, symbols: EntryId | undefined): void {
  changeInputs((planner) => planner.chooseSymbols(profile, symbols));
}
