//! pprof's profiles, against what `go tool pprof` says of them.

use crate::support::*;
use integer_encoding::VarInt;

/// Its `flat`, its `cum` and its name, for each row of `pprof -top`.
fn top(name: &str) -> Vec<(i64, i64, String)> {
    let amount = |text: &str| match text.strip_suffix('s') {
        Some(seconds) => (seconds.parse::<f64>().unwrap() * 1e9).round() as i64,
        None => text.trim_end_matches('B').parse().unwrap(),
    };
    let all = text(&fixture(&format!("profilers/go-{name}.expect.txt")));
    let row = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace().filter(|it| !it.ends_with("inline)")));
        (amount(words[0]), amount(words[3]), words[5..].join(" "))
    };
    all.lines().skip_while(|line| !line.contains("flat%")).skip(1).map(row).collect()
}

#[test]
fn every_sample_type_equals_pprofs_top() {
    let heap = ["alloc_objects", "alloc_space", "inuse_objects", "inuse_space"];
    for (file, event) in
        [("cpu", "cpu"), ("cpu", "samples")].into_iter().chain(heap.map(|it| ("heap", it)))
    {
        let path = fixture(&format!("profilers/go-{file}.pb.gz"));
        let (ours, theirs) =
            (rows(&["summarize", &path, "--event", event]), top(&format!("{file}.{event}")));
        assert_eq!(ours.0.len(), theirs.len(), "{event}");
        for (flat, cum, name) in theirs {
            assert_eq!(
                [ours.get(&name, "self"), ours.get(&name, "total")],
                [flat, cum],
                "{event} {name}"
            );
        }
    }
    let heap = run(&["summarize", &fixture("profilers/go-heap.pb.gz")]).says("Showing inuse_space");
    assert!(heap.ok().contains("8.4 MB"));
}

#[test]
fn lines_and_labels_equal_pprofs() {
    let path = fixture("profilers/go-cpu.pb.gz");
    let (ours, theirs) = (rows(&["summarize", &path, "--by", "line"]), top("cpu.lines"));
    assert_eq!(ours.0.len(), theirs.len());
    for (flat, cum, name) in theirs {
        let (function, place) = name.rsplit_once(' ').unwrap();
        let name = format!("{function} ({})", place.rsplit('/').next().unwrap());
        assert_eq!([ours.get(&name, "self"), ours.get(&name, "total")], [flat, cum], "{name}");
    }
    assert_eq!(rows(&["summarize", &path, "--by", "key"]).get("job=spin", "self"), 620_000_000);
    let split = rows(&["summarize", &path, "--split", "main.spin"]);
    assert_eq!(
        (split.get("main.spin(job=spin)", "total"), split.sum("self")),
        (620_000_000, 1_270_000_000)
    );
}

#[test]
fn damage_among_the_last_strings_costs_only_their_names() {
    let mut damaged = bytes(&fixture("profilers/go-cpu.pb.gz"));
    let at = damaged.windows(5).position(|it| it == b"goapp").unwrap() + 5;
    damaged[at] = b'p';
    let result = piped(&["summarize", "-", "--format", "json"], damaged).says("damaged at byte");
    assert_eq!(result.rows().get("main.spin", "self"), 500_000_000);
}

fn numbers(fields: &[(u64, i64)]) -> Vec<u8> {
    let field =
        |&(tag, value): &(u64, i64)| [tag << 3, value as u64].map(VarInt::encode_var_vec).concat();
    fields.iter().flat_map(field).collect()
}

fn message(tag: u64, content: &[u8]) -> Vec<u8> {
    [&(tag << 3 | 2).encode_var_vec(), &content.len().encode_var_vec(), content].concat()
}

/// Location N is the function of the Nth name. A sample has its locations, leaf first, and its value.
fn profile(names: &[&str], samples: &[(&[i64], i64)], more: &[(u64, i64)]) -> Vec<u8> {
    let strings = ["", "wall", "milliseconds"].iter().chain(names);
    let mut all = Vec::from_iter(strings.flat_map(|it| message(6, it.as_bytes())));
    all.extend(message(1, &numbers(&[(1, 1), (2, 2)])));
    for id in 1..=names.len() as i64 {
        all.extend(message(5, &numbers(&[(1, id), (2, id + 2)])));
        all.extend(message(4, &[numbers(&[(1, id)]), message(4, &numbers(&[(1, id)]))].concat()));
    }
    for (locations, value) in samples {
        let fields = Vec::from_iter(locations.iter().map(|&it| (1, it)).chain([(2, *value)]));
        all.extend(message(2, &numbers(&fields)));
    }
    [all, numbers(more)].concat()
}

#[test]
fn negative_values_are_the_base_of_a_diff() {
    let input = profile(&["main", "old", "new"], &[(&[2, 1], -5), (&[3, 1], 2)], &[]);
    let diff = piped(&["diff", "-", "--format", "json"], input).says("negative values").rows();
    assert_eq!(
        [diff.get("old", "self"), diff.get("new", "self"), diff.get("main", "total")],
        [-5, 2, -3].map(|ms| ms * 1_000_000)
    );
}

#[test]
fn frames_are_dropped_as_the_file_asks() {
    let input = profile(&["main", "malloc", "sbrk"], &[(&[3, 2, 1], 5), (&[3, 2], 1)], &[(7, 4)]);
    assert_eq!(piped(&["fold", "-"], input).ok(), "main 5000000\nmalloc;sbrk 1000000\n");
}

#[test]
fn profiles_past_the_limits_are_refused() {
    let fold = |input: Vec<u8>| piped(&["fold", "-"], input);
    let small = profile(&["f"], &[(&[1][..], 1); 10], &[]);
    fold([small.clone(), message(1, &numbers(&[(1, 1)])).repeat(64)].concat())
        .fails(1, "64 sample types");
    fold(profile(&["f"], &[(&[1], 1), (&vec![1; 1_000_001], 1)], &[]))
        .fails(1, "1,000,000 frames deep");
    fold(profile(&["f"], &[(&[1], i64::MAX)], &[])).fails(1, "2^62");
    fold(profile(&["f"], &[(&[7], 1)], &[])).fails(1, "that it lacks");
    fold([small, vec![0x32, 0xff, 0xff, 0xff, 0x7f], vec![1; 65 << 20]].concat())
        .fails(1, "64 MiB");
}
