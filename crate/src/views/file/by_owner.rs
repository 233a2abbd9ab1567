//! Rows by source item, module, macro, function or generic.

use super::owners::{Owners, Roles, Tracker};
use super::{Lens, walk::walk};
use crate::error::Result;
use crate::profile::*;
use crate::rustc::{items, keys, phases::Phase};
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Grouping, Query};
use foldhash::{HashMap, HashSet};

#[derive(Clone, Default)]
struct Account {
    /// By [`Phase`].
    weights: [i64; Phase::ALL.len()],
    /// For a macro: its uses, and the costliest of them.
    uses: i64,
    costliest: Option<(i64, NameId)>,
}

/// The cause of a node's self time.
pub fn cause_of(lens: &Lens, node: NodeId) -> Phase {
    lens.phases().map_or(Phase::Other, |phases| phases.causes[lens.recorded_node(node).index()])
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

/// rustc numbers impls. The first obligation in an impl's well-formedness check says which it is,
/// unless that was cached.
#[derive(Default)]
struct ImplHints {
    first_obligation: HashMap<NameId, KeyId>,
}

impl ImplHints {
    fn is_hint(lens: &Lens, node: NodeId) -> bool {
        let (stacks, node) = (&lens.recorded, lens.recorded_node(node));
        let parent = stacks.tree.parent(node);
        parent != NodeId::ROOT
            && stacks.name(node) == "evaluate_obligation"
            && stacks.name(parent) == "check_well_formed"
    }

    fn of(&self, lens: &Lens, names: &Names, item: &str) -> Result<String> {
        let key = items::enclosing_impl(item)
            .and_then(|path| self.first_obligation.get(&names.find(path)?));
        let text = lens.key_text(key.copied().unwrap_or(KeyId::NONE))?;
        // Any impl may have to prove these of its type.
        let is_telling = |(_, bound): &(&str, &str)| !bound.ends_with("Sized");
        Ok(keys::goal(&text).filter(is_telling).map_or(String::new(), |(subject, bound)| {
            keys::stable(&format!("impl {bound} for {subject}?"))
        }))
    }
}

/// What a walk over the spans has found.
#[derive(Default)]
struct Ledger {
    /// For the time that rules dropped, for nobody's, and then by owner.
    accounts: Vec<Account>,
    hints: ImplHints,
    /// The generic, whether it was spelled as a symbol, and the instance.
    instances: HashSet<(NameId, bool, NameId)>,
}

const DROPPED: u32 = 0;
const FIRST_OWNER: u32 = 2;

impl Ledger {
    fn of(lens: &Lens, grouping: Grouping, owners: &mut Owners) -> Result<Self> {
        let (roles, mut tracker) =
            (Roles::new(lens, grouping), Tracker::new(lens, grouping, owners));
        let accounts = vec![Account::default(); FIRST_OWNER as usize];
        let mut ledger = Self { accounts, ..Self::default() };
        let describe = |node| {
            (
                roles.of(node),
                cause_of(lens, node),
                lens.is_kept(node),
                ImplHints::is_hint(lens, node),
            )
        };
        let mut recent_instance = None;
        // The state is the owner, and the account and cause that the self time goes to.
        walk(lens, describe, (NameId::NONE, DROPPED, Phase::Other), |visit, caller| {
            let (role, cause, is_kept, is_hint) = visit.node;
            let claim = tracker.claim(role, visit.key)?;
            let owner = claim.map_or(caller.0, |claim| claim.owner);
            let payer = if cause.is_work() { owner } else { NameId::NONE };
            let position = if is_kept { payer.0.wrapping_add(FIRST_OWNER) } else { DROPPED };
            if position as usize >= ledger.accounts.len() {
                ledger.accounts.resize(position as usize + 1, Account::default());
            }
            ledger.accounts[caller.1 as usize].weights[caller.2 as usize] -= visit.weight;
            let account = &mut ledger.accounts[position as usize];
            account.weights[cause as usize] += visit.weight;
            match claim.map(|claim| &claim.named).filter(|_| is_kept) {
                Some(named) if !named.place.is_none() => {
                    account.uses += i64::from(visit.call.is_some());
                    account.costliest = account.costliest.max(Some((visit.weight, named.place)));
                }
                Some(named) if grouping == Grouping::Generic => {
                    let instance = (owner, named.is_mangled, named.function);
                    if recent_instance.replace(instance) != Some(instance) {
                        ledger.instances.insert(instance);
                    }
                }
                _ if is_hint => drop(ledger.hints.first_obligation.insert(owner, visit.key)),
                _ => {}
            }
            Ok((owner, position, cause))
        })?;
        Ok(ledger)
    }
}

pub fn aggregate(lens: &Lens, query: &Query, owners: &mut Owners) -> Result<Aggregate> {
    let grouping = query.grouping;
    let Ledger { accounts, hints, instances } = Ledger::of(lens, grouping, owners)?;
    let (names, mut builder) = (&owners.names, AggregateBuilder::new(lens.totals()));
    let has_causes = lens.phases().is_some();
    for (position, account) in (0u32..).zip(&accounts).skip(1) {
        if account.weights.iter().all(|&weight| weight == 0) {
            continue;
        }
        let owner = position.checked_sub(FIRST_OWNER).map(|owner| &names[NameId(owner)]);
        let module =
            owner.filter(|_| query.stacks || grouping == Grouping::Module).map(items::module);
        for (&cause, &weight) in
            Phase::ALL.iter().zip(&account.weights).filter(|(_, weight)| **weight != 0)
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
            row[Figure::Own] += weight;
            cause_name.inspect(|cause| row.add_cause(cause, weight));
        }
        if let Some(owner) = owner.filter(|_| grouping != Grouping::Module) {
            let row = builder.row(owner);
            row[Figure::Count] = account.uses;
            row.place = match account.costliest {
                Some((_, place)) => names[place].to_owned(),
                None => hints.of(lens, names, owner)?,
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
    builder.between_events(lens.between_events(), true);
    Ok(builder.finish(lens.unit.clone()))
}
