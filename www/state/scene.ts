// What the view and the files come to: the profiles on each side, and what can be asked of them.
import { computed, effect, signal } from "@preact/signals";
import { viewer } from "../engine/pool.ts";
import type { Side, Sides } from "../engine/reports.ts";
import type { Choice, Filter, Grouping, Outline, Query } from "../wasm/selftime.js";
import { profiles } from "./files.ts";
import { attempt } from "./messages.ts";
import type { Profile } from "./profile.ts";
import { view } from "./view.ts";

export type Tab = "overview" | "summary" | "latency" | "runs" | "chart" | "timeline";

const EMPTY: Side = { profiles: [], titles: [] };
const wholeSides = signal<Sides>({ base: EMPTY, change: EMPTY });

async function sideOf(profiles: Profile[]): Promise<Side> {
  if (profiles.length < 2)
    return { profiles, titles: profiles.map(({ outline }) => outline.program || outline.name) };
  const outlines = profiles.map((profile) => profile.outline);
  return { profiles, ...(await viewer((viewer) => viewer.company(outlines))) };
}

effect(() => {
  const all = profiles.value;
  const [base, change] = [
    all.filter((it) => it.role === "base"),
    all.filter((it) => it.role === "change"),
  ];
  attempt(async () => {
    // A base alone is shown by itself.
    const sides = change.length > 0 ? [base, change] : [[], base];
    const [first = EMPTY, second = EMPTY] = await Promise.all(sides.map(sideOf));
    if (profiles.peek() === all) wholeSides.value = { base: first, change: second };
  });
});

/** The parts of the build, if there are several. */
export const crates = computed(() => {
  const { base, change } = wholeSides.value;
  const isBuild = [base, change].some((side) => new Set(side.titles).size > 1);
  return isBuild ? [...new Set([...change.titles, ...base.titles])].sort() : [];
});

const crate = computed(() => (crates.value.includes(view.value.crate) ? view.value.crate : ""));

export const sides = computed((): Sides => {
  if (!crate.value) return wholeSides.value;
  const narrow = ({ profiles, titles }: Side): Side => ({
    profiles: profiles.filter((_, at) => titles[at] === crate.value),
    titles: titles.filter((title) => title === crate.value),
  });
  const [base, change] = [narrow(wholeSides.value.base), narrow(wholeSides.value.change)];
  return change.profiles.length > 0 ? { base, change } : { base: EMPTY, change: base };
});

export const outlines = computed((): Outline[] => {
  const { base, change } = sides.value;
  return [...change.profiles, ...base.profiles].map((profile) => profile.outline);
});

export const isDiff = computed(() => sides.value.base.profiles.length > 0);

export const groupings = computed((): Grouping[] => {
  const [first, ...others] = outlines.value.filter((outline) => !outline.isBlank);
  const shared = (first ?? outlines.value[0])?.groupings.filter((it) =>
    others.every((other) => other.groupings.includes(it)),
  );
  return (shared ?? []).filter(
    (grouping) => grouping !== "crate" || (crates.value.length > 0 && !crate.value),
  );
});

export const grouping = computed(
  () => groupings.value.find((it) => it === view.value.by) ?? "name",
);

export const hasStacks = computed(() =>
  outlines.value.every((outline) => outline.format !== "summary"),
);

export const tabs = computed((): Tab[] => {
  const all = outlines.value;
  const { profiles, titles } = sides.value.change;
  const counts = [...Map.groupBy(titles, (title) => title).values()].map((runs) => runs.length);
  const areRuns =
    counts.every((count) => count > 1) ||
    (profiles.length > 1 && all.every((it) => !it.identity && it.format !== "chrome"));
  const available: Record<Tab, boolean> = {
    overview: all.every((outline) => outline.format === "self-profile"),
    summary: true,
    latency: all.every((outline) => outline.hasCalls),
    runs: areRuns && !isDiff.value,
    chart: hasStacks.value,
    timeline: profiles.every(({ outline }) => outline.wall !== undefined),
  };
  return (Object.keys(available) as Tab[]).filter((tab) => available[tab]);
});

export const tab = computed((): Tab => {
  const first = outlines.value[0]?.format === "xray" && !isDiff.value ? "latency" : tabs.value[0];
  return (
    tabs.value.find((tab) => tab === view.value.tab) ??
    tabs.value.find((tab) => tab === first) ??
    "summary"
  );
});

type Menu = "threads" | "processes" | "events";

export const choices = computed((): Record<Menu, Choice[]> => {
  // The same number is another thread in each crate.
  const isBuild = groupings.value.includes("crate") && outlines.value[0]?.format === "self-profile";
  const merged = (menu: Menu): Choice[] => {
    const all = outlines.value.flatMap((outline) => outline[menu]);
    return [...Map.groupBy(all, (choice) => choice.value).values()].flatMap((same) =>
      same.slice(0, 1),
    );
  };
  return {
    threads: isBuild ? [] : merged("threads"),
    processes: merged("processes"),
    events: merged("events"),
  };
});

export const range = computed((): [number, number] | undefined => {
  const [from, to] = [Number.parseFloat(view.value.from), Number.parseFloat(view.value.to)];
  const hasTimes = outlines.value.every((outline) => outline.wall !== undefined);
  return hasTimes && from >= 0 && from < to && Number.isFinite(to) ? [from, to] : undefined;
});

/** What a link names but these files lack is left out. */
export const filter = computed((): Filter => {
  const { thread, process, event, split, rules } = view.value;
  const known = (menu: Menu, value: string) =>
    choices.value[menu].find((it) => it.value === value)?.value;
  const isPerf = outlines.value.every((outline) => outline.format === "perf");
  return {
    thread: known("threads", thread),
    process: known("processes", process),
    // Both sides of a diff weigh by the same event.
    event: isPerf ? (known("events", event) ?? choices.value.events[0]?.value) : undefined,
    from: range.value?.[0],
    to: range.value?.[1],
    split: groupings.value.includes("key") ? split : [],
    rules,
  };
});

/** More keys than this take too long to read, and nobody scrolls that far. */
const KEY_LIMIT = 2000;

export function queryFor(changes: Query): Query {
  const { normalize, wholeKeys } = view.value;
  const query = {
    filter: filter.value,
    grouping: grouping.value,
    normalize: normalize && isDiff.value,
    ...changes,
  };
  return query.grouping === "key" ? { wholeKeys, keyLimit: KEY_LIMIT, ...query } : query;
}

/** The query behind the current tab. */
export const query = computed((): Query => {
  const { base, change } = sides.value;
  const pooled = Math.max(base.profiles.length, change.profiles.length) > 1;
  const queries: Record<Tab, Query> = {
    overview: { grouping: "name" },
    summary: {},
    latency: { grouping: "name", latency: { recursiveOnly: view.value.recursive, pooled } },
    runs: { asRuns: true },
    chart: { stacks: true },
    timeline: { grouping: "name" },
  };
  return queryFor(queries[tab.value]);
});
