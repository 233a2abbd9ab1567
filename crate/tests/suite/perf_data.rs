//! Programs are recorded with the real perf, and what it prints of the same file is the answer.

use crate::support::*;
use selftime::import::Input;
use selftime::inputs::{describe, importer};
use std::collections::BTreeMap;
use std::process::Command;

const FLAGS: &str =
    "-O1 -g -fno-omit-frame-pointer -fno-optimize-sibling-calls -pthread -fPIE -pie";

/// A folder with the sources of the programs. It is their home, so that perf's cache is there too.
struct Bench {
    _folder: tempfile::TempDir,
    path: String,
}

impl Bench {
    /// Nothing where perf may not record.
    fn new() -> Option<Self> {
        let names = ["family.c", "library.c", "ledger.cpp", "words.rs"];
        let sources = names.map(|name| bytes(&fixture(&format!("perf/src/{name}"))));
        let (folder, path) =
            folder(&Vec::from_iter(names.into_iter().zip(sources.iter().map(|it| &it[..]))));
        let bench = Self { _folder: folder, path };
        let trial = bench
            .command("sh")
            .args(["-c", "perf record -q -e cpu-clock -o trial true && rm trial"])
            .output();
        let works = trial.is_ok_and(|it| it.status.success());
        works.then_some(bench).or_else(|| {
            eprintln!("perf is not installed, or may not record");
            None
        })
    }

    fn with_family() -> Option<Self> {
        let bench = Self::new()?;
        bench.shell(&format!("cc {FLAGS} -shared -fPIC library.c -o libeach.so"));
        bench.build_family();
        Some(bench)
    }

    fn build_family(&self) {
        self.shell(&format!("cc {FLAGS} family.c -o family -L. -leach -Wl,-rpath,$PWD"));
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.path).env("PERF_BUILDID_DIR", format!("{}/cache", self.path));
        command
    }

    #[track_caller]
    fn shell(&self, line: &str) {
        let line = line.replace("perf ", "perf --buildid-dir $PERF_BUILDID_DIR ");
        run_command(self.command("sh").args(["-ec", &line]), b"").ok();
    }

    fn record(&self, name: &str, flags: &str, program: &str) {
        let output = if name == "pipe" { "- > pipe" } else { name };
        self.shell(&format!("perf record -q -F 2000 {flags} -o {output} ./{program}"));
    }

    fn run(&self, line: &str) -> Run {
        run_command(self.command(env!("CARGO_BIN_EXE_selftime")).args(line.split(' ')), b"")
    }

    fn rows(&self, line: &str) -> Rows {
        self.run(&format!("{line} --format json")).rows()
    }

    /// The share of the weight that has the same stack as in perf's text. The totals have to be equal.
    #[track_caller]
    fn agreement(&self, name: &str, event: &str) -> f64 {
        self.shell(&format!("perf script --no-inline -i {name} > text"));
        // Versions of perf differ in what they call the stubs of a library's functions.
        std::fs::write(format!("{}/rules", self.path), "rename /@plt$|^_init$/ stub").unwrap();
        let [theirs, ours] = ["text", name].map(|input| {
            let stacks = self
                .run(&format!("fold {input} --event {event} --preset no-inlined --rules rules"));
            let line = |line: &str| {
                line.rsplit_once(' ').map(|it| (it.0.to_owned(), it.1.parse().unwrap()))
            };
            BTreeMap::<String, u64>::from_iter(stacks.ok().lines().filter_map(line))
        });
        let total: u64 = theirs.values().sum();
        assert_eq!(ours.values().sum::<u64>(), total);
        let shared = |(stack, weight): (&String, &u64)| {
            let own = ours.get(stack).copied().unwrap_or(0);
            if own != *weight {
                eprintln!("{name}: {own} for perf's {weight} in {stack}");
            }
            own.min(*weight)
        };
        theirs.iter().map(shared).sum::<u64>() as f64 / total as f64
    }

    #[track_caller]
    fn assert_as_perf(&self, program: &str) {
        self.record("pointers", "-e cpu-clock -g", program);
        assert_eq!(self.agreement("pointers", "cpu-clock"), 1.0);
        // perf cannot unwind a process that has had the same library at two addresses.
        self.record("dwarf", "-e cpu-clock --call-graph dwarf", &format!("{program} without-exec"));
        assert!(self.agreement("dwarf", "cpu-clock") >= 0.99);
    }
}

