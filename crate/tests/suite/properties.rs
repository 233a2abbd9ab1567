use crate::generate::{METADATA, Writer};
use crate::self_profile::assert_equals_analyzeme;
use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use selftime::profile::{KeyId, NodeId, Span, Spans};
use selftime::views::file::Analyst;
use selftime::views::{Figure, Grouping, Query, Report};

#[derive(Clone, Debug)]
struct Call {
    kind: &'static str,
    label: &'static str,
    key: Option<&'static str>,
    is_virtual: bool,
    /// Before it, and at its end.
    gaps: (u64, u64),
    /// Two in three are followed by an instant or an integer.
    mark: u64,
    children: Vec<Call>,
}

fn calls() -> impl Strategy<Value = Vec<(u32, Call)>> {
    let kinds = &[
        "Query",
        "GenericActivity",
        "QueryBlocked",
        "IncrementalLoadResult",
        "IncrementalResultHashing",
        "LLVM Pass",
    ][..];
    let labels =
        &["typeck", "mir_built", "analysis", "finish_ongoing_codegen", "naïve", "a\x07b"][..];
    let keys = &[None, Some("kiln::a"), Some("kiln::b::{{closure}}")][..];
    let gap = || prop_oneof![Just(0u64), 1..50u64, Just(1 << 33)];
    let fields = (
        prop::sample::select(kinds),
        prop::sample::select(labels),
        prop::sample::select(keys),
        any::<bool>(),
        (gap(), gap()),
        0..12u64,
    );
    let leaf = fields.prop_map(|(kind, label, key, is_virtual, gaps, mark)| Call {
        kind,
        label,
        key,
        is_virtual,
        gaps,
        mark,
        children: vec![],
    });
    let tree = leaf.clone().prop_recursive(5, 40, 4, move |inner| {
        (leaf.clone(), prop::collection::vec(inner, 1..4))
            .prop_map(|(call, children)| Call { children, ..call })
    });
    prop::collection::vec((0..3u32, tree), 1..6)
}

fn write_call(writer: &mut Writer, call: &Call, thread: u32, now: &mut u64) {
    *now += call.gaps.0;
    let start = *now;
    call.children.iter().for_each(|child| write_call(writer, child, thread, now));
    *now += call.gaps.1;
    let id = if call.is_virtual {
        writer.virtual_id(call.label, call.key)
    } else {
        writer.id(call.label, call.key)
    };
    writer.interval(call.kind, id, thread, start, *now);
    match call.mark {
        0..4 => writer.instant("QueryCacheHit", id, *now),
        4..6 => writer.integer("QueryCacheHitCount", id, call.mark),
        6..8 => writer.integer("ArtifactSize", id, call.mark << 33),
        _ => {}
    }
}

fn self_profile(calls: &[(u32, Call)]) -> Vec<u8> {
    let (mut writer, mut clocks) = (Writer::new(METADATA), [0, 7, 1 << 40]);
    calls.iter().for_each(|(thread, call)| {
        write_call(&mut writer, call, *thread, &mut clocks[*thread as usize])
    });
    writer.finish()
}

fn rules() -> impl Strategy<Value = Vec<(&'static str, char)>> {
    let verbs = &[
        "keep",
        "drop",
        "start-at",
        "stop-at",
        "hide",
        "only",
        "rename",
        "collapse-recursion",
    ][..];
    prop::collection::vec((prop::sample::select(verbs), prop::char::range('a', 'e')), 0..4)
}

fn rule_text(rules: &[(&str, char)]) -> String {
    let line = |&(verb, letter): &(&str, char)| match verb {
        "collapse-recursion" => format!("{verb}\n"),
        "rename" => format!("{verb} {letter} \"a\"\n"),
        _ => format!("{verb} {letter}\n"),
    };
    rules.iter().map(line).collect()
}

