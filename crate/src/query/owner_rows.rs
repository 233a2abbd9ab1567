//! The row that each owner's time goes to.

use super::filtered_profile::FilteredProfile;
use super::owners::{Named, OwnerId, Owners, is_by_function};
use super::shares::Shares;
use crate::compilers::{KeyedItem, Naming, Phase, Workspace};
use crate::error::Result;
use crate::inputs::Grouping;
use crate::profile::{Id, ItemName, NameId};
use crate::sort::SharedSort;
use foldhash::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

pub const OTHER_CRATES: &str = "(other crates’ code)";

/// The row for time that is no owner's.
pub fn leftover(grouping: Grouping, cause: Phase) -> &'static str {
    match (cause, grouping) {
        (Phase::Waiting, _) => "(waiting)",
        (Phase::Profiler, _) => "(profiler overhead)",
        (_, Grouping::Macro) => "(outside macros)",
        (_, Grouping::Header) => "(outside headers)",
        (_, Grouping::Template | Grouping::Instance) => "(outside templates)",
        (_, Grouping::Function | Grouping::Generic) => "(no function)",
        _ => "(no item)",
    }
}

/// An item and its context, as in [`Named`].
type Keyed = (NameId, NameId);

/// What needs all of a profile's keys is worked out once, when it is first asked for.
pub struct OwnerRows {
    pub owners: Owners,
    /// For items, and for functions.
    shares: [Option<Shares>; 2],
    items: Option<HashMap<Keyed, ItemName>>,
}

fn has_places(filtered: &FilteredProfile) -> bool {
    filtered.profile.item_names.values().any(|it| !it.place.is_empty())
}

impl OwnerRows {
    pub fn new(workspace: Rc<Workspace>) -> Self {
        Self { owners: Owners::new(workspace), shares: [None, None], items: None }
    }

    fn read(&mut self, filtered: &FilteredProfile, grouping: Grouping) -> Result<()> {
        let shares = &mut self.shares[usize::from(is_by_function(grouping))];
        if shares.is_none() {
            // These have the keys of all others of their kind.
            let grouping =
                if is_by_function(grouping) { Grouping::Function } else { Grouping::Item };
            *shares = Some(Shares::new(filtered, grouping, &mut self.owners)?);
        }
        Ok(())
    }

    /// All the profile's items, in an order that is the same in a saved report.
    fn keyed(&mut self, filtered: &FilteredProfile) -> Result<Vec<Keyed>> {
        self.read(filtered, Grouping::Item)?;
        let named = self.owners.all.iter().filter(|it| !it.is_shared);
        let all = named.map(|it| (it.item, it.context)).chain(self.owners.causes.values().copied());
        let mut all =
            Vec::from_iter(foldhash::HashSet::from_iter(all.filter(|it| !it.0.is_none())));
        all.order_with(|a, b| self.spelled(*a).cmp(&self.spelled(*b)));
        Ok(all)
    }

    fn spelled(&self, (name, context): Keyed) -> KeyedItem<'_> {
        KeyedItem { name: &self.owners.names[name], context: &self.owners.names[context] }
    }

    /// Without `uses_all`, these are the names that the keys of a saved report give by themselves.
    fn names(
        &mut self,
        filtered: &FilteredProfile,
        keyed: &[Keyed],
        uses_all: bool,
    ) -> Result<Vec<ItemName>> {
        let (profile, compiler) = (&*filtered.profile, filtered.compiler());
        let (own_crates, local_crate) =
            (self.owners.own_crates(filtered)?, self.owners.local_crate(filtered)?.to_owned());
        // A report that has places was saved with the source of its time.
        let root = compiler
            .compilation(profile)
            .and_then(|it| it.root)
            .filter(|_| uses_all && !has_places(filtered));
        let naming = Naming {
            recording: Some(profile).filter(|it| uses_all && it.origin.saved.is_none()),
            local_crate: &local_crate,
            own_crates: &own_crates,
            sources: root.as_ref().map(|root| (&*self.owners.workspace, root)),
        };
        let items = Vec::from_iter(keyed.iter().map(|&it| self.spelled(it)));
        let mut names = compiler.name_items(&items, naming)?;
        for (item, name) in
            items.iter().zip(&mut names).filter(|_| uses_all && !profile.item_names.is_empty())
        {
            if let Some(saved) = profile
                .item_names
                .get(&item.spelling())
                .filter(|it| !it.place.is_empty() || name.place.is_empty())
            {
                name.clone_from(saved);
            }
        }
        Ok(names)
    }

    /// Has to come before [`Self::row`]. Functions need the names of items only for places and owners.
    pub fn prepare(
        &mut self,
        filtered: &FilteredProfile,
        grouping: Grouping,
        own_only: bool,
    ) -> Result<()> {
        let may_have_places = !self.owners.workspace.files.is_empty() || has_places(filtered);
        if self.items.is_none() && (!is_by_function(grouping) || own_only || may_have_places) {
            let keyed = self.keyed(filtered)?;
            let names = self.names(filtered, &keyed, true)?;
            self.items = Some(keyed.into_iter().zip(names).collect());
        }
        self.read(filtered, grouping)
    }

    /// What a saved report has to keep, since its keys will not tell it.
    pub fn names_to_save(
        &mut self,
        filtered: &FilteredProfile,
    ) -> Result<BTreeMap<String, ItemName>> {
        self.prepare(filtered, Grouping::Item, false)?;
        let keyed = self.keyed(filtered)?;
        let plain = self.names(filtered, &keyed, false)?;
        let unlike = keyed.iter().zip(plain).filter_map(|(&keyed, plain)| {
            let name = self.items.as_ref()?.get(&keyed).filter(|it| **it != plain)?;
            Some((self.spelled(keyed).spelling(), name.clone()))
        });
        Ok(unlike.collect())
    }

    pub fn shares(&self, grouping: Grouping) -> Option<&Shares> {
        self.shares[usize::from(is_by_function(grouping))].as_ref()
    }

    pub fn named(&self, owner: OwnerId) -> &Named {
        &self.owners.all[owner as usize]
    }

    pub fn item(&self, owner: OwnerId) -> Option<&ItemName> {
        let named = Some(self.named(owner)).filter(|it| !it.is_shared)?;
        self.items.as_ref()?.get(&(named.item, named.context))
    }

    /// The user's item for which another crate's function was instantiated.
    pub fn made_for(&self, owner: OwnerId) -> Option<&ItemName> {
        self.item(owner).filter(|it| !it.is_own)?;
        self.items.as_ref()?.get(self.owners.causes.get(&self.named(owner).made_for)?)
    }

    /// Nothing if its time is left over.
    pub fn row(&self, owner: OwnerId, grouping: Grouping, own_only: bool) -> Option<&str> {
        let (named, item) = (self.named(owner), self.item(owner));
        let name = match grouping {
            Grouping::Header => &self.owners.names[named.item],
            Grouping::Function | Grouping::Instance => &self.owners.names[named.function],
            Grouping::Generic | Grouping::Template => &self.owners.names[named.generic],
            Grouping::Module => &item?.module,
            Grouping::Macro => &item?.macro_name,
            _ => &item?.name,
        };
        let is_pooled = own_only && item.is_some_and(|it| !it.is_own);
        (!name.is_empty()).then_some(if is_pooled { OTHER_CRATES } else { name })
    }
}
