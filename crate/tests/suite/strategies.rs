//! Random calls and rules, and the calls as a profile of each kind.

use crate::generate::{METADATA, Writer, basic_log};
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub struct Call {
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

pub fn calls() -> impl Strategy<Value = Vec<(u32, Call)>> {
    calls_of(
        &["typeck", "mir_built", "analysis", "finish_ongoing_codegen", "naïve", "a\x07b"],
        &[None, Some("kiln::a"), Some("kiln::b::{{closure}}")],
    )
}

pub fn calls_of(
    labels: &'static [&'static str],
    keys: &'static [Option<&'static str>],
) -> impl Strategy<Value = Vec<(u32, Call)>> {
    let kinds = &[
        "Query",
        "GenericActivity",
        "QueryBlocked",
        "IncrementalLoadResult",
        "IncrementalResultHashing",
        "LLVM Pass",
    ][..];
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

pub fn self_profile(calls: &[(u32, Call)]) -> Vec<u8> {
    let (mut writer, mut clocks) = (Writer::new(METADATA), [0, 7, 1 << 40]);
    calls.iter().for_each(|(thread, call)| {
        write_call(&mut writer, call, *thread, &mut clocks[*thread as usize])
    });
    writer.finish()
}

pub fn rules() -> impl Strategy<Value = Vec<(&'static str, char)>> {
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

pub fn rule_text(rules: &[(&str, char)]) -> String {
    let line = |&(verb, letter): &(&str, char)| match verb {
        "collapse-recursion" => format!("{verb}\n"),
        "rename" => format!("{verb} {letter} \"a\"\n"),
        _ => format!("{verb} {letter}\n"),
    };
    rules.iter().map(line).collect()
}

/// A call with its stack, root first, and its times. `end - own_from` is the last of its self time.
struct Placed<'a> {
    thread: u32,
    stack: Vec<&'a Call>,
    start: u64,
    own_from: u64,
    end: u64,
}

/// In the order in which they end.
fn placed(calls: &[(u32, Call)]) -> Vec<Placed<'_>> {
    fn place<'a>(thread: u32, stack: Vec<&'a Call>, now: &mut u64, all: &mut Vec<Placed<'a>>) {
        let call = stack[stack.len() - 1];
        let start = *now + call.gaps.0 % 1000;
        *now = start + 1;
        call.children
            .iter()
            .for_each(|child| place(thread, [&stack[..], &[child]].concat(), now, all));
        let own_from = std::mem::replace(now, *now + 1 + call.gaps.1 % 1000);
        all.push(Placed { thread, stack, start, own_from, end: *now });
    }
    let (mut all, mut now) = (Vec::new(), 0);
    calls.iter().for_each(|(thread, call)| place(*thread, vec![call], &mut now, &mut all));
    all
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    SelfProfile,
    ChromeTrace,
    Xray,
    Perf,
    Folded,
}

pub fn kind() -> impl Strategy<Value = Kind> {
    use Kind::*;
    prop::sample::select(&[SelfProfile, SelfProfile, ChromeTrace, Xray, Perf, Folded][..])
}

/// `position` is among the files of a test, and sets an XRay log's clock apart.
pub fn profile(kind: Kind, calls: &[(u32, Call)], position: usize) -> Vec<u8> {
    let name = |call: &Call| call.label.replace('\x07', "_");
    let all = placed(calls);
    let line = |it: &Placed| {
        let (leaf, weight) = (it.stack[it.stack.len() - 1], it.end - it.own_from);
        match kind {
            Kind::Folded => format!(
                "{} {weight}\n",
                it.stack.iter().map(|it| name(it)).collect::<Vec<_>>().join(";")
            ),
            Kind::Perf => {
                let module =
                    |call: &Call| ["/bin/app", "/lib/liba.so", "inlined"][call.mark as usize % 3];
                let frames =
                    it.stack.iter().rev().map(|it| format!("\t10 {} ({})\n", name(it), module(it)));
                let (thread, frames) = (it.thread, frames.collect::<String>());
                format!("t{thread} 1{thread} 0.{:09}: {weight} cycles:\n{frames}\n", it.end)
            }
            _ => {
                let [ts, dur] = [it.start, it.end - it.start].map(|ns| ns as f64 / 1e3);
                let args = serde_json::json!({ "detail": leaf.key.unwrap_or_default() });
                let event = serde_json::json!({ "ph": "X", "pid": 1, "tid": it.thread, "name": name(leaf), "ts": ts, "dur": dur, "args": args });
                format!("{event},\n")
            }
        }
    };
    match kind {
        Kind::SelfProfile => self_profile(calls),
        Kind::Xray => {
            let id = |it: &Placed| it.stack[it.stack.len() - 1].label.len() as i32;
            let mut records: Vec<_> = all.iter().rev().map(|it| (id(it), it.start)).collect();
            records.extend(all.iter().map(|it| (-id(it), it.end)));
            records.sort_by_key(|&(function, tick)| (tick, function > 0));
            basic_log([2_500_000_000, 2_500_000_000, 700_000_000][position % 3], records)
        }
        Kind::ChromeTrace => format!("[{}", all.iter().map(line).collect::<String>()).into(),
        Kind::Perf | Kind::Folded => all.iter().map(line).collect::<String>().into(),
    }
}
