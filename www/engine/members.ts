// Asks the profiles that a plan names, each in its own worker.
import type { Remote } from "comlink";
import type { Filter, PageMember, PageSides, ProfileStore } from "../wasm/selftime.js";
import { callWorkerOf } from "./open-files.ts";

export interface Member extends PageMember {
  /** Its symbols, in the form that a worker takes. */
  packedSymbols: () => Uint8Array | undefined;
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
  const { id, symbols, buildStartedUs } = member;
  return callWorkerOf(id.file, async ({ store }, file) => {
    const wanted = symbols && JSON.stringify(symbols);
    let naming: Promise<void> | undefined;
    // A worker takes calls in order, so the question need not wait for the names.
    if (file.symbols.get(id.index) !== wanted) {
      file.symbols.set(id.index, wanted);
      naming = store.useSymbols(id, member.packedSymbols());
    }
    const [answer] = await Promise.all([action(store, { ...filter, buildStartedUs }), naming]);
    return answer;
  });
}
