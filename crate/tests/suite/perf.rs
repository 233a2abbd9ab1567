use crate::support::*;

fn perf(name: &str) -> String {
    fixture(&format!("perf/{name}.txt"))
}

#[track_caller]
fn count_and_period(path: &str, event: &[&str]) -> (i64, i64) {
    let result = run(&[&["summarize", path, "--format", "json"], event].concat());
    assert!(!result.err.contains("Skipped") || path.contains("weird"), "{}", result.err);
    let table = result.rows();
    (table.sum("count"), table.sum("self"))
}

#[test]
fn every_shape_gives_its_samples_and_periods() {
    let files = [
        ("callgraph-threads header-pid-tid-ns full-signatures mangled crlf", 43, 86_172_344),
        ("fields-no-dso fields-ip-sym", 43, 43),
        ("callgraph-kernel", 22, 22_066_198),
        ("flat flat-srcline", 46, 92_184_368),
        ("dwarf-inlined dwarf-srcline", 15, 30_060_120),
        ("mixed-events", 10, 2524),
        ("group-read", 3, 6_026_629),
        ("tracepoints-callgraph tracepoints-flat", 32, 32),
        ("side-band", 4, 20_100_500),
        ("dso-spaces", 10, 20_040_080),
        ("dso-deleted comm-digits", 5, 10_020_040),
        ("event-terms", 2, 4_000_000),
        ("data-addr", 22, 440),
        ("hhvm-callgraph", 22, 22),
        ("hhvm-flat", 46, 46),
    ];
    for (names, samples, period) in files {
        names.split(' ').for_each(|name| {
            assert_eq!(count_and_period(&perf(name), &[]), (samples, period), "{name}")
        });
    }
    assert_eq!(count_and_period(&perf("mixed-events"), &["--event", "cpu-clock"]), (9, 18_036_072));
    run(&["summarize", &perf("mixed-events"), "--event", "cycles"])
        .fails(1, "page-faults:u, cpu-clock:u");
}

#[test]
#[ignore = "needs ../shared"]
fn public_files_give_their_samples() {
    let flamegraph = [
        ("cycles-instructions-01.txt", 333),
        ("dd-stacks-01.txt", 11),
        ("funcab-cmd-01.txt", 169),
        ("iperf-stacks-pidtid-01.txt", 201),
        ("java-stacks-01.txt", 46),
        ("java-stacks-02.txt", 2),
        ("rust-Yamakaky-dcpu.txt", 58),
        ("vertx-stacks-01.txt.gz", 286),
    ];
    let inferno = [
        ("cpp-stacks-std-function", 46),
        ("empty-line", 2),
        ("java-inline", 22),
        ("single-line-stacks", 1),
        ("versioned-vmlinux", 1),
        ("weird-stack-line", 2),
    ];
    let flamegraph = flamegraph.map(|(name, samples)| (format!("flamegraph/perf-{name}"), samples));
    for (name, samples) in flamegraph
        .into_iter()
        .chain(inferno.map(|(name, samples)| (format!("inferno/{name}.txt"), samples)))
    {
        assert_eq!(count_and_period(&shared(&format!("public/{name}")), &[]).0, samples, "{name}");
    }
    let rust = run(&["fold", &shared("public/flamegraph/perf-rust-Yamakaky-dcpu.txt")]).ok();
    assert!(rust.contains("<impl core::cmp::PartialOrd for usize>::lt") && !rust.contains('$'));
}

#[test]
fn reported_faults_are_absent() {
    for name in ["01-perf-thread-names", "03-perf-period-and-events", "04-perf-no-callgraph"] {
        assert_eq!(
            run(&["fold", &fixture(&format!("reported/{name}.perf.txt"))]).ok(),
            expected_stacks(name)
        );
    }
    run(&["fold", &fixture("reported/04-perf-no-callgraph.perf.txt")]).says("No call stacks").ok();
}

#[test]
fn one_recording_reads_alike_however_it_was_printed() {
    let fold = |name| run(&["fold", &perf(name)]).ok();
    let stacks = fold("callgraph-threads");
    for whole in [
        "io: [3] 4/5;",
        "pool 12 worker;",
        ";(anonymous namespace)::checksum;",
        ";store::Table<long, unsigned int>::operator();",
    ] {
        assert!(stacks.contains(whole), "{whole}");
    }
    for name in ["header-pid-tid-ns", "crlf"] {
        assert_eq!(fold(name), stacks, "{name}");
    }
    // Demanglers spell a literal operator in their own ways.
    let others =
        |stacks: &str| stacks.lines().filter(|line| !line.contains("_rounds")).collect::<String>();
    assert_eq!(others(&fold("mangled")), others(&stacks));
    assert_eq!(fold("dwarf-srcline"), fold("dwarf-inlined"));
    assert_eq!(fold("flat-srcline"), fold("flat"));
    assert!(fold("hhvm-flat").contains("io: [3] 4/5;spin"));
    let clean = text(&perf("callgraph-threads"));
    for pasted in [
        clean.replace('\t', "    "),
        clean.replace('\t', ""),
        clean.replace('\n', "\n\n"),
        clean.replace("\n\n", "\n"),
    ] {
        assert_eq!(piped(&["fold", "-"], pasted).ok(), stacks);
    }
    assert_eq!(
        piped(&["fold", "-"], format!("My profile\n\n{clean}")).says("line 1: My profile").ok(),
        stacks
    );
}

