//! The rule language: one rule a line, each applied to the result of the one before.

mod apply;
mod edit;
mod parse;
mod pattern;
mod presets;
mod rule;
#[cfg(test)]
mod tests;
mod verb;
mod words;

pub use apply::{Effect, RuledStacks};
pub use edit::{rule_for, with_last_rule, with_rules, without_rule};
pub use parse::{RuleError, is_rule, list_rules, split_names};
pub use pattern::regex;
pub use presets::{PRESETS, Preset};
pub use rule::Rules;
pub use verb::{Verb, VerbHelp};
