//! Text in, reports out, for the unit tests and the test suite alike.

use selftime::import::{Content, Entry, ImportOptions, Opened};
use selftime::inputs::{Described, Description, importer};
use selftime::inputs::{Filter, Inputs, OpenedFile, Outline, Query, Role, Selection, Sides};
use selftime::query::LoadedProfile;
use selftime::{export, report::Report};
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
            Loaded { outline: Outline::of(&profile), profile: LoadedProfile::new(*profile) }
        }
        Content::Failed(error) => panic!("{error}"),
        _ => panic!("no profile"),
    }
}

#[track_caller]
pub fn load(bytes: impl AsRef<[u8]>) -> Loaded {
    only_profile(entries("input", bytes.as_ref(), &[1 << 20]))
}

/// The sides of one profile, or of a base and a change.
pub fn sides(outlines: &[&Outline]) -> Sides {
    let file = |(id, (outline, side)): (u32, (&&Outline, Role))| {
        let content = Described::Profile(Box::new((*outline).clone()));
        let entries = vec![Description { name: "input".into(), archived_at: 0, content }];
        OpenedFile { id, path: "input".into(), side: Some(side), entries, ..OpenedFile::default() }
    };
    let mut inputs = Inputs::default();
    inputs
        .open((0..).zip(outlines.iter().rev().zip([Role::Change, Role::Base])).map(file).collect());
    inputs.plan(&Selection::default()).unwrap().sides
}

#[track_caller]
pub fn report(loaded: &mut Loaded, query: &Query) -> Report {
    let answers = [vec![], vec![loaded.profile.answer(query).unwrap()]];
    Report::new(query.clone(), sides(&[&loaded.outline]), answers).unwrap()
}

#[track_caller]
pub fn diff(mut profiles: [Loaded; 2], query: &Query) -> Report {
    let answers = profiles.each_mut().map(|it| vec![it.profile.answer(query).unwrap()]);
    Report::new(query.clone(), sides(&profiles.each_ref().map(|it| &it.outline)), answers).unwrap()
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
