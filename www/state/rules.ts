// The rule language, as the page needs it.
import { viewer } from "../engine/pool.ts";
import type { Language, RuleError, Verb } from "../wasm/selftime.js";
import { addRules } from "./view.ts";

export function ruleLanguage(): Promise<Language> {
  return viewer((viewer) => viewer.language());
}

export function ruleErrors(text: string): Promise<RuleError[]> {
  return viewer((viewer) => viewer.ruleErrors(text));
}

/** Adds the rule that does `verb` to exactly this frame. */
export async function addRuleFor(verb: Verb, name: string): Promise<void> {
  addRules(await viewer((viewer) => viewer.ruleFor(verb, name)));
}
