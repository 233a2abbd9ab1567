import type { Plan } from "../state/plan.ts";
import { addRuleFor, isEditingRules, ruleLanguage } from "../state/rules.ts";
import { selection, step } from "../state/view.ts";
import type { Grouping, VerbHelp } from "../wasm/selftime.js";
import { type MenuItem, openMenu, type Point } from "./Menu.tsx";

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
  first: MenuItem[] = [],
): void {
  const isOffered = ({ verb }: VerbHelp): boolean =>
    verb === "split-by-key" ? menus.groupings.includes("key") : menus.features.stacks;
  const ruleItem = ({ verb, word, label }: VerbHelp): MenuItem => ({
    label,
    hint: word,
    run: () => {
      addRuleFor(verb, name, verb === "split-by-key" ? selection("") : {});
      if (verb === "rename") isEditingRules.value = true;
    },
  });
  const regroup = {
    label: "Group by name, for rules",
    run: () => step({ by: "name", ...selection(""), zoom: [] }),
  };
  const rules =
    grouping === "name" ? ruleLanguage().verbs.filter(isOffered).map(ruleItem) : [regroup];
  const copy = { label: "Copy the name", run: () => navigator.clipboard.writeText(name) };
  openMenu(name, [...first, ...rules, copy], point);
}
