// Asks the profiles that a plan names, each in its own worker.
import type { Remote } from "comlink";
import type { Filter, PageMember, PageSides, ProfileStore } from "../wasm/selftime.js";
import { callWorkerOf } from "./open-files.ts";

export interface Member extends PageMember {
  /** What other files add to it, in the form that a worker takes. */
  packedCompanions: () => Uint8Array;
}

export interface Sides extends PageSides {
  base: Member[];
  change: Member[];
}

/** `action` gets the filter for this member, whose range counts from the start of its build. */
export function ask<T>(
  member: Member,
  filter: Filter | undefined,
  action: (store: Remote<ProfileStore>, filter: Filter) => Promise<T>,
): Promise<T> {
  const { id, companions, buildStartedUs } = member;
  return callWorkerOf(id.file, async ({ store }, file) => {
    const wanted = companions && JSON.stringify(companions);
    let adding: Promise<void> | undefined;
    // A worker takes calls in order, so the question need not wait for this.
    if (file.companions.get(id.index) !== wanted) {
      file.companions.set(id.index, wanted);
      adding = store.useCompanions(id, member.packedCompanions());
    }
    const [answer] = await Promise.all([action(store, { ...filter, buildStartedUs }), adding]);
    return answer;
  });
}