/// The rules as their table states them, on one stack of letters.
fn by_the_book(mut stack: Vec<char>, rules: &[(&str, char)]) -> Vec<char> {
    for &(verb, letter) in rules {
        match (verb, stack.iter().position(|&frame| frame == letter)) {
            ("keep", None) | ("drop", Some(_)) => stack.clear(),
            ("start-at", Some(at)) => stack = stack.split_off(at),
            ("stop-at", Some(at)) => stack.truncate(at + 1),
            ("hide", _) => stack.retain(|&frame| frame != letter),
            ("only", _) => stack.retain(|&frame| frame == letter),
            ("rename", _) => {
                stack.iter_mut().filter(|frame| **frame == letter).for_each(|frame| *frame = 'a')
            }
            ("collapse-recursion", _) => stack.dedup(),
            _ => {}
        }
    }
    stack
}

fn folded_text(stacks: impl IntoIterator<Item = (Vec<char>, u32)>) -> String {
    let line = |(stack, weight): (Vec<char>, u32)| {
        format!("{} {weight}\n", stack.iter().map(char::to_string).collect::<Vec<_>>().join(";"))
    };
    stacks.into_iter().map(line).collect()
}

/// Around what 32 bits hold.
fn edgy() -> impl Strategy<Value = u64> {
    prop_oneof![0..9u64, (1 << 30) - 2..(1u64 << 30) + 2, (1 << 32) - 3..(1u64 << 32) + 2]
}

fn perf_frame() -> impl Strategy<Value = String> {
    let addresses = &["0", "7f12ab", "ffffffff8100013e", "6f6e5f6465726168", "12 ab", "7g12"][..];
    let texts =
        &["[unknown] ([unknown])", "f+0x1 (/a)", "f+0x1f (/a)", "f+0x1 (/ab)", "g (mod)"][..];
    (prop::sample::select(addresses), prop::sample::select(texts))
        .prop_map(|(address, text)| format!("{address:>16} {text}"))
}

