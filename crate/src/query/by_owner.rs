//! Rows by source item, module, macro, function or generic.

use super::aggregate::{Aggregate, Figure};
use super::filtered_profile::FilteredProfile;
use super::owners::{Owners, Roles, Tracker};
use super::walk::walk;
use crate::compilers::Phase;
use crate::error::Result;
use crate::inputs::{Grouping, Query};
use crate::profile::{function_name, *};
use foldhash::{HashMap, HashSet};

#[derive(Clone, Default)]
struct OwnerSum {
    /// By [`Phase`].
    weights: [i64; Phase::ALL.len()],
    /// For a macro: its uses, and the costliest of them.
    uses: i64,
    costliest: Option<(i64, NameId)>,
}

/// The cause of a node's self time.
pub fn cause_of(filtered: &FilteredProfile, node: NodeId) -> Phase {
    filtered
        .phases()
        .map_or(Phase::Other, |phases| phases.causes[filtered.recorded_node(node).index()])
}

/// The row for time that is no owner's.
pub fn leftover(grouping: Grouping, cause: Phase) -> &'static str {
    match (cause, grouping) {
        (Phase::Waiting, _) => "(waiting)",
        (Phase::Profiler, _) => "(profiler overhead)",
        (_, Grouping::Macro) => "(outside macros)",
        (_, Grouping::Function | Grouping::Generic) => "(no function)",
        _ => "(no item)",
    }
}

/// Whether a node's keys hint at where the enclosing item is.
pub(super) fn is_hint(filtered: &FilteredProfile, node: NodeId) -> bool {
    let (stacks, node) = (&filtered.recorded, filtered.recorded_node(node));
    let parent = stacks.tree.parent(node);
    parent != NodeId::ROOT && filtered.compiler().is_hint(stacks.name(node), stacks.name(parent))
}

/// What a walk over the spans has found.
#[derive(Default)]
struct OwnerSums {
    /// For the time that rules dropped, for nobody's, and then by owner.
    by_owner: Vec<OwnerSum>,
    /// By owner: the key of its first hint.
    hints: HashMap<NameId, KeyId>,
    /// The generic, whether it was spelled as a symbol, and the instance.
    instances: HashSet<(NameId, bool, NameId)>,
}

const DROPPED: u32 = 0;
const FIRST_OWNER: u32 = 2;

impl OwnerSums {
    fn of(filtered: &FilteredProfile, grouping: Grouping, owners: &mut Owners) -> Result<Self> {
        let (roles, mut tracker) =
            (Roles::new(filtered, grouping), Tracker::new(filtered, grouping, owners));
        let by_owner = vec![OwnerSum::default(); FIRST_OWNER as usize];
        let mut sums = Self { by_owner, ..Self::default() };
        let describe = |node| {
            (
                roles.of(node),
                cause_of(filtered, node),
                filtered.is_kept(node),
                is_hint(filtered, node),
            )
        };
        let mut recent_instance = None;
        // The state is the owner, and the sum and cause that the self time goes to.
        walk(filtered, describe, (NameId::NONE, DROPPED, Phase::Other), |visit, caller| {
            let (role, cause, is_kept, is_hint) = visit.node;
            let claim = tracker.claim(role, visit.key)?;
            let owner = claim.map_or(caller.0, |claim| claim.owner);
            let charged = if cause.is_work() { owner } else { NameId::NONE };
            let position = if is_kept { charged.0.wrapping_add(FIRST_OWNER) } else { DROPPED };
            if position as usize >= sums.by_owner.len() {
                sums.by_owner.resize(position as usize + 1, OwnerSum::default());
            }
            sums.by_owner[caller.1 as usize].weights[caller.2 as usize] -= visit.weight;
            let sum = &mut sums.by_owner[position as usize];
            sum.weights[cause as usize] += visit.weight;
            match claim.map(|claim| &claim.named).filter(|_| is_kept) {
                Some(named) if !named.place.is_none() => {
                    sum.uses += i64::from(visit.calls.count);
                    sum.costliest = sum.costliest.max(Some((visit.weight, named.place)));
                }
                Some(named) if grouping == Grouping::Generic => {
                    let instance = (owner, named.is_mangled, named.function);
                    if recent_instance.replace(instance) != Some(instance) {
                        sums.instances.insert(instance);
                    }
                }
                _ if is_hint => drop(sums.hints.insert(owner, visit.key)),
                _ => {}
            }
            Ok((owner, position, cause))
        })?;
        Ok(sums)
    }
}

pub fn aggregate(
    filtered: &FilteredProfile,
    query: &Query,
    owners: &mut Owners,
) -> Result<Aggregate> {
    let grouping = query.grouping;
    let OwnerSums { by_owner, hints, instances } = OwnerSums::of(filtered, grouping, owners)?;
    let (names, mut builder) = (&owners.names, filtered.builder());
    let has_causes = filtered.phases().is_some();
    for (position, sum) in (0u32..).zip(&by_owner).skip(1) {
        if sum.weights.iter().all(|&weight| weight == 0) {
            continue;
        }
        let owner = position.checked_sub(FIRST_OWNER).map(|owner| &names[NameId(owner)]);
        let module = owner
            .filter(|_| query.stacks || grouping == Grouping::Module)
            .map(function_name::module);
        for (&cause, &weight) in
            Phase::ALL.iter().zip(&sum.weights).filter(|(_, weight)| **weight != 0)
        {
            let name = owner.unwrap_or(leftover(grouping, cause));
            let package = module.and_then(|module| Some(module.split_once("::")?.0));
            let cause_name = (has_causes && cause.is_work()).then(|| cause.cause());
            if query.stacks {
                builder
                    .stack([package, module, Some(name), cause_name].into_iter().flatten(), weight);
            }
            let row = builder.row(module.filter(|_| grouping == Grouping::Module).unwrap_or(name));
            row.is_aside = owner.is_none();
            row[Figure::SelfWeight] += weight;
            cause_name.inspect(|cause| row.add_cause(cause, weight));
        }
        if let Some(owner) = owner.filter(|_| grouping != Grouping::Module) {
            let row = builder.row(owner);
            row[Figure::Count] = sum.uses;
            row.place = match sum.costliest {
                Some((_, place)) => names[place].to_owned(),
                None => {
                    let compiler = filtered.compiler();
                    let key =
                        compiler.hinting_item(owner).and_then(|item| hints.get(&names.find(item)?));
                    let hint = key.map(|&key| filtered.key_text(key)).transpose()?;
                    hint.and_then(|hint| compiler.read_hint(&hint)).unwrap_or_default()
                }
            };
        }
    }
    // clang and LLVM spell one instance differently, so each spelling is counted by itself.
    let mut counts = HashMap::<NameId, [i64; 2]>::default();
    for (generic, is_mangled, _) in instances {
        counts.entry(generic).or_default()[usize::from(is_mangled)] += 1;
    }
    for (generic, [plain, mangled]) in counts {
        builder.row(&names[generic])[Figure::Instances] = plain.max(mangled);
    }
    builder.between_events(filtered.between_events(), true);
    Ok(builder.finish())
}
