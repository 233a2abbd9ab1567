//! The rule language: one rule a line, each applied to the result of the one before.

mod apply;
mod parse;
mod pattern;
mod presets;
mod rule;
#[cfg(test)]
mod tests;
mod verb;

pub use apply::{Effect, RuledStacks};
pub use parse::{RuleError, is_rule, list_rules, rule_for};
pub use pattern::regex;
pub use presets::{PRESETS, Preset};
pub use rule::Rules;
pub use verb::{Verb, VerbHelp};
