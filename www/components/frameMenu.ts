import { signal } from "@preact/signals";
import { attempt } from "../state/messages.ts";
import type { Plan } from "../state/plan.ts";
import { addRuleFor, ruleLanguage } from "../state/rules.ts";
import { step, view } from "../state/view.ts";
import type { Grouping, VerbHelp } from "../wasm/selftime.js";
import { type MenuItem, openMenu, type Point } from "./Menu.tsx";

export const isEditingRules = signal(false);

export function isMenuKey(event: KeyboardEvent): boolean {
  const isPlainM = event.key === "m" && !event.ctrlKey && !event.metaKey && !event.altKey;
  return isPlainM || event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey);
}

/** Offers what can be done with a row or a box. Rules act on frames, which only names are. */
export function openFrameMenu(
  { menus }: Plan,
  name: string,
  grouping: Grouping,
  point: Point,
): void {
  const ruleItem = ({ verb, word, label }: VerbHelp): MenuItem => ({
    label,
    hint: word,
    run: async () => {
      await addRuleFor(verb, name);
      if (verb === "rename") isEditingRules.value = true;
    },
  });
  attempt(async () => {
    const items: MenuItem[] = [];
    if (grouping === "name" && menus.features.stacks) {
      items.push(...(await ruleLanguage()).verbs.map(ruleItem));
    }
    if (grouping === "name" && menus.groupings.includes("key")) {
      items.push({
        label: "Split by key",
        run: () => step({ split: [...new Set([...view.value.split, name])], select: "" }),
      });
    }
    if (grouping !== "name") {
      items.push({
        label: "Group by name, for rules",
        run: () => step({ by: "name", select: "", zoom: [] }),
      });
    }
    items.push({ label: "Copy the name", run: () => navigator.clipboard.writeText(name) });
    openMenu(name, items, point);
  });
}