#[test]
fn a_title_with_a_colon_is_no_sample() {
    for name in ["callgraph-threads", "hhvm-callgraph", "flat"] {
        let titled =
            piped(&["fold", "-"], format!("Profile of run 3: slow\n\n{}", text(&perf(name))));
        assert!(!titled.err.contains("--event"), "{}", titled.err);
        assert_eq!(titled.says("line 1: Profile").ok(), run(&["fold", &perf(name)]).ok());
    }
}

#[test]
fn fields_may_be_missing() {
    let cases = [
        (
            "workload 17980 \n\t 2351a spin\n\t 23a68 main\n\nworkload 17980 \n\n",
            "workload 1\nworkload;main;spin 1\n",
        ),
        ("        workload 17980      5646459274f8 spin\n", "workload;spin 1\n"),
        ("     5646459274f8 spin\n     5646459274f9 fib\n", "fib 1\nspin 1\n"),
        (
            "app    2004008 cycles: \n\t 2351a [unknown] (/lib/libc.so.6)\n\t 0 [unknown] ([unknown])\n",
            "app;[unknown];[libc.so.6] 2004008\n",
        ),
        (
            "app  1234 [000] U      1.000000:          7 cycles: \n\t 2351a <(A, B) as T>::f+0x1 (/a)\n ilen: 3 insn: 48 31 f2\n",
            "app;<(A, B) as T>::f 7\n",
        ),
        (
            "             cc1  1234     1.000000:          7 cycles:            401000 f+0x1 (/a) ilen: 3 insn: 48 31 f2\n",
            "cc1;f 7\n",
        ),
    ];
    for (text, stacks) in cases {
        let result = piped(&["fold", "-"], text);
        assert!(!result.err.contains("Skipped"), "{text}: {}", result.err);
        assert_eq!(result.ok(), stacks);
    }
}

#[test]
fn threads_processes_modules_and_kinds_can_be_selected() {
    let file = perf("header-pid-tid-ns");
    let by_name = run(&["fold", &file, "--thread", "pool 12 worker"]).ok();
    assert!(by_name.lines().all(|line| line.starts_with("pool 12 worker;")));
    assert_eq!(run(&["fold", &file, "--thread", "17982"]).ok(), by_name);
    assert_eq!(rows(&["summarize", &file, "--process", "17980"]).sum("count"), 43);
    assert_eq!(
        rows(&["summarize", &perf("dso-spaces"), "--by", "module"]).get("app 2 (x86)", "self"),
        20_040_080
    );

    let user = rows(&["summarize", &perf("callgraph-kernel"), "--preset", "no-kernel"]);
    assert!(
        user.0.iter().all(|row| row["place"] != "[kernel.kallsyms]")
            && user.sum("self") == 22_066_198
    );
    let [plain, with_lines] = ["dwarf-inlined", "dwarf-srcline"]
        .map(|name| piped(&["fold", &perf(name), "--rules", "-"], "only @inlined").ok());
    assert!(!plain.is_empty() && plain == with_lines);
}

#[test]
fn the_raw_form_has_every_sample() {
    assert_eq!(run(&["raw", &perf("raw-event")]).ok(), text(&perf("raw-event.expected")));
    let samples = |name| {
        run(&["raw", &perf(name)]).ok().lines().filter(|line| !line.starts_with("0x")).count()
    };
    assert_eq!(["hhvm-flat", "mixed-events", "tracepoints-flat"].map(samples), [46, 19, 0]);
    let names = run(&["raw", &perf("full-signatures")]).ok();
    assert_eq!(names, run(&["raw", &perf("callgraph-threads")]).ok());
}

#[test]
fn other_units_and_formats_are_refused_with_the_reason() {
    run(&["diff", &perf("flat"), &perf("data-addr")]).fails(1, "Different units");
    piped(&["summarize", "-"], b"PERFILE2\x68\0\0\0").fails(1, "before its first record");
}

