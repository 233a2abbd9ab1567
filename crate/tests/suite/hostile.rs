//! Cut, damaged and oversized input.

use crate::containers::gzip;
use crate::exercise::check_every_view;
use crate::generate::{METADATA, Writer, basic_log, xray_header};
use crate::support::*;
use measureme::{StringComponent, StringId};

/// Under a cap of 1 GB of address space and 60 seconds of processor time, where the system has one.
fn capped(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    if !cfg!(target_os = "linux") {
        return piped(&arguments.split(' ').collect::<Vec<_>>(), input);
    }
    let script = format!("ulimit -v 1000000; ulimit -t 60; exec \"$0\" {arguments}");
    run_command(
        std::process::Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_selftime")]),
        input.as_ref(),
    )
}

#[test]
fn every_sample_cut_anywhere_is_partial_or_refused() {
    let is_sample = |path: &String| {
        ![
            "expect",
            "/src/",
            "repeat/",
            "build-",
            "stackcollapse",
            "fields/",
            "title-with",
            "bad-checksum",
        ]
        .iter()
        .any(|part| path.contains(part))
    };
    for path in files_under(&fixture("")).into_iter().filter(is_sample) {
        let whole = bytes(&path);
        let format = check_every_view(&whole, "").pop().map(|outline| outline.origin.format);
        let size = |length: usize| {
            let outline = check_every_view(&whole[..length.min(whole.len())], "").pop()?;
            // Folded stacks have no records to count.
            let weight = outline.events[0].weight as u64;
            let records =
                outline.records + outline.others.iter().map(|it| it.1.records).sum::<u64>();
            let size = if records > 0 { records } else { weight };
            // The first two words of perf's text are also a stack and a count.
            (Some(outline.origin.format) == format).then_some(size)
        };
        let cuts = if whole.len() > 100_000 { 3 } else { 23 };
        let mut lengths: Vec<usize> =
            (1..=cuts + 1).map(|cut| whole.len() * cut / (cuts + 1)).chain([3, 9, 33]).collect();
        lengths.sort_unstable();
        // Once a cut file opens, every longer one does, and holds no less.
        let sizes: Vec<Option<u64>> = lengths.into_iter().map(size).collect();
        assert!(sizes.is_sorted(), "{path}: {sizes:?}");
        // These have their tables, their times or a checksum last.
        let needs_its_end = ["go-", "firefox", "samply", ".speedscope", ".selftime"]
            .iter()
            .any(|it| path.contains(it));
        let is_long = !needs_its_end && sizes.last().is_some_and(|size| *size > Some(20));
        assert!(!is_long || sizes[sizes.len() - 2].is_some(), "{path} gives nothing of its start");
    }
}

#[test]
fn a_cut_is_never_silent_where_it_can_be_told() {
    for name in [
        "rustc/shop-default.mm_profdata.gz",
        "rustc/cart-clang-time-trace.json.gz",
        "xray/fdr-single.xray",
        "xray/basic-single.xray",
        "xray/trace-v5.yaml",
    ] {
        let whole = bytes(&fixture(name));
        for length in (1..10).map(|tenth| (whole.len() * tenth / 10) | 1) {
            let result = piped(&["summarize", "-"], &whole[..length]);
            assert!(result.err.contains("cut short"), "{name} at {length}: {}", result.err);
        }
    }
}

#[test]
fn stacks_100_000_deep_work_in_every_view() {
    const DEPTH: u64 = 100_000;
    let folded = format!("{}leaf 1\n", "f;g;".repeat(DEPTH as usize / 2));
    let perf = format!("app 1 1.000000: 5 cycles:\n{}\n", "\t 10 f (/a)\n".repeat(DEPTH as usize));
    // All the time is in the leaf, or the folded export alone would be 10 GB.
    let xray = basic_log(1000, (0..DEPTH).map(|_| (1, 0)).chain((0..DEPTH).map(|_| (-1, 9))));
    let mut writer = Writer::new(METADATA);
    let id = writer.id("typeck", Some("kiln::f"));
    (0..DEPTH).for_each(|_| writer.interval("Query", id, 1, 0, 9));
    for input in [folded.into_bytes(), perf.into_bytes(), xray, writer.finish()] {
        for rules in ["", "hide g\nstart-at x"] {
            assert_eq!(check_every_view(&input, rules).len(), 1);
        }
        assert!(
            capped("chart - --inverted", &input).ok().matches("<rect").count() > DEPTH as usize
        );
    }
}

