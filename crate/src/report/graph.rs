//! Which parts of a build need which.

use crate::compilers::{CargoUnit, UnitKind};
use crate::inputs::{Part, Side};
use crate::profile::Package;
use crate::sort::distinct;
use foldhash::HashMap;

/// The row of what several direct dependencies pull in.
pub const SHARED: &str = "(shared dependencies)";

/// Units are known by the positions of their parts.
pub struct BuildGraph<'a> {
    pub parts: &'a [Part],
    pub units: Vec<CargoUnit>,
    /// By unit: those that it needs, and whether their metadata is enough.
    pub needs: Vec<Vec<(usize, bool)>>,
    /// By unit: the one before it on a shortest way from the user's own.
    reached_through: Vec<Option<usize>>,
}

impl<'a> BuildGraph<'a> {
    pub fn new(side: &'a Side) -> Self {
        // What cargo did not run is the user's own doing.
        let unknown = |part: &Part| CargoUnit {
            package: Package { name: part.title.clone(), is_own: true, ..Package::default() },
            ..CargoUnit::default()
        };
        let units: Vec<CargoUnit> = side
            .parts
            .iter()
            .map(|part| part.unit.clone().unwrap_or_else(|| unknown(part)))
            .collect();
        let positions: HashMap<&str, usize> = units.iter().map(|unit| &*unit.id).zip(0..).collect();
        let needs = |unit: &CargoUnit| {
            unit.needs
                .iter()
                .filter_map(|(id, is_early)| Some((*positions.get(&**id)?, *is_early)))
                .collect()
        };
        let needs = units.iter().map(needs).collect();
        let mut graph = Self { parts: &side.parts, needs, units, reached_through: Vec::new() };
        graph.add_script_needs();
        graph.reached_through = graph.reach(&graph.own(), &|_, _| true);
        graph
    }

    pub fn all(&self) -> std::ops::Range<usize> {
        0..self.units.len()
    }

    pub fn package(&self, unit: usize) -> &Package {
        &self.units[unit].package
    }

    pub fn is_own(&self, unit: usize) -> bool {
        self.package(unit).is_own
    }

    pub fn are_of_one_package(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|unit| self.package(unit));
        (&a.name, &a.version) == (&b.name, &b.version)
    }

    fn needed_of_kind(&self, unit: usize, kind: UnitKind) -> impl Iterator<Item = usize> {
        self.needs[unit].iter().map(|need| need.0).filter(move |&it| self.units[it].kind == kind)
    }

    /// No command line says what waits for a build script.
    fn add_script_needs(&mut self) {
        let mut added = Vec::new();
        let is_script = |&unit: &usize| self.units[unit].kind == UnitKind::Script;
        let has_runs = self.units.iter().any(|unit| unit.kind == UnitKind::ScriptRun);
        for script in self.all().filter(is_script).filter(|_| !has_runs) {
            let users =
                self.all().filter(|it| !is_script(it) && self.are_of_one_package(*it, script));
            added.extend(users.map(|user| (user, script)));
        }
        for unit in self.all() {
            let runs_below =
                self.needed_of_kind(unit, UnitKind::Library).filter(|&it| self.package(it).links);
            for below in runs_below.flat_map(|it| self.needed_of_kind(it, UnitKind::ScriptRun)) {
                let runs =
                    self.needed_of_kind(unit, UnitKind::ScriptRun).filter(|&run| run != below);
                added.extend(runs.map(|run| (run, below)));
            }
        }
        added.into_iter().for_each(|(unit, needed)| self.needs[unit].push((needed, false)));
    }

    /// By unit: the one through which it was first reached from `starts`, along the edges that `follows` accepts.
    pub fn reach(
        &self,
        starts: &[usize],
        follows: &dyn Fn(usize, usize) -> bool,
    ) -> Vec<Option<usize>> {
        let (mut through, mut pending) = (vec![None; self.units.len()], starts.to_vec());
        starts.iter().for_each(|&start| through[start] = Some(start));
        let mut next = 0;
        while let Some(&unit) = pending.get(next) {
            next += 1;
            for &(needed, _) in &self.needs[unit] {
                if through[needed].is_none() && follows(unit, needed) {
                    through[needed] = Some(unit);
                    pending.push(needed);
                }
            }
        }
        through
    }

    fn own(&self) -> Vec<usize> {
        self.all().filter(|&unit| self.is_own(unit)).collect()
    }

    /// The units that the user's own would no longer need without the edges that `is_cut` accepts.
    pub fn lost_without(&self, is_cut: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
        let before = &self.reached_through;
        let after = self.reach(&self.own(), &|unit, needed| !is_cut(unit, needed));
        self.all().filter(|&unit| before[unit].is_some() && after[unit].is_none()).collect()
    }

    /// The names of the packages that the user's own name themselves.
    pub fn direct_dependencies(&self) -> Vec<&str> {
        let needed = self.own().into_iter().flat_map(|unit| &self.needs[unit]);
        let foreign = needed.map(|need| self.package(need.0)).filter(|it| !it.is_own);
        distinct(foreign.map(|package| &*package.name))
    }

    /// By unit: its own package if the user has written or named that, else the one direct dependency
    /// that pulls it in, else [`SHARED`].
    pub fn owners(&self) -> Vec<&str> {
        let direct = self.direct_dependencies();
        let is_named =
            |unit: usize| self.is_own(unit) || direct.contains(&&*self.package(unit).name);
        let mut owners: Vec<Option<&str>> =
            self.all().map(|unit| is_named(unit).then_some(&*self.package(unit).name)).collect();
        for &name in &direct {
            let starts: Vec<usize> =
                self.all().filter(|&it| self.package(it).name == name).collect();
            let reached = self.reach(&starts, &|_, needed| !is_named(needed));
            for unit in self.all().filter(|&unit| reached[unit].is_some() && !is_named(unit)) {
                owners[unit] = Some(if owners[unit].is_some() { SHARED } else { name });
            }
        }
        owners.into_iter().map(|owner| owner.unwrap_or(SHARED)).collect()
    }

    /// The packages on a shortest way to a unit from one of the user's own. Empty if there is none.
    pub fn way(&self, unit: usize) -> Vec<&str> {
        let through = &self.reached_through;
        let units = std::iter::successors(through[unit].map(|_| unit), |&it| {
            through[it].filter(|&from| from != it)
        });
        let mut names: Vec<&str> = units.map(|it| &*self.package(it).name).collect();
        names.dedup();
        names.reverse();
        names
    }

    /// The same as [`Self::needs`], but whatever is linked waits for the end of every library below it.
    pub fn waits(&self) -> Vec<Vec<(usize, bool)>> {
        let is_library = |unit: usize| self.units[unit].kind == UnitKind::Library;
        let waits = |unit: usize| match self.units[unit].kind {
            UnitKind::Library | UnitKind::ScriptRun => self.needs[unit].clone(),
            UnitKind::Linked | UnitKind::Script => {
                let below = self.reach(&[unit], &|from, _| from == unit || is_library(from));
                self.all()
                    .filter(|&it| it != unit && below[it].is_some())
                    .map(|it| (it, false))
                    .collect()
            }
        };
        self.all().map(waits).collect()
    }
}
