//! What the common options select.

use super::files;
use super::options::{Common, Moment, Rows};
use crate::error::{Result, fail};
use crate::inputs::{Filter, Selection, Tab, Traits};
use crate::rules::{PRESETS, Rules, with_rules};
use indicatif::ProgressBar;
use std::path::Path;

fn read_rules(path: &Path) -> Result<String> {
    let text = files::with_input(path, &ProgressBar::hidden(), crate::import::read_text)?;
    Rules::parse(&text)?;
    Ok(text)
}

pub fn selection(common: &Common, tab: Tab) -> Result<Selection> {
    let presets =
        common.preset.iter().filter_map(|name| PRESETS.iter().find(|preset| preset.name == name));
    let mut rules = presets.fold(String::new(), |rules, preset| with_rules(&rules, preset.text));
    for path in &common.rules {
        let added = read_rules(path).map_err(|error| error.in_file(&files::name(path)))?;
        rules = with_rules(&rules, &added);
    }
    let [from, to] = [common.from, common.to]
        .map(|moment| moment.map(|(Moment::Nanoseconds(value) | Moment::Number(value))| value));
    if from.zip(to).is_some_and(|(from, to)| from >= to) {
        fail!(Usage, "--from has to be before --to.");
    }
    let filter = Filter {
        thread: common.thread.clone(),
        process: common.process.clone(),
        event: common.event.clone(),
        from,
        to,
        build_started_us: None,
        split: common.split.clone(),
        rules,
    };
    Ok(Selection {
        tab: Some(tab),
        filter,
        several: common.several,
        own_only: common.workspace,
        ..Selection::default()
    })
}

pub fn row_selection(rows: &Rows, common: &Common, tab: Tab) -> Result<Selection> {
    // Keys are chosen by rough self weights, so some more are than will be shown.
    let key_limit = rows.top.filter(|_| rows.sort.is_none()).map(|top| top.saturating_add(1000));
    Ok(Selection {
        grouping: rows.by,
        whole_keys: rows.whole_keys,
        key_limit,
        ..selection(common, tab)?
    })
}

/// `--from 500` is ticks, which only a profile with no clock is in.
pub fn check_range_units(common: &Common, traits: Traits) -> Result<()> {
    for moment in [common.from, common.to].into_iter().flatten() {
        match (moment, traits.is_timed) {
            (Moment::Number(number), true) if number != 0.0 => {
                fail!(Unavailable, "--from and --to need a unit, such as {number}ms.")
            }
            (Moment::Nanoseconds(_), false) => {
                fail!(
                    Unavailable,
                    "This profile is not in seconds. Give --from and --to as plain numbers."
                )
            }
            _ => {}
        }
    }
    Ok(())
}
