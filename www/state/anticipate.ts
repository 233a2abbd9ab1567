// Fetches what is likely to be asked for next, while the user reads what is shown.
import { report, type Sides } from "../engine/reports.ts";
import type { Grouping, Query } from "../wasm/selftime.js";
import { groupings, hasStacks, outlines, queryFor, sides } from "./scene.ts";
import { view } from "./view.ts";

const AFTER_MS = 150;
/** A busy worker hears nothing, so a guess must not take long. */
const MOST_EVENTS = 8e6;
/** These read keys from the file. */
const SLOW: Grouping[] = ["key", "function"];

const guessed = new WeakSet<Sides>();

function likely(): Query[] {
  if (outlines.value.length > 2) return [];
  // Selecting a row and the chart both need the stacks.
  const stacks = hasStacks.value ? [queryFor({ grouping: "name", stacks: true })] : [];
  const isQuick = outlines.value.every((outline) => outline.eventCount < MOST_EVENTS);
  if (!isQuick || guessed.has(sides.value)) return stacks;
  guessed.add(sides.value);
  const slow = SLOW.filter((grouping) => groupings.value.includes(grouping));
  return [...stacks, ...slow.map((grouping) => queryFor({ grouping }))];
}

/** Starts soon, and stops once the user does something. Returns a function that cancels it. */
export function anticipate(): () => void {
  const [shown, seen] = [sides.value, view.value];
  const fetchAll = async (): Promise<void> => {
    for (const query of likely()) {
      await report(shown, query);
      if (view.value !== seen || sides.value !== shown) return;
    }
  };
  // A query that fails says so when it is really asked.
  const timer = setTimeout(() => fetchAll().catch(() => {}), AFTER_MS);
  return () => clearTimeout(timer);
}
