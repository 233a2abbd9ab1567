//! What goes into a saved report: every profile that counts, whichever part is on screen.

use super::companions::CompanionIds;
use super::files::{OpenEntry, OpenProfile, of_one_report};
use super::groups::Group;
use super::open_files::Inputs;
use super::paths::common_folder;
use super::query::{Filter, Latency, Query};
use super::roles::EntryId;
use super::selection::Selection;
use super::sides::Sides;
use super::sources::Sources;
use crate::profile::SavedView;
use crate::profile::path::file_name;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub struct SavedMember {
    pub id: EntryId,
    pub companions: CompanionIds,
    /// A position among the sides.
    pub side: usize,
    pub name: String,
    /// What is on screen, as this profile is asked for it.
    pub view: Query,
}

#[derive(Serialize, Deserialize)]
pub struct SavePlan {
    pub sides: Sides,
    /// The base's comes first, if there is one.
    pub side_titles: Vec<String>,
    pub members: Vec<SavedMember>,
    pub view: SavedView,
    /// The path and the text of each source file, if they were asked for.
    pub sources: Vec<(String, Arc<str>)>,
    pub has_sources_at_hand: bool,
}

impl SavePlan {
    /// A name for its file, without an extension.
    pub fn file_stem(&self) -> String {
        let stem = |title: &String| {
            let words = title.split('.').find(|it| !it.is_empty()).unwrap_or_default();
            let words = words.split(|it: char| !it.is_alphanumeric() && it != '_');
            words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-")
        };
        let mut stems: Vec<String> = self.side_titles.iter().map(stem).collect();
        stems.dedup();
        stems.retain(|it| !it.is_empty());
        if stems.is_empty() { "report".to_owned() } else { stems.join("-vs-") }
    }
}

/// The folders above a recording are no part of it, and may say much about a machine.
fn side_title(profiles: &[OpenProfile]) -> String {
    match of_one_report(profiles) {
        Some(saved) => saved.side_title.clone(),
        None => file_name(&Group::of(profiles).title).to_owned(),
    }
}

impl Inputs {
    /// `view` is the selection in the form that the page reads.
    pub fn save_plan(
        &self,
        selection: &Selection,
        mut view: SavedView,
        with_source: bool,
    ) -> Option<SavePlan> {
        let shown = self.plan(selection)?;
        if view.get("tab").is_empty() {
            view.set("tab", serde_json::to_string(&shown.tab).ok()?.trim_matches('"'));
        }
        let sides =
            self.plan(&Selection { part: None, own_only: false, ..selection.clone() })?.sides;
        let (mut side_titles, mut members) = (Vec::new(), Vec::new());
        for (position, side) in sides.iter().enumerate() {
            let profiles = self.profiles(side.members().map(|member| &member.id));
            let folder = common_folder(profiles.iter().map(|it| it.name)).len();
            side_titles.push(side_title(&profiles));
            let recursive_only = shown.query.latency.is_some_and(|it| it.recursive_only);
            let latency = Some(Latency { recursive_only, pooled: profiles.len() > 1 });
            for member in side.members() {
                let Filter { rules, split, event, .. } = shown.query.filter.clone();
                let filter =
                    match shown.sides.iter().find(|it| it.members().any(|it| it.id == member.id)) {
                        Some(side) => side.filter(&shown.query.filter),
                        None => Filter { rules, split, event, ..Filter::default() },
                    };
                members.push(SavedMember {
                    id: member.id,
                    companions: member.companions.clone(),
                    side: position,
                    name: member.name[folder..].to_owned(),
                    view: Query { filter, latency, ..shown.query.clone() },
                });
            }
        }
        let at_hand = Sources::new(self).all;
        let folder = common_folder(at_hand.iter().map(|it| it.source_path())).len();
        let text = |it: &OpenEntry| {
            Some((it.source_path()[folder..].to_owned(), it.source()?.text.clone()))
        };
        let sources = at_hand.iter().filter(|_| with_source).filter_map(text).collect();
        Some(SavePlan {
            sides,
            side_titles,
            members,
            view,
            sources,
            has_sources_at_hand: !at_hand.is_empty(),
        })
    }
}
