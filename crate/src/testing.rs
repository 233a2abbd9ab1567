//! Text in, reports out, for the unit tests and the test suite alike.

use selftime::export;
use selftime::import::{Content, Entry, ImportOptions, Opened};
use selftime::inputs::{Described, Description, Grouping, Plan, importer};
use selftime::inputs::{Filter, Inputs, OpenedFile, Outline, Query, Role, Selection, Sides};
use selftime::query::LoadedProfile;
use selftime::report::{Report, choose_keys};
use std::rc::Rc;

pub struct Loaded {
    pub outline: Outline,
    pub profile: LoadedProfile,
}

/// Reads as the page does, in chunks of the given sizes, taken round.
pub fn entries(name: &str, bytes: &[u8], sizes: &[usize]) -> Vec<Entry> {
    match importer(ImportOptions::default()).open(name, Rc::new(bytes.to_vec())) {
        Opened::Done(entries) => entries,
        Opened::Stream(mut stream) => {
            let (mut rest, mut sizes) = (bytes, sizes.iter().cycle());
            while !rest.is_empty() {
                let chunk = rest.split_off(..rest.len().min(*sizes.next().unwrap())).unwrap();
                if let Err(error) = stream.push(chunk) {
                    return vec![Entry::new(name, Content::Failed(error))];
                }
            }
            vec![Entry::new(name, stream.finish())]
        }
    }
}

#[track_caller]
pub fn only_profile(mut entries: Vec<Entry>) -> Loaded {
    match entries.remove(0).content {
        Content::Profile(profile) => {
            Loaded { outline: Outline::of(&profile), profile: LoadedProfile::new(profile) }
        }
        Content::Failed(error) => panic!("{error}"),
        _ => panic!("no profile"),
    }
}

#[track_caller]
pub fn load(bytes: impl AsRef<[u8]>) -> Loaded {
    only_profile(entries("input", bytes.as_ref(), &[1 << 20]))
}

/// The plan for profiles on these sides.
pub fn plan(profiles: &[(Role, &Outline)], selection: &Selection) -> Plan {
    let file = |(id, &(side, outline)): (u32, &(Role, &Outline))| {
        // Generated profiles may well be equal, and are no copies for that.
        let content =
            Described::Profile(Box::new(Outline { fingerprint: id.into(), ..outline.clone() }));
        let entries = vec![Description { name: "input".into(), archived_at: 0, content }];
        OpenedFile { id, path: "input".into(), side: Some(side), entries, ..OpenedFile::default() }
    };
    let mut inputs = Inputs::default();
    inputs.open((0..).zip(profiles).map(file).collect());
    inputs.plan(selection).unwrap()
}

/// Asks the profiles as the page does. Their positions are their files' ids.
#[track_caller]
pub fn report_on(sides: &Sides, profiles: &mut [Loaded], query: &Query) -> Report {
    let members = sides.iter().flat_map(|side| side.members().map(move |member| (side, member)));
    let asked: Vec<(usize, Query)> = members
        .map(|(side, it)| {
            (it.id.file as usize, Query { filter: side.filter(&query.filter), ..query.clone() })
        })
        .collect();
    let mut base: Vec<_> = if query.grouping == Grouping::Key {
        let sums: Vec<_> = asked
            .iter()
            .map(|(at, query)| profiles[*at].profile.key_sums(query).unwrap())
            .collect();
        let weights: Vec<_> = sums.iter().map(|sums| sums.weights(None)).collect();
        let chosen = choose_keys(query, sides, &weights).unwrap();
        let answer = |((at, query), sums): (&(usize, Query), _)| {
            profiles[*at].profile.answer_by_key(query, sums, &chosen).unwrap()
        };
        asked.iter().zip(&sums).map(answer).collect()
    } else {
        asked.iter().map(|(at, query)| profiles[*at].profile.answer(query).unwrap()).collect()
    };
    let change = base.split_off(base.len() - sides.change.members().count());
    Report::new(query.clone(), sides.clone(), [base, change]).unwrap()
}

#[track_caller]
pub fn report(loaded: &mut Loaded, query: &Query) -> Report {
    let sides = plan(&[(Role::Change, &loaded.outline)], &Selection::default()).sides;
    report_on(&sides, std::slice::from_mut(loaded), query)
}

#[track_caller]
pub fn diff(mut profiles: [Loaded; 2], query: &Query) -> Report {
    let roles = [(Role::Base, &profiles[0].outline), (Role::Change, &profiles[1].outline)];
    report_on(&plan(&roles, &Selection::default()).sides, &mut profiles, query)
}

pub fn with_stacks(rules: &str) -> Query {
    Query {
        stacks: true,
        filter: Filter { rules: rules.into(), ..Filter::default() },
        ..Query::default()
    }
}

pub fn fold(report: &Report) -> String {
    let mut out = Vec::new();
    export::folded::write(report, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// The same cases in every run.
pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2027);
    proptest::test_runner::Config {
        cases: 200,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