#[test]
fn c_with_a_library_threads_a_fork_and_an_exec() {
    let Some(bench) = Bench::with_family() else { return };
    bench.assert_as_perf("family");
    let stacks = bench.run("fold dwarf --preset no-kernel");
    assert!(stacks.ok().contains(&format!(";worker;{}each;step;shuffle ", "descend;".repeat(10))));
    bench.shell("strip family libeach.so; rm -r cache");
    bench.assert_as_perf("family");
    bench.run("summarize dwarf").says("family: it is stripped");
}

#[test]
fn cpp() {
    let Some(bench) = Bench::new() else { return };
    bench.shell(&format!("c++ {FLAGS} ledger.cpp -o ledger"));
    bench.assert_as_perf("ledger");
    assert!(bench.rows("summarize pointers").get("books::Ledger<long>::post", "total") > 0);
}

#[test]
fn rust() {
    let Some(bench) = Bench::new() else { return };
    bench.shell("rustc -O -g -Cforce-frame-pointers words.rs");
    bench.assert_as_perf("words");
    assert_eq!(
        bench.rows("summarize pointers").row("words::tally")["place"],
        format!("{}/words.rs:6", bench.path)
    );
}

#[test]
fn every_layout_gives_what_perf_prints() {
    let Some(bench) = Bench::with_family() else { return };
    for (name, flags, event) in [
        ("pipe", "-e cpu-clock -g", "cpu-clock"),
        ("packed", "-e cpu-clock -g -z", "cpu-clock"),
        ("flat", "-e cpu-clock", "cpu-clock"),
        ("ids", "-e cpu-clock -g --buildid-mmap", "cpu-clock"),
        ("events", "-e cpu-clock,page-faults -g", "page-faults"),
        ("group", "-e '{cpu-clock,page-faults}:S' -g", "page-faults"),
    ] {
        bench.record(name, flags, "family");
        assert_eq!(bench.agreement(name, event), 1.0, "{name}");
    }
    bench.shell("gzip -k events");
    assert_eq!(bench.run("fold events.gz").ok(), bench.run("fold events").ok());
    // A recording and its text are one.
    bench.shell("perf script -i flat > text");
    assert_eq!(bench.run("fold flat text").says("counts once").ok(), bench.run("fold text").ok());
}

#[test]
fn names_come_only_from_the_build_that_was_recorded() {
    let Some(bench) = Bench::with_family() else { return };
    bench.record("data", "-e cpu-clock:u -g", "family");
    bench.record("packed", "-e cpu-clock:u -g -z", "family");
    let named = bench.run("fold data").ok().to_owned();
    bench.run("save data -o report").ok();
    bench.shell("mkdir kept; cp family kept/renamed; objcopy --only-keep-debug family kept/info; tar czf kept.tgz kept/renamed");
    bench.shell("sleep 0.1; sed -i s/descend/fall/ family.c");
    bench.build_family();
    assert_eq!(bench.run("fold data").ok(), named, "from perf's cache");
    bench.shell("rm -r cache");
    for recording in ["data", "packed"] {
        let result = bench.run(&format!("fold {recording}"));
        let stacks = result.says("built again since").ok();
        assert!(stacks.contains("[family]") && !stacks.contains("fall") && stacks.contains("stir"));
    }
    assert_eq!(bench.run("fold data family").says("another build").status, 1);
    for inputs in ["data kept/renamed", "data kept/info", "data kept.tgz", "report"] {
        assert_eq!(bench.run(&format!("fold {inputs}")).ok(), named, "{inputs}");
    }
    bench.shell("strip kept/renamed -o family; cp kept/info family.debug");
    assert_eq!(bench.run("fold data").ok(), named, "from the debug file beside it");
}

