// Fetches what is likely to be asked for next, while the user reads what is shown.
import { ask, type Member } from "../engine/members.ts";
import { type Plan, plan, queryFor } from "./plan.ts";
import { reportOf } from "./reports.ts";
import { view } from "./view.ts";

const AFTER_MS = 150;
/** A busy worker hears nothing, so a guess must not take long. */
const MOST_RECORDS = 8e6;

/** The sides for which the slow groupings have been started. */
let guessed: string | undefined;

/** Reads a profile's keys a few at a time, and pauses whenever the user does something. */
async function readKeys(member: Member, sides: string): Promise<void> {
  for (let [seen, hasMore] = [view.value, true]; hasMore; ) {
    while (seen !== view.value) {
      seen = view.value;
      await new Promise((resolve) => setTimeout(resolve, 3 * AFTER_MS));
    }
    if (plan.value?.sides.key !== sides) return;
    const query = queryFor(plan.value, { grouping: "key" });
    hasMore = await ask(member, query.filter, (store, filter) =>
      store.readKeysAhead(member.id, { ...query, filter }),
    );
  }
}

async function fetchLikely(shown: Plan, isStillShown: () => boolean): Promise<void> {
  const { sides, menus } = shown;
  const members = [...sides.base, ...sides.change];
  if (members.length > 2) return;
  // Selecting a row and the chart both need the stacks.
  if (menus.features.stacks)
    await reportOf(shown, queryFor(shown, { grouping: "name", stacks: true }));
  const isLarge = members.some(({ records }) => records >= MOST_RECORDS);
  if (isLarge || guessed === sides.key || !isStillShown()) return;
  guessed = sides.key;
  if (menus.groupings.includes("function"))
    await reportOf(shown, queryFor(shown, { grouping: "function" }));
  if (!menus.groupings.includes("key")) return;
  for (const member of members) await readKeys(member, sides.key);
  if (isStillShown()) await reportOf(shown, queryFor(shown, { grouping: "key" }));
}

/** Starts soon. Returns a function that cancels it until then. */
export function anticipate(): () => void {
  const [shown, seen] = [plan.value, view.value];
  if (!shown) return () => {};
  const isStillShown = (): boolean => view.value === seen && plan.value === shown;
  // A query that fails says so when it is really asked.
  const timer = setTimeout(() => fetchLikely(shown, isStillShown).catch(() => {}), AFTER_MS);
  return () => clearTimeout(timer);
}
