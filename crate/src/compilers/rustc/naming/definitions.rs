//! The tree of the definitions that a profile mentions, with what its keys say of each impl.

use crate::compilers::rustc::method::last_segment;
use crate::compilers::rustc::{items, keys};
use crate::error::Result;
use crate::profile::{FrameKind, Id, KeyId, KeyText, NodeId, Profile, Span, function_name};
use foldhash::HashMap;

/// These run once for each of the crate's definitions, in the order of the source after expansion.
const LISTING_LABELS: [&str; 3] = ["opt_hir_owner_nodes", "hir_owner", "check_well_formed"];
/// The key that tells an impl's type is among the first, unless it was cached.
const GOALS_READ: usize = 4;
pub const ROOT: usize = 0;

#[derive(Default)]
pub struct Definition {
    pub parent: usize,
    /// Such as `a`, `_[7]` or `{impl#3}`.
    pub segment: String,
    pub children: Vec<usize>,
    /// The compiler has listed it, and so all its siblings and members, in order.
    pub is_listed: bool,
    /// For an impl, if they are known. An inherent one has an empty trait.
    pub subject: Option<String>,
    pub of_trait: Option<String>,
}

impl Definition {
    pub fn is_impl(&self) -> bool {
        self.segment.starts_with("{impl")
    }

    pub fn name(&self) -> &str {
        self.segment.split('[').next().unwrap_or_default()
    }

    /// Among its siblings of the same name, or among the impls. An impl that only a symbol tells of may lack it.
    pub fn number(&self) -> Option<usize> {
        match self.segment.split_once(['#', '[']) {
            Some((_, number)) => number.trim_end_matches(['}', ']']).parse().ok(),
            None => (!self.is_impl()).then_some(0),
        }
    }

    /// The last segment of its type, without references.
    pub fn subject_name(&self) -> Option<&str> {
        let subject = self.subject.as_deref().filter(|it| *it != "_")?;
        Some(last_segment(subject.trim_start_matches('&').trim_start_matches("mut ")))
    }
}

pub struct Definitions {
    /// The children of the first are crates.
    pub all: Vec<Definition>,
    by_parent: HashMap<(usize, String), usize>,
}

impl Default for Definitions {
    fn default() -> Self {
        Self { all: vec![Definition::default()], by_parent: HashMap::default() }
    }
}

impl std::ops::Index<usize> for Definitions {
    type Output = Definition;

    fn index(&self, id: usize) -> &Definition {
        &self.all[id]
    }
}

/// The keys of the spans inside `outer`, which are the last of `inner`.
fn take_inside(inner: &mut Vec<Span>, outer: &Span) -> Vec<KeyId> {
    let first = inner.iter().rposition(|it| it.start < outer.start).map_or(0, |at| at + 1);
    inner.drain(first..).map(|it| it.key).collect()
}

impl Definitions {
    pub fn child(&self, parent: usize, segment: &str) -> Option<usize> {
        self.by_parent.get(&(parent, segment.to_owned())).copied()
    }

    pub fn add_child(&mut self, parent: usize, segment: &str) -> usize {
        *self.by_parent.entry((parent, segment.to_owned())).or_insert_with(|| {
            let id = self.all.len();
            self.all[parent].children.push(id);
            self.all.push(Definition {
                parent,
                segment: segment.to_owned(),
                ..Definition::default()
            });
            id
        })
    }

    pub fn add(&mut self, path: &str) -> usize {
        path.split("::").fold(ROOT, |parent, segment| self.add_child(parent, segment))
    }

    pub fn listed(&self, path: &str) -> Option<usize> {
        let id = path.split("::").try_fold(ROOT, |parent, segment| self.child(parent, segment))?;
        self[id].is_listed.then_some(id)
    }

