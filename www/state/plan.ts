// What the planner says of the open files and the view, as values that the page follows.
import { computed } from "@preact/signals";
import type { Member, Sides } from "../engine/members.ts";
import { openFiles } from "../engine/open-files.ts";
import type { SavePlan } from "../engine/save.ts";
import type { Listing, PageMember, PagePlan, Query, Wanted } from "../wasm/selftime.js";
import { planner } from "./planner.ts";
import { fieldsWithoutFiles, view } from "./view.ts";

export interface Plan extends PagePlan {
  sides: Sides;
}

/** As text, so that a selection makes no new plan. Nor does a search, unless it has pooled keys to reach. */
const wanted = computed((): string => {
  const { tab, by, as, crate, thread, process, event, from, to, rules, search } = view.value;
  const { normalize, wholeKeys, recursive, own } = view.value;
  return JSON.stringify({
    ...{ tab, by, as, crate, thread, process, event, from, to, rules },
    ...{ normalize, wholeKeys, recursive, own, search: by === "key" ? search : "" },
  } satisfies Required<Wanted>);
});

const wantedForListing = computed(() => JSON.stringify({ as: view.value.as, tab: view.value.tab }));

export const listing = computed((): Listing | undefined =>
  planner()?.listing(JSON.parse(wantedForListing.value)),
);

function withCompanions(member: PageMember): Member {
  const packedCompanions = (): Uint8Array =>
    planner()?.companions(member.companions ?? {}) ?? new Uint8Array();
  return { ...member, packedCompanions };
}

/** Nothing while no profile has a role. */
export const plan = computed((): Plan | undefined => {
  const made = planner()?.plan(JSON.parse(wanted.value));
  if (!made) return undefined;
  const { base, change, key, packed } = made.sides;
  // A file that is read again may answer differently.
  const readings = [...base, ...change].map(({ id }) => openFiles.get(id.file)?.readings);
  const sides = { base: base.map(withCompanions), change: change.map(withCompanions), packed };
  return { ...made, sides: { ...sides, key: `${key} ${readings}` } };
});

/** What goes into a report of the view as it is now. */
export function savePlan(withSource: boolean): SavePlan | undefined {
  const made = planner()?.savePlan(JSON.parse(wanted.value), fieldsWithoutFiles(), withSource);
  return made && { ...made, members: made.members.map(withCompanions) };
}

export const isDiff = computed(() => Boolean(plan.value?.sides.base.length));

/** Its end is infinite if it is open. */
export const range = computed((): [number, number] | undefined => {
  const { from, to } = plan.value?.query.filter ?? {};
  return from === undefined && to === undefined ? undefined : [from ?? 0, to ?? Infinity];
});

/** The plan's filter and options, for another view than its tab. */
export function queryFor({ query }: Plan, changes: Query): Query {
  return { ...query, stacks: false, latency: undefined, keySearch: "", ...changes };
}