const SAMPLES: [&str; 10] = [
    "perf/dwarf-srcline.txt",
    "perf/fields-ip-sym.txt",
    "perf/side-band.txt",
    "perf/flat.txt",
    "folded/cg-clif.folded",
    "xray/basic-unwind.xray",
    "xray/fdr-events.xray",
    "xray/fdr-typed-truncated.xray",
    "rustc/cart-clang-time-trace.json.gz",
    "reported/10-mm-threads-recursion-hits.mm_profdata",
];

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn generated_profiles_equal_analyzeme(calls in calls()) {
        assert_equals_analyzeme(&self_profile(&calls));
    }

    #[test]
    fn self_times_add_up_in_every_grouping(calls in calls(), rules in rules(), from in 0..100u32, length in 1..1u64 << 35) {
        let mut analyst = analyst(self_profile(&calls));
        let mut query = with_stacks(&rule_text(&rules));
        (query.filter.from, query.filter.to) = (Some(from.into()), Some((u64::from(from) + length) as f64));
        for grouping in analyst.outline.groupings.clone() {
            let report = report(&mut analyst, &Query { grouping, key_limit: Some(3), ..query.clone() });
            let (weights, tally) = (self_weights(&report), &report.change.tally);
            prop_assert!(weights.values().all(|&weight| weight > 0), "{grouping:?} {weights:?}");
            prop_assert_eq!((weights.values().sum::<i64>(), tally.own.iter().sum::<i64>()), (tally.total, tally.total), "{:?}", grouping);
        }
    }

    #[test]
    fn a_diff_with_itself_is_zero(calls in calls()) {
        let query = Query { grouping: Grouping::Name, ..with_stacks("") };
        let part = analyst(self_profile(&calls)).part(&query).unwrap();
        let report = Report::new(query, vec![part.clone()], vec![part]).unwrap();
        for name in report.listed() {
            prop_assert!(report.one_sided(name).is_none() && Figure::ALL.iter().all(|&figure| report.difference(name, figure) == 0));
        }
    }

    #[test]
    fn rules_do_what_their_table_says_and_stacks_read_back(
        stacks in prop::collection::vec((prop::collection::vec(prop::char::range('a', 'e'), 1..7), 1..100u32), 1..12),
        rules in rules(),
    ) {
        let ours = fold(&report(&mut analyst(folded_text(stacks.clone())), &with_stacks(&rule_text(&rules))));
        let mut expected = std::collections::BTreeMap::new();
        for (stack, weight) in stacks {
            *expected.entry(by_the_book(stack, &rules)).or_insert(0) += weight;
        }
        expected.remove(&vec![]);
        prop_assert_eq!(&ours, &folded_text(expected));
        if !ours.is_empty() {
            prop_assert_eq!(fold(&report(&mut analyst(&ours), &with_stacks(""))), ours);
        }
    }

    #[test]
    fn any_split_into_chunks_gives_the_same_profile(sample in prop::sample::select(&SAMPLES[..]), sizes in prop::collection::vec(1..3000usize, 1..6)) {
        let bytes = bytes(&fixture(sample));
        let [whole, split] = [&[usize::MAX][..], &sizes].map(|sizes| {
            let mut analyst = Analyst::new(sample, only_profile(entries(&bytes, sizes)));
            (fold(&report(&mut analyst, &with_stacks(""))), analyst.outline.notices)
        });
        prop_assert_eq!(whole, split);
    }

    #[test]
    fn spans_come_back_as_they_went_in(steps in prop::collection::vec((edgy(), edgy(), 1..3000usize), 1..8)) {
        let (mut spans, mut expected, mut end) = (Spans::default(), Vec::new(), u64::MAX / 2);
        for (gap, duration, count) in steps {
            for _ in 0..count {
                end += gap;
                let id = expected.len() as u32;
                expected.push(Span { start: end - duration, end, node: NodeId(id), key: KeyId(!id) });
                spans.push(expected[id as usize]);
            }
        }
        prop_assert!((0..spans.len()).all(|at| spans.get(at) == expected[at]));
        prop_assert_eq!(spans.into_vec(), expected);
    }

    #[test]
    fn perf_callers_read_as_they_would_alone(stacks in prop::collection::vec(prop::collection::vec(perf_frame(), 1..6), 1..30)) {
        // Lines that start with spaces are parsed one by one, and those with a tab are looked up.
        let [quick, plain] = ["\t", "  "].map(|indent| {
            let sample = |frames: &Vec<String>| format!("app 7 1.000000: 3 cycles:\n{indent}{}\n\n", frames.join(&format!("\n{indent}")));
            let mut analyst = analyst(format!("app 7 1.000000: 3 cycles:\n\t1234 f (/a)\n\n{}", stacks.iter().map(sample).collect::<String>()));
            ["", "hide @kernel"].map(|rules| fold(&report(&mut analyst, &with_stacks(rules))))
        });
        prop_assert_eq!(quick, plain);
    }

    #[test]
    fn damaged_bytes_never_panic(sample in prop::sample::select(&SAMPLES[..]), damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..20)) {
        let mut bytes = bytes(&fixture(sample));
        bytes.truncate(3000);
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        prop_assert!(crate::exercise::everything(&bytes, "") <= 2);
    }

    #[test]
    fn percentiles_are_those_of_a_sorted_list(mut durations in prop::collection::vec(0..1000u64, 1..300)) {
        let mut row = selftime::views::Row::default();
        row.durations = durations.clone();
        row.take_percentiles();
        durations.sort_unstable();
        let count = durations.len();
        let expected = [0, count / 2, count * 9 / 10, count * 99 / 100, count - 1].map(|index| durations[index] as i64);
        prop_assert_eq!([Figure::Min, Figure::Median, Figure::P90, Figure::P99, Figure::Max].map(|figure| row[figure]), expected);
    }
}