/// Each section is what perf 6.1 printed for the same samples.
#[test]
fn every_field_can_be_added_or_left_out() {
    for (name, stack, samples) in [("stacks", "main;bake", 3), ("flat", "bake", 2)] {
        let all = text(&perf(&format!("fields/{name}")));
        for (fields, text) in all.split("=== -F ").skip(1).filter_map(|it| it.split_once('\n')) {
            let is_change = fields.starts_with(['+', '-']);
            let has = |field| {
                if is_change { fields != format!("-{field}") } else { fields.contains(field) }
            };
            let root = if has("comm") { "oven;" } else { "" };
            let weight = if has("period") { 4_000_000 * samples } else { samples };
            let result = piped(&["fold", "-"], text);
            assert!(
                result.err.lines().all(|it| it.contains("No call stacks")),
                "{fields}: {}",
                result.err
            );
            assert_eq!(result.ok(), format!("{root}{stack} {weight}\n"), "{fields}");
        }
    }
}

/// These need hardware that counts them, so they follow perf's and simpleperf's source.
#[test]
fn branches_counts_and_simpleperfs_forms_are_read() {
    let header = "app 7 [001] 9.000001: 5 cycles:";
    let cases = [
        format!("{header} \n\t 10 f (/a)\n 0x401000/0x402000/P/-/-/0  0x402000/0x401000/M/-/-/3 \n"),
        format!("{header} \n\t 10 f (/a)\n f+0x1/g+0x2/P/-/-/0 \n"),
        format!("{header} \n\t 10 f (/a)\n\t IPC: 0.50 (10/20) \n"),
        format!("   {header}           401000 f (/a) f+0x1(/a)/g+0x2(/a)/P/-/-/0 \n"),
        format!("   {header}           401000 f (/a)\t IPC: 0.50 (10/20) \n"),
        "app\t7/7 [001] 9.000001: 5 cycles:\n\t              10 f (/a)\n\ttracing data:\n\t\tnext_pid : 8\n".to_owned(),
        "app\t7 [001] 9.1:\t\t5 cycles:\nffffff8008082000\tf (/a)\n".to_owned(),
    ];
    for text in cases {
        let result = piped(&["fold", "-"], text.repeat(2));
        assert!(!result.err.contains("Skipped"), "{text}: {}", result.err);
        assert_eq!(result.ok(), "app;f 10\n", "{text}");
    }
}

#[test]
fn each_kind_of_core_can_be_chosen_and_their_sum_pairs_with_another_machines() {
    let hybrid = fixture("reported/20-perf-hybrid-cores.txt");
    assert_eq!(run(&["fold", &hybrid, "--event", "cpu_atom"]).ok(), "oven;main;knead 30\n");
    let plain = "oven 1 1.000000: 30 cycles:P: \n\t 10 bake (/opt/oven/bin/oven)\n";
    assert_eq!(piped(&["diff", "-", &hybrid, "--format", "json"], plain).rows().sum("self"), 8000);
}

#[test]
fn what_perf_says_on_standard_error_is_no_sample_and_a_loss_fails_the_gate() {
    for name in ["callgraph-threads", "flat", "hhvm-callgraph"] {
        let (clean, path) = (text(&perf(name)), perf(name));
        let noisy = format!(
            "{clean}Warning:\nProcessed 9 events and lost 2 chunks!\n\nCheck IO/CPU overload!\n"
        );
        let result = piped(&["fold", "-"], &noisy).says("incomplete: ").says("lost 2 chunks");
        assert!(!result.err.contains("--event"), "{}", result.err);
        assert_eq!(result.ok(), run(&["fold", &path]).ok());
        assert_eq!(
            piped(&["diff", &path, "-", "--fail-above", "5"], &noisy).says("Undecided").status,
            1
        );
    }
}

#[test]
fn joined_or_coloured_text_reads_alike_and_a_ci_log_is_named() {
    for name in ["callgraph-threads", "flat"] {
        let clean = text(&perf(name));
        let twice = piped(&["fold", "-"], clean.repeat(2)).ok();
        let coloured = clean.replace("spin", "\x1b[01;31m\x1b[Kspin\x1b[m\x1b[K");
        for saved in [
            format!("\u{feff}{clean}").repeat(2),
            coloured.repeat(2),
            clean.repeat(2).replace('\n', "\r"),
        ] {
            assert_eq!(piped(&["fold", "-"], saved).ok(), twice);
        }
        for stamp in
            ["2027-01-02T12:33:59.0000001Z ", "[12:33:59] ", "test\tRun\t2027-01-02T12:33:59.1Z "]
        {
            let log: String = clean.lines().map(|line| format!("{stamp}{line}\n")).collect();
            piped(&["fold", "-"], log).fails(1, "timestamp");
        }
    }
}

#[test]
fn a_control_byte_is_part_of_a_name() {
    let line =
        "           a\x01b 7 9.000001: 5 cycles:           401000 \x01f with a long name (/a)\n";
    assert!(piped(&["fold", "-"], line).ok().ends_with("f with a long name 5\n"));
}