    /// The definition, and then those around it.
    pub fn ancestry(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(id), |&it| Some(self[it].parent)).take_while(|&it| it != ROOT)
    }

    /// The impl that it is, or is a member of.
    fn impl_around(&self, id: usize) -> Option<usize> {
        self.ancestry(id).take(2).find(|&it| self[it].is_impl())
    }

    /// What a key that came up in checking an impl, or one of its members, says that its type is.
    fn subject_in(&self, checked: usize, key: &str) -> Option<(usize, String)> {
        let id = self.impl_around(checked)?;
        let goal = keys::goal(key).map(|(subject, bound)| (subject, function_name::generic(bound)));
        let subject = match (self[id].of_trait.as_deref()?, goal) {
            // All that an inherent impl may assume is that its type is sound.
            ("", None) if id == checked => keys::assumed_type(key)?,
            ("", Some((receiver, bound))) if id != checked && bound.ends_with("Receiver") => {
                receiver.rsplit(['&', ' ']).next().filter(|_| !receiver.contains('<'))?
            }
            (of_trait, Some((subject, bound)))
                if id == checked && last_segment(&bound) == last_segment(of_trait) =>
            {
                subject
            }
            _ => return None,
        };
        Some((id, function_name::generic(subject)))
    }

    /// `checks` are definitions, each with the keys that came up in checking it. Only the crate's own types are taken.
    fn read_subjects(
        &mut self,
        checks: Vec<(usize, Vec<KeyId>)>,
        texts: &dyn KeyText,
        local_crate: &str,
    ) -> Result<()> {
        for (checked, keys) in checks {
            for key in keys.into_iter().take(GOALS_READ) {
                if self.impl_around(checked).is_none_or(|it| self[it].subject.is_some()) {
                    break;
                }
                let Some((id, subject)) = self.subject_in(checked, &texts.text(key)?) else {
                    continue;
                };
                let path = format!("{local_crate}::{subject}");
                self.all[id].subject = self.listed(&path).map(|_| path);
            }
        }
        Ok(())
    }

    pub fn read(profile: &Profile, local_crate: &str) -> Result<Self> {
        let mut definitions = Self::default();
        let Some((trace, texts)) = profile.trace().zip(profile.keys()) else {
            return Ok(definitions);
        };
        let stacks = &profile.stacks;
        let label = |(node, parent, _)| {
            let caller = if parent == NodeId::ROOT { "" } else { stacks.name(parent) };
            match (stacks.name(node), caller) {
                _ if stacks.frame(node).kind != FrameKind::Query => "",
                ("orphan_check_impl", "coherent_trait") => "impl",
                ("evaluate_obligation" | "implied_outlives_bounds", "check_well_formed") => "goal",
                (label, _) if label == "coherent_trait" || LISTING_LABELS.contains(&label) => label,
                _ => "",
            }
        };
        let labels: Vec<&str> = stacks.tree.iter().map(label).collect();
        let path_of = |key| texts.text(key).map(|text| keys::stable(items::first_argument(&text)));
        let (mut impls, mut goals, mut goals_by_impl) = (Vec::new(), Vec::new(), Vec::new());
        for span in trace.threads.iter().flat_map(|thread| thread.spans.iter()) {
            match labels[span.node.index() - 1] {
                "" => {}
                _ if span.key.is_none() => {}
                "impl" => impls.push(span),
                "goal" => goals.push(span),
                "coherent_trait" => {
                    for key in take_inside(&mut impls, &span) {
                        let id = definitions.add(&path_of(key)?);
                        definitions.all[id].of_trait = Some(path_of(span.key)?);
                    }
                }
                label => {
                    let id = definitions.add(&path_of(span.key)?);
                    definitions.all[id].is_listed = true;
                    if label == "check_well_formed" {
                        goals_by_impl.push((id, take_inside(&mut goals, &span)));
                    }
                }
            }
        }
        // A warm build does not check every trait again.
        if !stacks.frames.all().iter().any(|frame| frame.kind == FrameKind::IncrementalLoad) {
            let impls = definitions.all.iter_mut().filter(|it| it.is_impl());
            impls.for_each(|it| _ = it.of_trait.get_or_insert_default());
        }
        definitions.read_subjects(goals_by_impl, texts, local_crate)?;
        Ok(definitions)
    }
}
