// Fetches what is likely to be asked for next, while the user reads what is shown.
import type { Grouping, Query } from "../wasm/selftime.js";
import { type Plan, plan, queryFor } from "./plan.ts";
import { reportOf } from "./reports.ts";
import { view } from "./view.ts";

const AFTER_MS = 150;
/** A busy worker hears nothing, so a guess must not take long. */
const MOST_RECORDS = 8e6;
/** These read keys from the file. */
const SLOW: Grouping[] = ["key", "function"];

/** The sides for which the slow groupings have been fetched. */
let guessed: string | undefined;

function likely(shown: Plan): Query[] {
  const { sides, menus } = shown;
  const members = [...sides.base, ...sides.change];
  if (members.length > 2) return [];
  // Selecting a row and the chart both need the stacks.
  const stacks = menus.features.stacks ? [queryFor(shown, { grouping: "name", stacks: true })] : [];
  if (members.some(({ records }) => records >= MOST_RECORDS) || guessed === sides.key)
    return stacks;
  guessed = sides.key;
  const slow = SLOW.filter((grouping) => menus.groupings.includes(grouping));
  return [...stacks, ...slow.map((grouping) => queryFor(shown, { grouping }))];
}

/** Starts soon, and stops once the user does something. Returns a function that cancels it. */
export function anticipate(): () => void {
  const [shown, seen] = [plan.value, view.value];
  if (!shown) return () => {};
  const fetchAll = async (): Promise<void> => {
    for (const query of likely(shown)) {
      await reportOf(shown, query);
      if (view.value !== seen || plan.value !== shown) return;
    }
  };
  // A query that fails says so when it is really asked.
  const timer = setTimeout(() => fetchAll().catch(() => {}), AFTER_MS);
  return () => clearTimeout(timer);
}
