use crate::support::*;
use std::process::{Command, Stdio};

#[test]
fn json_is_written_beside_the_input_but_never_over_one() {
    let folder = tempfile::tempdir().unwrap();
    let content = bytes(&fixture("reported/10-mm-threads-recursion-hits.mm_profdata"));
    let profile = write(folder.path(), "kiln-1.mm_profdata", &content);
    let summary = profile.replace("mm_profdata", "json");
    assert_eq!(run(&["summarize", &profile, "--json"]).ok(), "");
    let written = text(&summary);
    assert!(written.contains(r#""total_time":{"secs":6,"nanos":900000000}"#));

    run(&["diff", &summary, &profile, "--json"]).fails(2, "would be replaced");
    run(&["fold", &profile, "-o", &profile.replace("kiln", "./kiln")])
        .fails(2, "would be replaced");
    run(&["summarize", folder.path().to_str().unwrap(), "--json"]).fails(2, "-o");
    piped(&["summarize", "-", "--json"], &content).fails(2, "-o");
    piped(&["summarize", "-", "--json", "-o", &summary], "no profile").fails(1, "not a profile");
    assert_eq!((text(&summary), bytes(&profile)), (written, content));
}

#[test]
fn a_diff_can_gate_a_build() {
    let [before, after] = ["before", "after"]
        .map(|it| fixture(&format!("reported/09-diff-parent-and-one-sided.{it}.folded")));
    let gate =
        |percent| run(&["diff", &before, &after, "--fail-above", percent, "--format", "markdown"]);
    assert_eq!((gate("44").status, gate("45").status), (3, 0));
    assert!(
        gate("44")
            .says("grew from 54 samples to 78 samples")
            .out
            .contains("| `heat` | +26 | +185.7% | `yes` | 14 | 40 |")
    );
    assert_eq!(run(&["diff", &after, &before, "--fail-above", "0"]).status, 0);
    assert_eq!(
        rows(&["diff", &before, &after, "-e", "probe", "-e", "heat", "--top", "1"]).names(),
        ["vent"]
    );
    assert_eq!(rows(&["summarize", &after, "-p", "30"]).names(), ["heat", "sweep"]);
}

#[test]
fn wrong_calls_exit_with_2_and_missing_files_with_1() {
    let file = fixture("folded/cg-clif.folded");
    run(&["summarize"]).fails(2, "INPUT");
    run(&["summarize", &file, "--by", "colour"]).fails(2, "possible values");
    run(&["diff", &file]).fails(2, "BASE and CHANGE");
    run(&["fold", &file, "--from", "2s", "--to", "1s"]).fails(2, "before --to");
    run(&["fold", &file, "--from", "2s"]).fails(1, "no times");
    run(&["account", &file]).fails(1, "no calls with durations");
    run(&["summarize", "no/such/file"]).fails(1, "no/such/file");
    assert!(run(&["completions", "bash"]).ok().contains("--fail-above"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_selftime"));
    let command = command
        .args(["trace", &fixture("rustc/shop-before.mm_profdata.gz")])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn names_stay_text_in_every_export() {
    let stacks =
        "=cmd()|x 4\n<script>\"&' 3\nbell\x07\x1b[2J 2\n`a`|[b](c) 1\nunreadable \x1b[2J line\n";
    let export = |arguments: &[&str]| {
        let result = piped(arguments, stacks);
        assert!(
            !format!("{}{}", result.out, result.err).contains(['\x07', '\x1b']),
            "{arguments:?}"
        );
        result.ok()
    };
    assert!(export(&["summarize", "-"]).contains(r"bell\u{7}\u{1b}[2J"));
    assert!(export(&["fold", "-"]).contains(r"bell\u{7}\u{1b}[2J 2"));
    let csv = export(&["summarize", "-", "--format", "csv"]);
    assert!(
        csv.starts_with("name,self,")
            && csv.contains("\n'=cmd()|x,4,")
            && csv.contains("\"<script>\"\"&'\",3,"),
        "{csv}"
    );
    let markdown = export(&["summarize", "-", "--format", "markdown"]);
    assert!(
        markdown.contains(r"| `=cmd()\|x` |") && markdown.contains(r"| `` `a`\|[b](c) `` |"),
        "{markdown}"
    );
    let svg = export(&["chart", "-"]);
    assert!(svg.contains("&lt;script&gt;\"&amp;'") && !svg.contains("<script"));
    let json: serde_json::Value =
        serde_json::from_str(&export(&["summarize", "-", "--format", "json"])).unwrap();
    assert_eq!(json[2]["name"], "bell\x07\x1b[2J");
}
