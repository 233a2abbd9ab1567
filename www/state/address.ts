// The part of the view that names files. It follows the planner, and `links.ts` follows it.
import { computed } from "@preact/signals";
import type { LinkedFiles } from "../wasm/selftime.js";
import { planner } from "./planner.ts";
import { view } from "./view.ts";

/** As text, so that other changes of the view are no change of this. */
const linkText = computed((): string => {
  const { base, change, baseFile, changeFile } = view.value;
  return JSON.stringify({ base, change, baseFile, changeFile } satisfies LinkedFiles);
});

export const linked = computed((): LinkedFiles => JSON.parse(linkText.value));

/** What the address names, but is not open. */
export const missing = computed(() => planner()?.missing(linked.value));
