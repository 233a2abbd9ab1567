// What is being looked at. It lives in the URL's fragment, by name, so that Back undoes a step and
// a link shows the same view of another recording.
import { signal } from "@preact/signals";
import type { Within } from "../wasm/selftime.js";
import { clearMessage, tellFailure } from "./messages.ts";

/** The link format. A later one has to go on reading this. */
const VERSION = "1";

export const DEFAULTS = {
  tab: "",
  by: "name",
  rules: "",
  search: "",
  /** A column, with `-` in front if descending. */
  sort: "",
  select: "",
  /** Which of the chart's boxes of that name: its row, a comma, and a fraction of the width. */
  box: "",
  thread: "",
  process: "",
  event: "",
  /** Nanoseconds from the start. */
  from: "",
  to: "",
  /** The one part of a build that is shown. */
  crate: "",
  /** What several files on one side are: `runs` or `parts`. */
  as: "",
  /** The path to the chart's widest box. */
  zoom: [] as string[],
  /** The stretch of the timeline that is on screen: two times, with a comma between. */
  window: "",
  /** Names to split by key. They become rules. */
  split: [] as string[],
  inverted: false,
  selfColours: false,
  normalize: false,
  recursive: false,
  wholeKeys: false,
  /** Only the workspace's crates and items. */
  own: false,
  /** Files of the page's own origin to open. */
  base: [] as string[],
  change: [] as string[],
  /** What is on each side, where those do not say it. */
  baseFile: [] as string[],
  changeFile: [] as string[],
};

export type View = typeof DEFAULTS;

/** These name things in one recording, and mean nothing in the next. */
const SCOPED: (keyof View)[] = [
  "by",
  "select",
  "box",
  "thread",
  "process",
  "event",
  "from",
  "to",
  "crate",
  "own",
  "as",
  "zoom",
  "window",
];

export const UNSCOPED: Partial<View> = Object.fromEntries(
  SCOPED.map((key) => [key, DEFAULTS[key]]),
);

const NO_FILES: Partial<View> = { base: [], change: [], baseFile: [], changeFile: [] };

export function viewOf(parameters: URLSearchParams): View {
  const fields = Object.entries(DEFAULTS).map(([key, fallback]) => {
    if (Array.isArray(fallback)) return [key, parameters.getAll(key)];
    if (typeof fallback === "boolean") return [key, parameters.get(key) === "1"];
    return [key, parameters.get(key) ?? fallback];
  });
  return Object.fromEntries(fields);
}

function parametersOf(view: View): URLSearchParams {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(view)) {
    if (Array.isArray(value)) for (const item of value) parameters.append(key, item);
    else if (value !== DEFAULTS[key as keyof View])
      parameters.set(key, value === true ? "1" : `${value}`);
  }
  return parameters;
}

function read(): View {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const version = parameters.get("v") ?? VERSION;
  if (version === VERSION) return viewOf(parameters);
  tellFailure(
    `This link is in format ${version}, and this page reads format ${VERSION}. Open it with a newer selftime.`,
  );
  return DEFAULTS;
}

function address(): string {
  const parameters = parametersOf(view.peek());
  const fragment = parameters.size > 0 ? `#v=${VERSION}&${parameters}` : "";
  return location.href.replace(/#.*/, "") + fragment;
}

/** What the address says besides naming files. A saved report keeps this. */
export function fieldsWithoutFiles(): [string, string][] {
  return [...parametersOf({ ...view.peek(), ...NO_FILES })];
}

export const view = signal<View>(read());

/** Browsers limit how often the URL may change. */
const AMEND_EVERY_MS = 350;
let pause: number | undefined;
let isSaved = true;
/** The fields that the last step changed, if more such changes belong to it. */
let gesture: string | undefined;

function save(): void {
  if (!isSaved) history.replaceState(null, "", address());
  isSaved = true;
}

function saveAndPause(): void {
  pause = isSaved ? undefined : window.setTimeout(saveAndPause, AMEND_EVERY_MS);
  save();
}

addEventListener("popstate", () => {
  [isSaved, gesture] = [true, undefined];
  clearMessage();
  view.value = read();
});

/** Takes a step that Back undoes. */
export function step(changes: Partial<View>): void {
  save();
  clearMessage();
  const before = address();
  view.value = { ...view.peek(), ...changes };
  if (address() === before) return;
  gesture = undefined;
  history.pushState(null, "", address());
}

/** Changes the view, as part of the last step. */
export function amend(changes: Partial<View>): void {
  const before = address();
  view.value = { ...view.peek(), ...changes };
  isSaved &&= address() === before;
  if (pause === undefined) saveAndPause();
}

/** A run of such changes to the same fields, as in typing or panning, is one step. */
export function adjust(changes: Partial<View>): void {
  const [fields, before] = [Object.keys(changes).join(), address()];
  if (fields === gesture) amend(changes);
  else step(changes);
  if (address() !== before) gesture = fields;
}

/** The fields that select a name, in no particular box. */
export function selection(name: string): Partial<View> {
  return { select: name, box: "" };
}

/** Goes to one row of the summary. */
export function showRow({ grouping, name }: Within): void {
  step({ tab: "summary", by: grouping, ...selection(name), search: "", sort: "" });
}
