//! Rows by source item, module, macro, function or generic.

use super::aggregate::{Aggregate, AggregateBuilder, Figure, MOST_MADE_FOR, add_weight};
use super::filtered_profile::FilteredProfile;
use super::owner_rows::{OTHER_CRATES, OwnerRows, leftover};
use super::owners::{NOBODY, OwnerId, Roles, Tracker, is_by_function};
use super::walk::walk;
use crate::compilers::{EMISSION_LABEL, KeyRole, Phase};
use crate::error::Result;
use crate::inputs::{Grouping, Query};
use crate::profile::{function_name, *};
use foldhash::{HashMap, HashSet};

#[derive(Clone, Default)]
struct OwnerSum {
    /// By [`Phase`].
    weights: [i64; Phase::ALL.len()],
    estimated: i64,
    /// A kept span has named it.
    is_named: bool,
    /// And one of those is a query on the crate's own items.
    is_defined_here: bool,
    /// How often a macro was expanded, and how many functions were emitted.
    expansions: i64,
    emitted: i64,
}

impl OwnerSum {
    fn total(&self) -> i64 {
        self.weights.iter().sum()
    }
}

/// The cause of a node's self time.
pub fn cause_of(filtered: &FilteredProfile, node: NodeId) -> Phase {
    filtered
        .phases()
        .map_or(Phase::Other, |phases| phases.causes[filtered.recorded_node(node).index()])
}

/// By owner.
fn measure(
    filtered: &FilteredProfile,
    grouping: Grouping,
    rows: &mut OwnerRows,
) -> Result<Vec<OwnerSum>> {
    // The last is for the time that rules dropped.
    let dropped = rows.owners.all.len();
    let mut sums = vec![OwnerSum::default(); dropped + 1];
    let (roles, mut tracker) =
        (Roles::new(filtered, grouping), Tracker::new(filtered, grouping, &mut rows.owners));
    let describe = |node| {
        let is_emission = filtered.recorded.name(filtered.recorded_node(node)) == EMISSION_LABEL;
        (roles.of(node), cause_of(filtered, node), filtered.is_kept(node), is_emission)
    };
    // The state is the owner, and the sum and cause that the self time goes to.
    walk(filtered, describe, (NOBODY, dropped, Phase::Other), |visit, caller| {
        let (role, cause, is_kept, is_emission) = visit.node;
        let claim = tracker.claim(role, visit.key)?.filter(|&it| (it as usize) < dropped);
        let owner = claim.unwrap_or(caller.0);
        let charged = if cause.is_work() { owner } else { NOBODY };
        let position = if is_kept { charged as usize } else { dropped };
        sums[caller.1].weights[caller.2 as usize] -= visit.weight;
        let sum = &mut sums[position];
        sum.weights[cause as usize] += visit.weight;
        if claim.is_some() {
            sum.is_named = true;
            sum.is_defined_here |= role == KeyRole::LocalItem;
            sum.expansions += if role == KeyRole::Macro { visit.calls.count.into() } else { 0 };
            sum.emitted += if is_emission { visit.calls.count.into() } else { 0 };
        }
        Ok((owner, position, cause))
    })?;
    sums.pop();
    Ok(sums)
}

fn share_out(sums: &mut [OwnerSum], grouping: Grouping, rows: &OwnerRows) {
    let Some(shares) = rows.shares(grouping) else { return };
    for shared in (0..sums.len() as OwnerId).filter(|&it| rows.named(it).is_shared) {
        let weights = std::mem::take(&mut sums[shared as usize]).weights;
        for (cause, weight) in weights.into_iter().enumerate().filter(|it| it.1 != 0) {
            for (owner, part) in shares.split(shared, weight) {
                let sum = &mut sums[owner as usize];
                sum.weights[cause] += part;
                sum.estimated += if owner == NOBODY { 0 } else { part };
            }
        }
    }
}

/// Adds up the owners of each row.
struct Rows<'a> {
    builder: AggregateBuilder,
    rows: &'a OwnerRows,
    query: &'a Query,
    has_causes: bool,
    /// By row: the weight of each place, and of each item that it was instantiated for.
    places: HashMap<(&'a str, &'a str), i64>,
    made_for: HashMap<&'a str, HashMap<&'a str, i64>>,
    /// The generic, whether it was spelled as a symbol, and the instance.
    instances: HashSet<(&'a str, bool, NameId)>,
    /// By macro and by the row of a use: how often it was expanded.
    uses: HashMap<(&'a str, &'a str), i64>,
}

impl<'a> Rows<'a> {
    fn add_weights(&mut self, owner: OwnerId, name: Option<&str>, sum: &OwnerSum) {
        let (grouping, item) = (self.query.grouping, self.rows.item(owner));
        let is_aside = name.is_none_or(|it| it == OTHER_CRATES);
        let module = name.filter(|_| !is_aside && self.query.stacks).map(|name| match item {
            Some(item) if matches!(grouping, Grouping::Item | Grouping::Module) => &item.module,
            _ => function_name::module(name),
        });
        let package = module.and_then(|module| Some(module.split_once("::")?.0));
        let leaf = item
            .filter(|_| !is_aside && matches!(grouping, Grouping::Module | Grouping::Macro))
            .map(|it| &*it.name);
        for (&cause, &weight) in Phase::ALL.iter().zip(&sum.weights).filter(|it| *it.1 != 0) {
            let name = name.unwrap_or(leftover(grouping, cause));
            let cause_name = (self.has_causes && cause.is_work()).then(|| cause.cause());
            if self.query.stacks {
                let mut path = Vec::from_iter(
                    [package, module, Some(name), leaf, cause_name].into_iter().flatten(),
                );
                path.dedup();
                self.builder.stack(path, weight);
            }
            let row = self.builder.row(name);
            row.is_aside = is_aside;
            row[Figure::SelfWeight] += weight;
            row[Figure::BackEnd] += if cause.is_back_end() { weight } else { 0 };
            cause_name.inspect(|cause| add_weight(&mut row.causes, cause, weight));
        }
    }

