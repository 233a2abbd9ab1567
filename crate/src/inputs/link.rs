//! What a link says of the files: which to fetch, and which profiles are on which side.

use super::copies::fingerprints;
use super::files::{Described, OpenProfile, OpenedFile, of_one_report};
use super::open_files::Inputs;
use super::roles::{EntryId, Role, Roles};
use crate::profile::some_names;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkedFiles {
    /// The URLs to fetch for each side.
    pub base: Vec<String>,
    pub change: Vec<String>,
    /// Where URLs do not say it all: what is on each side, as `title@checksum`.
    pub base_file: Vec<String>,
    pub change_file: Vec<String>,
}

/// What keeps a link from being shown as it was made.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Missing {
    pub count: usize,
    pub message: String,
    /// The files were fetched and are unreadable, so dropping others would not help.
    pub is_broken: bool,
}

/// A group or a profile, as a link can name it. Titles repeat, as when `perf.txt` is recorded again.
struct Named<'a> {
    title: &'a str,
    checksum: String,
    members: Vec<EntryId>,
}

impl<'a> Named<'a> {
    fn new(title: &'a str, profiles: &[OpenProfile]) -> Self {
        let sum = fingerprints(profiles).into_iter().fold(0, u64::wrapping_add);
        let members = profiles.iter().map(|it| it.id).collect();
        Self { title, checksum: format!("{:06x}", sum >> 40), members }
    }
}

fn title_and_checksum(name: &str) -> (&str, &str) {
    let is_checksum = |text: &str| text.len() == 6 && text.bytes().all(|it| it.is_ascii_hexdigit());
    name.rsplit_once('@').filter(|it| is_checksum(it.1)).unwrap_or((name, ""))
}

impl LinkedFiles {
    fn names(&self) -> impl Iterator<Item = (Role, &str, &str)> {
        let base = self.base_file.iter().map(|name| (Role::Base, name));
        base.chain(self.change_file.iter().map(|name| (Role::Change, name))).map(|(role, name)| {
            let (title, checksum) = title_and_checksum(name);
            (role, title, checksum)
        })
    }
}

impl Inputs {
    fn fetched(&self) -> impl Iterator<Item = &OpenedFile> {
        self.files.values().filter(|file| file.url.is_some())
    }

    /// Whether no part of a fetched archive, or column of a file, has been closed.
    fn are_fetched_whole(&self) -> bool {
        self.closed.iter().all(|id| self.files[&id.file].url.is_none())
    }

    fn urls(&self, side: Role) -> Vec<String> {
        self.fetched().filter(|it| it.side == Some(side)).filter_map(|it| it.url.clone()).collect()
    }

    /// The roles that the URLs give by themselves.
    fn fetched_roles(&self) -> Roles {
        let mut profiles = self.profiles(self.groups.iter().flat_map(|group| &group.members));
        profiles.retain(|profile| profile.entry.file.url.is_some());
        // A file with two columns names both sides itself.
        let is_pair = profiles.len() == 2 && profiles[0].id.file == profiles[1].id.file;
        let is_saved_diff = of_one_report(&profiles).is_some_and(|first| first.is_base);
        let role = |it: &OpenProfile| match it.saved().is_some_and(|saved| saved.is_base) {
            true => is_saved_diff.then_some(Role::Base),
            false if is_saved_diff => Some(Role::Change),
            false => it.outline.column.filter(|_| is_pair).or(it.entry.file.side),
        };
        profiles.iter().filter_map(|it| Some((it.id, role(it)?))).collect()
    }

