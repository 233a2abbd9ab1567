//! Which profiles are on which side, now and before.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Base,
    Change,
}

impl Role {
    pub fn other(self) -> Self {
        if self == Self::Base { Self::Change } else { Self::Base }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Change => "change",
        }
    }
}

/// One thing in an opened file. An archive holds many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct EntryId {
    pub file: u32,
    pub index: u32,
}

pub type Roles = std::collections::BTreeMap<EntryId, Role>;

/// The roles that are shown come last. Earlier ones come back when what displaced them is closed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RoleHistory(Vec<Roles>);

/// Nobody closes their way further back than this.
const MOST_KEPT: usize = 32;

impl RoleHistory {
    pub fn shown(&self) -> &Roles {
        static NONE: Roles = Roles::new();
        self.0.last().unwrap_or(&NONE)
    }

    pub fn show(&mut self, roles: Roles) {
        self.0.drain(..self.0.len().saturating_sub(MOST_KEPT));
        self.0.push(roles);
    }

    /// Keeps roles for later, behind those that are shown.
    pub fn keep_behind(&mut self, roles: Roles) {
        self.0.insert(self.0.len().saturating_sub(1), roles);
    }

    /// Forgets closed profiles. If that empties a side, what was shown before it came back.
    pub fn close(&mut self, is_closed: impl Fn(&EntryId) -> bool) {
        let sides = |roles: &Roles| {
            [Role::Base, Role::Change].map(|role| roles.values().any(|it| *it == role))
        };
        let before = sides(self.shown());
        for roles in &mut self.0 {
            roles.retain(|id, _| !is_closed(id));
        }
        let left = self.shown().clone();
        self.0.retain(|roles| !roles.is_empty());
        if left.is_empty() || sides(&left) == before {
            return;
        }
        self.0.pop();
        let is_fuller = |roles: &Roles| {
            sides(roles) == [true; 2] && left.keys().all(|id| roles.contains_key(id))
        };
        let earlier = self.0.iter().rfind(|roles| is_fuller(roles)).cloned();
        self.0.push(
            earlier.unwrap_or_else(|| left.into_keys().map(|id| (id, Role::Change)).collect()),
        );
    }
}