    fn add(&mut self, owner: OwnerId, sum: &OwnerSum) {
        let (Query { grouping, own_only, .. }, rows) = (self.query, self.rows);
        let (name, named, total) =
            (rows.row(owner, *grouping, *own_only), rows.named(owner), sum.total());
        self.add_weights(owner, name, sum);
        let Some(name) = name else { return };
        if *grouping == Grouping::Generic && sum.is_named && name != OTHER_CRATES {
            self.instances.insert((name, named.is_mangled, named.function));
        }
        if sum.weights.iter().all(|&weight| weight == 0) {
            return;
        }
        self.builder.row(name)[Figure::Estimated] += sum.estimated;
        let Some(item) = rows.item(owner).filter(|_| *grouping != Grouping::Module) else { return };
        if let Some(cause) = rows.made_for(owner).filter(|_| *grouping != Grouping::Function) {
            *self.made_for.entry(name).or_default().entry(&cause.name).or_default() += total;
        }
        if name == OTHER_CRATES {
            return;
        }
        let row = self.builder.row(name);
        row.is_own |= item.is_own;
        if *grouping == Grouping::Item {
            row[Figure::Instances] += sum.emitted;
            row.detail = std::mem::take(&mut row.detail).max(item.about.clone());
        }
        *self.places.entry((name, &item.place)).or_default() += total;
        if *grouping == Grouping::Item && !item.alias.is_empty() {
            self.builder.sums.aliases.push((item.alias.clone(), name.to_owned()));
        }
        // What a macro has generated may be instantiated in other crates too.
        let is_used_here = sum.expansions > 0 || sum.is_defined_here;
        if !item.macro_name.is_empty() && !is_by_function(*grouping) && is_used_here {
            *self.uses.entry((name, &item.name)).or_default() += sum.expansions;
        }
    }

    /// Gives the user's items the time of other crates' functions that were instantiated for them.
    fn add_induced(&mut self, owner: OwnerId, sum: &OwnerSum) {
        let Some(cause) = self.rows.made_for(owner).filter(|it| it.is_own && sum.total() != 0)
        else {
            return;
        };
        let name = match self.query.grouping {
            Grouping::Item => &cause.name,
            Grouping::Macro if !cause.macro_name.is_empty() => &cause.macro_name,
            _ => return,
        };
        let row = self.builder.row(name);
        row.is_own = true;
        row[Figure::Induced] += sum.total();
        self.places.entry((name, &cause.place)).or_default();
    }

    fn finish(mut self) -> AggregateBuilder {
        let mut costliest = HashMap::<&str, (i64, &str)>::default();
        for ((name, place), weight) in self.places.into_iter().filter(|it| !it.0.1.is_empty()) {
            let most = costliest.entry(name).or_insert((weight, place));
            *most = (weight, place).max(*most);
        }
        costliest
            .into_iter()
            .for_each(|(name, (_, place))| self.builder.row(name).place = place.to_owned());
        for ((name, _), expansions) in self.uses {
            self.builder.row(name)[Figure::Count] += expansions.max(1);
        }
        for (name, causes) in self.made_for {
            let row = self.builder.row(name);
            row.made_for = causes.into_iter().map(|it| (it.0.to_owned(), it.1)).collect();
            row.sort_causes();
            row.made_for.truncate(MOST_MADE_FOR);
        }
        // clang and LLVM spell one instance differently, so each spelling is counted by itself.
        let mut counts = HashMap::<&str, [i64; 2]>::default();
        for (generic, is_mangled, _) in self.instances {
            counts.entry(generic).or_default()[usize::from(is_mangled)] += 1;
        }
        for (generic, [plain, mangled]) in counts {
            self.builder.row(generic)[Figure::Instances] = plain.max(mangled);
        }
        self.builder
    }
}

pub fn aggregate(
    filtered: &FilteredProfile,
    query: &Query,
    rows: &mut OwnerRows,
) -> Result<Aggregate> {
    rows.prepare(filtered, query.grouping, query.own_only)?;
    let mut sums = measure(filtered, query.grouping, rows)?;
    share_out(&mut sums, query.grouping, rows);
    let (places, made_for, instances, uses) = Default::default();
    let (builder, has_causes) = (filtered.builder(), filtered.phases().is_some());
    let mut all = Rows { builder, rows, query, has_causes, places, made_for, instances, uses };
    for (owner, sum) in (0..).zip(&sums) {
        all.add(owner, sum);
        all.add_induced(owner, sum);
    }
    let mut builder = all.finish();
    builder.between_events(filtered.between_events(), true);
    Ok(builder.finish())
}