#[test]
fn lines_and_stacks_past_their_limits_are_refused() {
    capped("fold -", format!("a;b 1\n{} 1\n", "x".repeat(65 << 20))).fails(1, "longer than 64 MiB");
    capped("fold -", format!(r#"[{{"ph":"X","name":"{}"#, "x".repeat(65 << 20)))
        .fails(1, "longer than 64 MiB");
    capped("fold -", format!("{}f 1\n", "f;".repeat(1_000_001))).fails(1, "1,000,000 frames deep");
    capped("fold -", basic_log(1, (0..1_000_001).map(|tick| (1, tick))))
        .fails(1, "1,000,000 frames deep");
}

#[test]
fn strings_that_expand_without_end_are_refused() {
    for is_label in [true, false] {
        let mut writer = Writer::new(METADATA);
        let mut bomb = writer.string("ha");
        for _ in 0..60 {
            bomb =
                writer.strings.alloc(&[StringComponent::Ref(bomb), StringComponent::Ref(bomb)][..]);
        }
        let id = if is_label {
            bomb
        } else {
            writer
                .strings
                .alloc(&[StringComponent::Value("typeck\x1e"), StringComponent::Ref(bomb)][..])
        };
        writer.interval("Query", id, 1, 0, 1);
        capped("summarize - --by key", writer.finish()).fails(1, "expand past the limit");
    }
}

#[test]
fn containers_past_their_limits_are_refused() {
    let nested = (0..9).fold(b"a 1\n".to_vec(), |inner, _| gzip(&inner));
    capped("fold -", nested).fails(1, "nested more than 8 deep");
    let comments = gzip(format!("# {}\n", "x".repeat(1 << 20)).repeat(8).as_bytes());
    let bomb = gzip(&[gzip(b"a;b 1\n"), comments.repeat(300)].concat());
    capped("fold -", bomb).fails(1, "unpacks to more than 1 GiB");
}

#[test]
fn claimed_sizes_and_ids_allocate_nothing() {
    let mut writer = Writer::new(METADATA);
    let (label, far) = (writer.string("typeck"), StringId::new_virtual(100_000_000u32));
    writer.strings.map_virtual_to_concrete_string(far, label);
    writer.interval("Query", far, u32::MAX, 0, 5);
    writer.interval("Query", StringId::new(u64::MAX), 0, 0, 1);
    assert_eq!(
        capped("fold -", writer.finish()).ok(),
        "rustc;<unnamed activity> 1\nrustc;typeck 5\n"
    );
    capped("fold -", b"MMPD\x09\0\0\0\0\xff\xff\xff\xff").fails(1, "damaged at byte 8");
    capped("fold -", [xray_header(5, 1, 1, 0), vec![0x0F], vec![0xFF; 40]].concat())
        .fails(1, "cut short");
    capped("fold -", [xray_header(1, 1, 1, u64::MAX), vec![0x01; 40]].concat())
        .fails(1, "cut short");
    assert_eq!(
        capped("fold -", basic_log(1, [(i32::MAX, 0), (-i32::MAX, 1)])).ok(),
        "#2147483647 1\n"
    );
    capped("fold -", basic_log(1, [(1, 0), (-1, u64::MAX)])).fails(1, "2^62");
}

#[test]
fn rules_past_their_limits_are_refused() {
    let with = |rules: String| {
        capped(&format!("fold {} --rules -", fixture("folded/cg-clif.folded")), rules)
    };
    with(r"keep /((\w{100}){100}){100}/".to_owned()).fails(1, "4 MiB");
    with("hide /a/\n".repeat(257)).fails(1, "256 regular expressions");
    with("hide a\n".repeat(1001)).fails(1, "1000 rules");
    with("rename /./ \"$0$0$0$0\"\n".repeat(40)).fails(1, "limit");
}
