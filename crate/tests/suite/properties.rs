use crate::self_profile::assert_equals_analyzeme;
use crate::strategies::{calls, rule_text, rules, self_profile};
use crate::support::*;
use proptest::prelude::*;
use selftime::inputs::{Grouping, Query};
use selftime::query::Figure;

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

fn perf_frame() -> impl Strategy<Value = String> {
    let addresses = &["0", "7f12ab", "ffffffff8100013e", "6f6e5f6465726168", "12 ab", "7g12"][..];
    let texts =
        &["[unknown] ([unknown])", "f+0x1 (/a)", "f+0x1f (/a)", "f+0x1 (/ab)", "g (mod)"][..];
    (prop::sample::select(addresses), prop::sample::select(texts))
        .prop_map(|(address, text)| format!("{address:>16} {text}"))
}

const SAMPLES: [&str; 11] = [
    "rustc/build-before/till-0025643.mm_profdata.gz",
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
    #![proptest_config(seeded())]

    #[test]
    fn generated_profiles_equal_analyzeme(calls in calls()) {
        assert_equals_analyzeme(&self_profile(&calls));
    }

    #[test]
    fn self_times_add_up_in_every_grouping(calls in calls(), rules in rules(), from in 0..100u32, length in 1..1u64 << 35) {
        let mut loaded = load(self_profile(&calls));
        let mut query = with_stacks(&rule_text(&rules));
        (query.filter.from, query.filter.to) = (Some(from.into()), Some((u64::from(from) + length) as f64));
        for grouping in <Grouping as clap::ValueEnum>::value_variants().iter().copied() {
            let report = report(&mut loaded, &Query { grouping, key_limit: Some(3), ..query.clone() });
            let (weights, sums) = (self_weights(&report), &report.change.sums);
            prop_assert!(weights.values().all(|&weight| weight > 0), "{grouping:?} {weights:?}");
            prop_assert_eq!((weights.values().sum::<i64>(), sums.self_weights.iter().sum::<i64>()), (sums.total, sums.total), "{:?}", grouping);
        }
    }

    #[test]
    fn a_diff_with_itself_is_zero(calls in calls()) {
        let query = Query { grouping: Grouping::Name, ..with_stacks("") };
        let report = diff([&calls; 2].map(|calls| load(self_profile(calls))), &query);
        for name in report.listed() {
            prop_assert!(report.only_side(name).is_none() && Figure::ALL.iter().all(|&figure| report.difference(name, figure) == 0));
        }
    }

    #[test]
    fn rules_do_what_their_table_says_and_stacks_read_back(
        stacks in prop::collection::vec((prop::collection::vec(prop::char::range('a', 'e'), 1..7), 1..100u32), 1..12),
        rules in rules(),
    ) {
        let ours = fold(&report(&mut load(folded_text(stacks.clone())), &with_stacks(&rule_text(&rules))));
        let mut expected = std::collections::BTreeMap::new();
        for (stack, weight) in stacks {
            *expected.entry(by_the_book(stack, &rules)).or_insert(0) += weight;
        }
        expected.remove(&vec![]);
        prop_assert_eq!(&ours, &folded_text(expected));
        if !ours.is_empty() {
            prop_assert_eq!(fold(&report(&mut load(&ours), &with_stacks(""))), ours);
        }
    }

    #[test]
    fn any_split_into_chunks_gives_the_same_profile(sample in prop::sample::select(&SAMPLES[..]), sizes in prop::collection::vec(1..3000usize, 1..6)) {
        let bytes = bytes(&fixture(sample));
        let [whole, split] = [&[usize::MAX][..], &sizes].map(|sizes| {
            let mut loaded = only_profile(entries(sample, &bytes, sizes));
            (fold(&report(&mut loaded, &with_stacks(""))), loaded.outline.notices, loaded.outline.fingerprint)
        });
        prop_assert_eq!(whole, split);
    }

    #[test]
    fn perf_callers_read_as_they_would_alone(stacks in prop::collection::vec(prop::collection::vec(perf_frame(), 1..6), 1..30)) {
        // Lines that start with spaces are parsed one by one, and those with a tab are looked up.
        let [quick, plain] = ["\t", "  "].map(|indent| {
            let sample = |frames: &Vec<String>| format!("app 7 1.000000: 3 cycles:\n{indent}{}\n\n", frames.join(&format!("\n{indent}")));
            let mut loaded = load(format!("app 7 1.000000: 3 cycles:\n\t1234 f (/a)\n\n{}", stacks.iter().map(sample).collect::<String>()));
            ["", "hide @kernel"].map(|rules| fold(&report(&mut loaded, &with_stacks(rules))))
        });
        prop_assert_eq!(quick, plain);
    }

    #[test]
    fn damaged_bytes_are_refused_or_add_up_in_every_view(sample in prop::sample::select(&SAMPLES[..]), damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..20)) {
        let mut bytes = bytes(&fixture(sample));
        bytes.truncate(3000);
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        crate::exercise::check_every_view(&bytes, "");
    }

}
