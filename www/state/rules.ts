// The rules: those in the view, and what has been typed but cannot be applied yet.
import { batch, computed, effect, signal } from "@preact/signals";
import {
  countRules,
  type RuleError,
  type RuleFile,
  ruleErrors,
  type Verb,
  withoutRule,
  withRuleFor,
  withRules,
} from "../wasm/selftime.js";
import { tell, tellFailure } from "./messages.ts";
import { planner } from "./planner.ts";
import { adjust, amend, step, type View, view } from "./view.ts";

export { ruleLanguage } from "../wasm/selftime.js";

const APPLY_AFTER_MS = 300;

export const isEditingRules = signal(false);
/** The editor's text while it differs from the rules in use. It outlives the editor. */
const draft = signal<string | undefined>(undefined);
let timer: number | undefined;

export const ruleText = computed((): string => draft.value ?? view.value.rules);
export const mistakes = computed((): RuleError[] => (planner() ? ruleErrors(ruleText.value) : []));
export const hasUnappliedText = computed(
  () => draft.value !== undefined && mistakes.value.length > 0,
);
export const ruleCount = computed((): number => (planner() ? countRules(view.value.rules) : 0));

function applyDraft(): void {
  const rules = draft.peek();
  if (rules === undefined || mistakes.peek().length > 0) return;
  batch(() => {
    adjust({ rules });
    discardDraft();
  });
}

export function discardDraft(): void {
  clearTimeout(timer);
  draft.value = undefined;
}

export function typeRules(text: string): void {
  draft.value = text;
  clearTimeout(timer);
  timer = window.setTimeout(applyDraft, APPLY_AFTER_MS);
}

/** Makes one change to the rules in use, and to a draft that has a mistake. */
function edit(
  change: (text: string) => string,
  commit: (changes: Partial<View>) => void = step,
): void {
  applyDraft();
  commit({ rules: change(view.peek().rules) });
  draft.value &&= change(draft.value);
}

/** Adds a preset or a file. */
export function addRuleSet({ name, text }: RuleFile, commit = step): void {
  applyDraft();
  const before = countRules(view.peek().rules);
  edit((used) => withRules(used, text), commit);
  if (countRules(view.peek().rules) === before && commit === step)
    tell(`The rules of ${name} are in use already.`);
}

/** The rules of a link's file are no step of their own. */
export function addRuleFile(file: RuleFile, isLinked: boolean): void {
  const [first] = ruleErrors(file.text);
  if (!first) {
    addRuleSet(file, isLinked ? amend : step);
    return;
  }
  draft.value = withRules(ruleText.peek(), file.text);
  isEditingRules.value = true;
  tellFailure(`${file.name} is not applied, because of line ${first.line}: ${first.message}`);
}

/** Adds the rule that does `verb` to exactly this frame. */
export function addRuleFor(verb: Verb, name: string, changes: Partial<View> = {}): void {
  edit(
    (used) => withRuleFor(used, verb, name),
    (rules) => step({ ...rules, ...changes }),
  );
}

export function removeRule(rule: string, line: number): void {
  edit((used) => withoutRule(used, rule, line));
}

export function removeAllRules(): void {
  discardDraft();
  step({ rules: "" });
}

// A link's `split` becomes rules, so that a saved file has it too.
effect(() => {
  const { split, rules } = view.value;
  if (split.length === 0 || !planner()) return;
  const add = (used: string, name: string): string => withRuleFor(used, "split-by-key", name);
  amend({ split: [], rules: split.reduce(add, rules) });
});
