//! Gives one key to all the spans whose keys no table will tell apart.

use crate::compilers::KeyRole;
use crate::error::Result;
use crate::profile::{Id, KeptKeys, KeyId, NameId, POOLED_KEYS};
use crate::query::by_key::KeyIndex;
use crate::query::filtered_profile::FilteredProfile;
use crate::query::owners::{NOBODY, OwnerId, Owners};
use foldhash::HashMap;
use std::rc::Rc;

/// The new key of pooled ones that name nothing, or only what their caller's does.
const NAMELESS: KeyId = KeyId(0);

/// The text of a listed key, how a key is read, and what it then names.
type Meaning = (NameId, KeyRole, OwnerId);

pub struct KeyMerger {
    /// By text of the index.
    is_listed: Vec<bool>,
    /// By new key: a recorded one that stands for it, and whether it is pooled.
    kept: Vec<(KeyId, bool)>,
    by_meaning: HashMap<Meaning, KeyId>,
    /// Passes run on one function many times in a row.
    recent: (Meaning, KeyId),
}

impl KeyMerger {
    pub fn new(index: &KeyIndex, listed: &[u64]) -> Self {
        let is_listed =
            |text: &str| text.is_empty() || listed.binary_search(&KeptKeys::digest(text)).is_ok();
        Self {
            is_listed: index.texts.iter().map(is_listed).collect(),
            kept: vec![(KeyId::NONE, true)],
            by_meaning: HashMap::default(),
            recent: ((NameId::NONE, KeyRole::None, NOBODY), NAMELESS),
        }
    }

    #[inline]
    pub fn is_listed(&self, text: NameId) -> bool {
        self.is_listed[text.index()]
    }

    pub fn count(&self) -> usize {
        self.kept.len()
    }

    /// The new key of a span, and the source item or function that its time goes to. `item` is that of its caller.
    #[inline]
    pub fn merge(
        &mut self,
        (filtered, owners): (&FilteredProfile, &mut Owners),
        (key, text, role): (KeyId, NameId, KeyRole),
        item: OwnerId,
    ) -> Result<(KeyId, OwnerId)> {
        let is_listed = self.is_listed(text);
        if role == KeyRole::None && !is_listed {
            return Ok((NAMELESS, item));
        }
        let named = match role {
            KeyRole::None | KeyRole::Expansion => NOBODY,
            _ => owners.of_key(filtered, role, role.names_function(), key)?,
        };
        let meaning = match named {
            _ if is_listed => (text, role, named),
            _ if named == NOBODY || named == item && !role.is_counted() => {
                return Ok((NAMELESS, item));
            }
            _ => (NameId::NONE, role, named),
        };
        if meaning != self.recent.0 {
            let merged = *self.by_meaning.entry(meaning).or_insert_with(|| {
                self.kept.push((key, !is_listed));
                KeyId::at(self.kept.len() - 1)
            });
            self.recent = (meaning, merged);
        }
        Ok((self.recent.1, if named == NOBODY { item } else { named }))
    }

    /// The text of each new key, and whether it is pooled.
    pub fn finish(self, filtered: &FilteredProfile) -> Result<(Vec<Rc<str>>, Vec<bool>)> {
        let mut texts: Vec<Rc<str>> = vec![POOLED_KEYS.into(); self.kept.len()];
        // In the order of the file, which is then read once.
        let mut order: Vec<u64> =
            (1..).zip(&self.kept[1..]).map(|(at, it)| u64::from(it.0.0) << 32 | at).collect();
        order.sort_unstable();
        for position in order.into_iter().map(|both| both as u32 as usize) {
            texts[position] = filtered.key_text(self.kept[position].0)?.into();
        }
        Ok((texts, self.kept.into_iter().map(|it| it.1).collect()))
    }
}
