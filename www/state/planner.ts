// The planner, which knows what the open files mean. Nothing else on the page decides that.
import { signal } from "@preact/signals";
import { startPlanner } from "../engine/core.ts";
import type { Planner } from "../wasm/selftime.js";
import { tellFailure } from "./messages.ts";

/** It is changed in place, so each change wraps it anew. */
const current = signal<{ planner?: Planner }>({});

export const plannerReady: Promise<void> = startPlanner(tellFailure).then((planner) => {
  current.value = { planner };
});

/** For a computed value, which then follows every change. */
export function planner(): Planner | undefined {
  return current.value.planner;
}

export function changeInputs(change: (planner: Planner) => void): void {
  const { planner } = current.peek();
  if (!planner) return;
  change(planner);
  current.value = { planner };
}