#[test]
fn a_recording_that_was_killed_or_lost_samples_is_incomplete() {
    let Some(bench) = Bench::with_family() else { return };
    bench.shell("perf record -q -e cpu-clock -F 4000 -g -m 8 -o killed sh -c './family; kill -9 $PPID' || true");
    assert!(
        bench
            .run("fold killed")
            .says("incomplete: killed: perf was killed")
            .ok()
            .contains("descend")
    );
    bench.shell("perf record -q -e cpu-clock -F 4000 -g -m 1 -o lost sh -c 'kill -STOP $PPID; ./family; kill -CONT $PPID; ./family'");
    bench.run("fold lost").says("incomplete: lost: perf lost ");
    bench.record("short", "-e cpu-clock --call-graph dwarf,128", "family");
    bench.run("fold short").says("where perf's copy of the stack does");
}

#[test]
fn lines_are_compared_only_where_the_source_is_the_same() {
    let Some(bench) = Bench::with_family() else { return };
    for name in ["first", "second"] {
        bench.record(name, "-e cpu-clock:u -g", "family");
    }
    let (hot, stirring) = ("shuffle (family.c:11)", "stir (library.c:3)");
    let lines = bench.rows("summarize first --by line");
    assert_eq!((lines.names()[0], &lines.row(hot)["inlined"]), (hot, &"yes".into()));
    assert!(bench.rows("diff first second --by line").names().contains(&hot));
    bench.shell("perf script -F +srcline --no-inline -i first > text");
    assert_eq!(
        bench.rows("summarize text --by line").get(stirring, "self"),
        lines.get(stirring, "self")
    );

    bench.shell("sed -i '1i // One line more.' family.c");
    bench.build_family();
    bench.record("edited", "-e cpu-clock:u -g", "family");
    let result = bench.run("diff first edited --by line --format json");
    let rows = result.says("differ in family.c").rows();
    assert!(
        rows.names().contains(&stirring) && !rows.names().iter().any(|it| it.contains("family.c"))
    );
    assert_eq!(
        rows.get("shuffle", "self_base"),
        bench.rows("summarize first").get("shuffle", "self")
    );
}

#[test]
#[ignore = "needs ../shared"]
fn the_hot_line_comes_first() {
    let Some(bench) = Bench::new() else { return };
    bench.shell(&format!("cc {FLAGS} {} -o hot", shared("samples/profilers/perf/hot.c")));
    bench.record("data", "-e cpu-clock -g", "hot");
    assert_eq!(bench.rows("summarize data --by line").names()[0], "spin (hot.c:11)");
}

#[test]
fn samplys_addresses_are_named_in_the_same_way() {
    let Some(bench) = Bench::with_family() else { return };
    let word = |line: &str| {
        run_command(bench.command("sh").args(["-c", line]), b"").ok().trim().to_owned()
    };
    let address = word("nm family | sed -n 's/^0*\\(.*\\) t worker$/0x\\1/p'");
    for (id, name) in [
        (word("readelf -n family | sed -n 's/.*Build ID: //p'"), "worker"),
        ("12ab".to_owned(), &format!("family+{address}")),
    ] {
        let profile = serde_json::json!({
            "meta": { "preprocessedProfileVersion": 49 },
            "libs": [{ "name": "family", "path": "/elsewhere/family", "codeId": id }],
            "threads": [{
                "samples": { "stack": [0, 0], "time": [1, 2] },
                "stackTable": { "frame": [0], "prefix": [null] },
                "frameTable": { "func": [0] },
                "funcTable": { "name": [0], "resource": [0] },
                "resourceTable": { "lib": [0] },
                "stringArray": [address],
            }],
        });
        write(bench.path.as_ref(), "samply.json", profile.to_string());
        assert_eq!(bench.run("fold samply.json").ok(), format!("{name} 2\n"));
    }
}

#[test]
fn a_cut_at_any_offset_gives_no_more_than_a_later_one() {
    let whole = bytes(&fixture("perf/static.data.gz"));
    let samples = |length: usize| {
        let entries = importer(Default::default()).read("", Input::Pipe(&mut &whole[..length]));
        let outline = describe(0, entries).0[0].outline().cloned()?;
        assert!(
            length == whole.len() || !outline.notices.is_empty() || outline.records == 17,
            "{length}"
        );
        Some(outline.records)
    };
    let counts = Vec::from_iter((0..=whole.len()).map(samples));
    assert!(counts.is_sorted() && counts.last() == Some(&Some(17)));
}
