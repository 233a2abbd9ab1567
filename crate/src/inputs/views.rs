//! Which tabs and groupings some profiles can fill.

use super::files::OpenProfile;
use super::outline::{Outline, Traits};
use super::query::Grouping;
use super::roles::EntryId;
use super::selection::Tab;
use super::sides::{Side, Sides};
use crate::compilers::CompilerTraits;
use crate::error::{Result, fail};

pub const TABS: [Tab; 6] =
    [Tab::Overview, Tab::Summary, Tab::Latency, Tab::Runs, Tab::Chart, Tab::Timeline];

/// In the order of the menu.
pub const GROUPINGS: [Grouping; 14] = {
    use Grouping::*;
    [
        Name, Line, Key, Item, Module, Macro, Header, Template, Instance, Function, Generic, Phase,
        Crate, Dependency,
    ]
};

/// Those that the overview ranks, in its order.
pub fn overview_groupings(compiler: &CompilerTraits) -> &'static [Grouping] {
    use Grouping::*;
    if compiler.keys_name_headers {
        &[Header, Template, Instance, Function, Crate, Phase]
    } else {
        &[Crate, Item, Name, Phase]
    }
}

/// Those that findings rest on. All but the first need keys.
pub fn finding_groupings(compiler: &CompilerTraits) -> &'static [Grouping] {
    use Grouping::*;
    if compiler.keys_name_headers {
        &[Crate, Header, Template, Function]
    } else {
        &[Crate, Item, Macro]
    }
}

/// What else the page can offer.
#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Features {
    /// Rules, and the export of folded stacks.
    pub stacks: bool,
    /// A selected row opens into its keys.
    pub row_keys: bool,
    /// The overview says how to record the keys that are missing.
    pub key_recipe: bool,
    /// A selected row opens into its callers and callees.
    pub row_callers: bool,
    /// The source has the cost of each line.
    pub line_costs: bool,
    pub trace_export: bool,
    pub raw_export: bool,
    /// The options for matching an XRay log's exits with its calls.
    pub exit_matching: bool,
}

/// What the views depend on.
pub struct Offer<'a> {
    /// Those of the change come first.
    pub profiles: &'a [OpenProfile<'a>],
    pub sides: &'a Sides,
    /// The change would have two or more runs of each part, if the user said that its files are runs.
    pub may_be_runs: bool,
}

impl Offer<'_> {
    /// The first profile that lacks something, for a message.
    fn first_without(&self, has: impl Fn(&Outline) -> bool) -> String {
        let profile = self.profiles.iter().find(|it| !has(it.outline)).unwrap_or(&self.profiles[0]);
        format!("{} ({})", profile.name, profile.format())
    }

    /// Whether each side has a part with keys that compiled something.
    pub fn has_keys(&self) -> bool {
        let keyed: foldhash::HashSet<EntryId> =
            self.profiles.iter().filter(|it| it.outline.has_keys).map(|it| it.id).collect();
        self.sides.iter().all(|side| {
            side.parts.iter().any(|part| !part.lacks_keys && keyed.contains(&part.runs[0].id))
        })
    }

    pub fn check_tab(&self, tab: Tab) -> Result<()> {
        let traits = self.sides.traits;
        let change = &self.profiles[..self.sides.change.members().count()];
        match tab {
            Tab::Overview if !(traits.compiler().has_phases && traits.has_calls) => {
                fail!(Unavailable, "Only the profiles of a Rust or C++ build have an overview.")
            }
            Tab::Latency if !traits.has_calls => fail!(
                Unavailable,
                "{} has no calls with durations, so it has no latencies.",
                self.first_without(|it| it.traits.has_calls)
            ),
            Tab::Runs if !self.may_be_runs || self.sides.base.is_some() => fail!(
                Unavailable,
                "This needs two or more runs of the same thing. In a build, every crate has to be there at least twice."
            ),
            Tab::Chart if !traits.has_stacks => fail!(
                Unavailable,
                "{} has no stacks. Open the recording that it was made from.",
                self.first_without(|it| it.traits.has_stacks)
            ),
            // It shows the change alone.
            Tab::Timeline if !change.iter().all(|it| it.outline.traits.has_times) => {
                fail!(Unavailable, "This profile has no times, so it has no timeline.")
            }
            _ => Ok(()),
        }
    }

    pub fn check_range(&self) -> Result<()> {
        if !self.sides.traits.has_times {
            let name = self.first_without(|it| it.traits.has_times);
            fail!(Unavailable, "{name} has no times, so no range can be selected.");
        }
        Ok(())
    }

    pub fn default_tab(&self, grouping: Grouping) -> Tab {
        let traits = self.sides.traits;
        // Calls of a program's own functions are recorded for their durations.
        let is_for_latency = traits.has_calls && traits.needs_symbols && self.sides.base.is_none();
        match self.check_tab(Tab::Overview) {
            Ok(()) if grouping == Grouping::Name => Tab::Overview,
            Err(_) if is_for_latency => Tab::Latency,
            _ => Tab::Summary,
        }
    }

    pub fn check_grouping(&self, grouping: Grouping) -> Result<()> {
        let can_group = |traits: Traits| {
            let compiler = traits.compiler();
            match grouping {
                Grouping::Name | Grouping::Crate => true,
                Grouping::Dependency => self.sides.iter().all(Side::has_graph),
                Grouping::Module if compiler.frames_are_functions => traits.has_stacks,
                Grouping::Line => traits.has_current_lines,
                Grouping::Key => traits.has_calls || self.has_keys(),
                _ if !traits.has_calls => false,
                Grouping::Item | Grouping::Module | Grouping::Macro => compiler.keys_name_items,
                Grouping::Function | Grouping::Generic => compiler.keys_name_functions,
                Grouping::Header | Grouping::Template | Grouping::Instance => {
                    compiler.keys_name_headers
                }
                Grouping::Phase => compiler.has_phases,
            }
        };
        let (traits, by) = (self.sides.traits, grouping.word());
        if !can_group(traits) || !self.profiles.iter().all(|it| can_group(it.outline.traits)) {
            fail!(
                Unavailable,
                "{} cannot be grouped by {by}.",
                self.first_without(|it| can_group(it.traits))
            );
        }
        if grouping.needs_keys(traits.compiler()) && !self.has_keys() {
            let (name, advice) =
                (self.first_without(|it| it.has_keys), traits.compiler().key_advice);
            fail!(
                Unavailable,
                "{}",
                format!("{name} has no keys, which grouping by {by} needs. {advice}").trim_end()
            );
        }
        Ok(())
    }

    pub fn features(&self, tab: Tab, grouping: Grouping) -> Features {
        let (traits, has_keys) = (self.sides.traits, self.check_grouping(Grouping::Key).is_ok());
        let is_frame = grouping.is_of_frames(traits.compiler());
        let is_of_keys = grouping == Grouping::Name
            || !is_frame && grouping != Grouping::Key && !grouping.is_of_parts();
        Features {
            stacks: traits.has_stacks,
            row_keys: has_keys && is_of_keys && tab != Tab::Latency,
            key_recipe: traits.compiler().keys_name_items && !has_keys,
            row_callers: traits.has_stacks && (is_frame || grouping.is_nested()),
            line_costs: is_frame && traits.has_current_lines,
            trace_export: traits.has_calls && traits.is_timed,
            raw_export: traits.has_addresses,
            exit_matching: traits.needs_symbols && tab == Tab::Latency,
        }
    }
}