    /// Each group, followed by its profiles if it has several.
    fn named(&self) -> Vec<Named<'_>> {
        let mut named = Vec::new();
        for group in &self.groups {
            let profiles = self.profiles(&group.members);
            named.push(Named::new(&group.title, &profiles));
            named.extend(
                profiles
                    .iter()
                    .filter(|_| profiles.len() > 1)
                    .map(|it| Named::new(it.name, &[*it])),
            );
        }
        named
    }

    /// The link to what is shown.
    pub fn link(&self) -> LinkedFiles {
        let (mut unnamed, fetched) = (self.roles.shown().clone(), self.fetched_roles());
        let mut link = LinkedFiles::default();
        if unnamed.keys().any(|id| fetched.contains_key(id)) {
            (link.base, link.change) = (self.urls(Role::Base), self.urls(Role::Change));
        }
        if unnamed == fetched && self.are_fetched_whole() {
            return link;
        }
        for Named { title, checksum, members } in self.named() {
            let role = members.first().and_then(|id| unnamed.get(id)).copied();
            if role.is_some() && members.iter().all(|id| unnamed.get(id) == role.as_ref()) {
                for id in &members {
                    unnamed.remove(id);
                }
                let side = if role == Some(Role::Base) {
                    &mut link.base_file
                } else {
                    &mut link.change_file
                };
                side.push(format!("{title}@{checksum}"));
            }
        }
        link
    }

    /// The roles that a link's names give, and the names that nothing open answers to. A file that
    /// was renamed is known by its checksum, and one that was recorded again by its title.
    fn roles_named_by<'a>(&self, link: &'a LinkedFiles) -> (Roles, Vec<(Role, &'a str, &'a str)>) {
        let (named, mut roles) = (self.named(), Roles::new());
        let mut missing: Vec<_> = link.names().collect();
        let is_unique = |title: &str| link.names().filter(|it| it.1 == title).count() == 1;
        for (by_title, by_checksum) in [(true, true), (false, true), (true, false)] {
            missing.retain(|&(role, title, checksum)| {
                let fits = |it: &&Named| {
                    (!by_title || it.title == title)
                        && (it.checksum == checksum || !by_checksum && is_unique(title))
                        && !it.members.iter().any(|id| roles.contains_key(id))
                };
                let found = named.iter().find(fits);
                roles.extend(found.iter().flat_map(|it| &it.members).map(|&id| (id, role)));
                found.is_none()
            });
        }
        (roles, missing)
    }

    /// Whether the files that a link fetches are open already, perhaps on each other's sides.
    pub fn has_fetched(&self, LinkedFiles { base, change, .. }: &LinkedFiles) -> bool {
        let open = [Role::Base, Role::Change].map(|side| self.urls(side));
        self.are_fetched_whole() && [[base, change], [change, base]].contains(&open.each_ref())
    }

    /// Shows the sides that a link names, as far as their files are open.
    pub fn follow(&mut self, link: &LinkedFiles) {
        let has_urls = !(link.base.is_empty() && link.change.is_empty());
        if has_urls && self.urls(Role::Base) != link.base {
            self.swap_fetched();
        }
        let roles = match link.names().next() {
            None if has_urls => self.fetched_roles(),
            _ => self.roles_named_by(link).0,
        };
        if !roles.is_empty() && roles != *self.roles.shown() {
            self.roles.show(roles);
        }
    }

    pub(super) fn swap_fetched(&mut self) {
        for file in self.files.values_mut().filter(|file| file.url.is_some()) {
            file.side = file.side.map(Role::other);
        }
    }

    pub fn missing(&self, link: &LinkedFiles) -> Option<Missing> {
        let is_unusable = |file: &&OpenedFile| {
            file.url
                .as_ref()
                .is_some_and(|url| link.base.contains(url) || link.change.contains(url))
                && file.entries.iter().all(|it| matches!(it.content, Described::Failed(_)))
        };
        let broken: Vec<&str> = self.fetched().filter(is_unusable).map(|it| &*it.path).collect();
        if !broken.is_empty() {
            let message = format!(
                "This link cannot be shown, because {} cannot be read.",
                some_names(broken.iter().copied())
            );
            return Some(Missing { count: broken.len(), message, is_broken: true });
        }
        let missing = self.roles_named_by(link).1;
        let side = |role: Role| {
            let titles: Vec<&str> =
                missing.iter().filter(|it| it.0 == role).map(|it| it.1).collect();
            let names = some_names(titles.iter().copied());
            (!titles.is_empty()).then(|| match link.base_file.is_empty() {
                true => names,
                false => format!("{names} as the {}", role.word()),
            })
        };
        let sides: Vec<String> = [Role::Base, Role::Change].into_iter().filter_map(side).collect();
        let them = if missing.len() == 1 { "it" } else { "them" };
        let message = format!("This link needs {}. Drop {them} here.", sides.join(", and "));
        (!missing.is_empty()).then_some(Missing { count: missing.len(), message, is_broken: false })
    }
}
