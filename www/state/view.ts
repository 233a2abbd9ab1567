// What is being looked at. It lives in the URL's fragment, by name, so that Back undoes a step and
// a link shows the same view of another recording.
import { signal } from "@preact/signals";

/** The link format. A later one has to go on reading this. */
const VERSION = "1";

const DEFAULTS = {
  tab: "",
  by: "name",
  rules: "",
  search: "",
  /** A column, with `-` in front if descending. */
  sort: "",
  select: "",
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
  split: [] as string[],
  inverted: false,
  selfColours: false,
  normalize: false,
  recursive: false,
  wholeKeys: false,
  /** Files of the page's own origin to open. */
  base: [] as string[],
  change: [] as string[],
};

export type View = typeof DEFAULTS;

/** These name things in one recording, and mean nothing in the next. */
const SCOPED: (keyof View)[] = [
  "by",
  "select",
  "thread",
  "process",
  "event",
  "from",
  "to",
  "crate",
  "as",
  "zoom",
];

export const UNSCOPED: Partial<View> = Object.fromEntries(
  SCOPED.map((key) => [key, DEFAULTS[key]]),
);

function read(): View {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const fields = Object.entries(DEFAULTS).map(([key, fallback]) => {
    if (Array.isArray(fallback)) return [key, parameters.getAll(key)];
    if (typeof fallback === "boolean") return [key, parameters.get(key) === "1"];
    return [key, parameters.get(key) ?? fallback];
  });
  return Object.fromEntries(fields);
}

function address(): string {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(view.value)) {
    if (Array.isArray(value)) for (const item of value) parameters.append(key, item);
    else if (value !== DEFAULTS[key as keyof View])
      parameters.set(key, value === true ? "1" : `${value}`);
  }
  const fragment = parameters.size > 0 ? `#v=${VERSION}&${parameters}` : "";
  return location.href.replace(/#.*/, "") + fragment;
}

export const view = signal<View>(read());

let adjusting: number | undefined;

function saveAdjustment(): void {
  if (adjusting === undefined) return;
  clearTimeout(adjusting);
  adjusting = undefined;
  history.replaceState(null, "", address());
}

addEventListener("popstate", () => {
  clearTimeout(adjusting);
  adjusting = undefined;
  view.value = read();
});

/** Takes a step that Back undoes. */
export function step(changes: Partial<View>): void {
  saveAdjustment();
  view.value = { ...view.value, ...changes };
  if (address() !== location.href) history.pushState(null, "", address());
}

/** Changes the view without a step. Browsers limit how often the URL may change, so that waits. */
export function adjust(changes: Partial<View>): void {
  view.value = { ...view.value, ...changes };
  clearTimeout(adjusting);
  adjusting = window.setTimeout(saveAdjustment, 250);
}

export function addRules(text: string): void {
  step({ rules: [view.value.rules.trimEnd(), text.trimEnd()].filter(Boolean).join("\n") });
}
