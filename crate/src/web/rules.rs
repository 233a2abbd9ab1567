//! The rule language, for the page's editor and menus.

use super::convert::{JsResult, to_js};
use crate::rules::{self, PRESETS, Preset, RuleError, Rules, Verb, VerbHelp};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

#[derive(Serialize, Tsify)]
pub struct Language {
    verbs: Vec<VerbHelp>,
    presets: Vec<Preset>,
}

#[wasm_bindgen(js_name = ruleLanguage)]
pub fn rule_language() -> JsResult<Ts<Language>> {
    to_js(Language { verbs: Verb::ALL.map(Verb::help).into(), presets: PRESETS.into() })
}

#[wasm_bindgen(js_name = ruleErrors)]
pub fn rule_errors(text: &str) -> JsResult<Vec<Ts<RuleError>>> {
    Rules::parse(text).err().into_iter().flatten().map(to_js).collect()
}

#[wasm_bindgen(js_name = countRules)]
pub fn count_rules(text: &str) -> usize {
    rules::list_rules(text).count()
}

#[wasm_bindgen(js_name = withRules)]
pub fn with_rules(used: &str, added: &str) -> String {
    rules::with_rules(used, added)
}

/// Adds the rule that does `verb` to exactly the frame `name`.
#[wasm_bindgen(js_name = withRuleFor)]
pub fn with_rule_for(used: &str, verb: Ts<Verb>, name: &str) -> JsResult<String> {
    Ok(rules::with_last_rule(used, &rules::rule_for(verb.to_rust()?, name)))
}

#[wasm_bindgen(js_name = withoutRule)]
pub fn without_rule(text: &str, rule: &str, line: usize) -> String {
    rules::without_rule(text, rule, line)
}
