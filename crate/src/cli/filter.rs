//! The common options that narrow a profile.

use super::arguments::{Common, Moment};
use super::{Failure, Outcome, files};
use crate::error::Result;
use crate::rules::{PRESETS, Rules};
use crate::views::Filter;
use indicatif::ProgressBar;
use std::path::Path;

fn read_rules(path: &Path) -> Result<String> {
    let text = files::with_input(path, &ProgressBar::hidden(), crate::import::read_text)?;
    Rules::parse(&text)?;
    Ok(text)
}

impl Common {
    pub fn filter(&self) -> Outcome<Filter> {
        let presets =
            self.preset.iter().filter_map(|name| PRESETS.iter().find(|preset| preset.name == name));
        let mut rules: Vec<String> = presets.map(|preset| preset.text.to_owned()).collect();
        for path in &self.rules {
            rules.push(read_rules(path).map_err(|error| files::named(&files::name(path), error))?);
        }
        let value = |moment: Option<Moment>| {
            moment.map(|(Moment::Nanoseconds(value) | Moment::Number(value))| value)
        };
        let (from, to) = (value(self.from), value(self.to));
        if from.zip(to).is_some_and(|(from, to)| from >= to) {
            return Err(Failure::Usage("--from has to be before --to.".to_owned()));
        }
        let (thread, process, event) =
            (self.thread.clone(), self.process.clone(), self.event.clone());
        Ok(Filter {
            thread,
            process,
            event,
            from,
            to,
            build_started_us: None,
            split: self.split.clone(),
            rules: rules.join("\n"),
        })
    }
}
