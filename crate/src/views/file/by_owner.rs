//! Rows by source item, module, macro, function or generic.

use super::owners::{Owners, Tracker};
use super::{Lens, Visit};
use crate::error::Result;
use crate::profile::*;
use crate::rustc::{items, keys, phases::Phase};
use crate::views::aggregate::AggregateBuilder;
use crate::views::{Aggregate, Figure, Grouping};
use foldhash::{HashMap, HashSet};

#[derive(Clone, Default)]
struct Account {
    /// By [`Phase`].
    weights: [i64; Phase::ALL.len()],
    /// For a macro: its uses, and the costliest of them.
    uses: i64,
    costliest: Option<(i64, NameId)>,
}

/// The cause of a span's self time.
#[inline]
pub fn cause_of(lens: &Lens, visit: &Visit) -> Phase {
    lens.phases().map_or(Phase::Other, |phases| phases.causes[visit.span.node.index()])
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
struct ImplHints {
    is_hint: Vec<bool>,
    first_obligation: HashMap<NameId, KeyId>,
}

impl ImplHints {
    fn new(stacks: &Stacks) -> Self {
        let is_hint = |(node, parent, _)| {
            parent != NodeId::ROOT
                && stacks.name(node) == "evaluate_obligation"
                && stacks.name(parent) == "check_well_formed"
        };
        Self {
            is_hint: [false].into_iter().chain(stacks.tree.iter().map(is_hint)).collect(),
            first_obligation: HashMap::default(),
        }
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

pub fn aggregate(lens: &Lens, grouping: Grouping, owners: &mut Owners) -> Result<Aggregate> {
    let mut tracker = Tracker::new(lens, grouping, owners);
    let mut hints = ImplHints::new(&lens.recorded);
    // By owner, plus one: the first is nobody's.
    let mut accounts = vec![Account::default()];
    let mut instances: HashSet<(NameId, bool, NameId)> = HashSet::default();
    // The account and cause that the self time at each depth goes to.
    let mut open: Vec<Option<(usize, Phase)>> = Vec::new();
    lens.walk(|visit| {
        let (owner, named) = tracker.visit(visit)?;
        let cause = cause_of(lens, visit);
        let account = if cause.is_work() { owner.0.wrapping_add(1) as usize } else { 0 };
        if account >= accounts.len() {
            accounts.resize(account + 1, Account::default());
        }
        let target = lens.is_kept(visit.node).then_some((account, cause));
        open.truncate(visit.depth);
        for (target, weight) in
            [(open.last().copied().flatten(), -visit.weight), (target, visit.weight)]
        {
            if let Some((account, cause)) = target {
                accounts[account].weights[cause as usize] += weight;
            }
        }
        open.push(target);
        match named.filter(|_| target.is_some()) {
            Some(named) if !named.place.is_none() => {
                accounts[account].uses += i64::from(visit.starts_inside);
                accounts[account].costliest =
                    accounts[account].costliest.max(Some((visit.weight, named.place)));
            }
            Some(named) if grouping == Grouping::Generic => {
                instances.insert((owner, named.is_mangled, named.function));
            }
            _ if hints.is_hint[visit.span.node.index()] => {
                hints.first_obligation.insert(owner, visit.span.key);
            }
            _ => {}
        }
        Ok(())
    })?;

    let (names, mut builder) = (&tracker.owners.names, AggregateBuilder::new(lens.totals()));
    let has_causes = lens.phases().is_some();
    for (position, account) in accounts.iter().enumerate() {
        let owner = position.checked_sub(1).map(|owner| &names[NameId::at(owner)]);
        let module = owner.map(items::module);
        for (&cause, &weight) in
            Phase::ALL.iter().zip(&account.weights).filter(|(_, weight)| **weight != 0)
        {
            let name = owner.unwrap_or(leftover(grouping, cause));
            let package = module.and_then(|module| Some(module.split_once("::")?.0));
            let cause_name = (has_causes && cause.is_work()).then(|| cause.cause());
            builder.stack([package, module, Some(name), cause_name].into_iter().flatten(), weight);
            let row = builder.row(module.filter(|_| grouping == Grouping::Module).unwrap_or(name));
            row.is_aside = owner.is_none();
            row[Figure::Own] += weight;
            cause_name.inspect(|cause| row.add_cause(cause, weight));
        }
        if let Some(owner) = owner
            .filter(|_| grouping != Grouping::Module && account.weights.iter().any(|&it| it != 0))
        {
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
