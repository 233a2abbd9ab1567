use crate::support::*;
use std::io::{Cursor, Write};

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

fn snappy(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = snap::write::FrameEncoder::new(Vec::new());
    encoder.write_all(bytes).unwrap();
    encoder.into_inner().unwrap()
}

pub fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

const SAMPLES: [&str; 6] = [
    "perf/callgraph-threads.txt",
    "folded/cg-clif.folded",
    "rustc/cart-clang-time-trace.json.gz",
    "xray/trace-v5.yaml",
    "xray/fdr-single.xray",
    "reported/10-mm-threads-recursion-hits.mm_profdata",
];

#[track_caller]
fn assert_reads_as(saved: &[u8], expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&["fold", &write(folder.path(), "any.name", saved)]).ok(), expected);
    assert_eq!(piped(&["fold", "-"], saved).ok(), expected);
}

#[test]
fn every_format_reads_through_every_container() {
    for clean in SAMPLES.map(|name| bytes(&fixture(name))) {
        let (expected, (first, second)) =
            (piped(&["fold", "-"], &clean).ok(), clean.split_at(clean.len() / 2));
        let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec();
        let inner = snappy(&clean);
        let packed = [
            [gzip(first), gzip(second)].concat(),
            [skippable, zstd(first), zstd(second)].concat(),
            zstd(&tar(&[("README", b"Recorded by CI.\n"), ("out/profile.sz", &inner)])),
            zip(&[("artifact.tar.gz", &gzip(&tar(&[("profile", &clean)])))]),
            gzip(&zip(&[("profile", &clean)])),
        ];
        packed.iter().for_each(|saved| assert_reads_as(saved, &expected));
    }
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    for clean in SAMPLES[..4].iter().map(|name| text(&fixture(name))) {
        let expected = piped(&["fold", "-"], &clean).ok();
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let titled = format!("Recorded on Monday\n\n{clean}\n\n").into_bytes();
        for saved in [
            windows.clone().into_bytes(),
            utf16(u16::to_le_bytes),
            gzip(&utf16(u16::to_be_bytes)),
            titled,
        ] {
            assert_reads_as(&saved, &expected);
        }
    }
    assert_reads_as(b"main;caf\xe9 3\n", "main;caf\u{fffd} 3\n");
    assert_reads_as(
        b"[{\"name\":\"caf\xe9\",\"ph\":\"X\",\"ts\":0,\"dur\":3}]",
        "caf\u{fffd} 3000\n",
    );
}

#[test]
fn a_cut_container_gives_what_it_holds_and_says_so() {
    let clean = bytes(&fixture("rustc/shop-default.mm_profdata.gz"));
    for packed in [gzip(&clean), zstd(&clean), snappy(&clean), tar(&[("profile", &clean)])] {
        let out = piped(&["summarize", "-"], &packed[..packed.len() / 2]).says("incomplete: ").ok();
        assert!(out.contains("Events: "));
    }
    let packed = zip(&[("profile", &clean)]);
    piped(&["summarize", "-"], &packed[..packed.len() / 2]).fails(1, "The archive cannot be read");
}

#[test]
fn formats_that_are_not_read_are_named() {
    let cases: [(&[u8], &str); 5] = [
        (
            br#"{"$schema":"https://www.speedscope.app/file-format-schema.json","shared":{}}"#,
            "speedscope",
        ),
        (br#"{"meta":{"interval":1,"categories":[]},"threads":[]}"#, "Firefox Profiler"),
        (&gzip(b"\x0a\x04\x08\x01\x10\x02\x0a\x04\x08\x03\x10\x04"), "pprof"),
        (b"\xfd7zXZ\0", "xz"),
        (b"m\0a\0i\0n\0 \x001\0", "UTF-16"),
    ];
    for (bytes, name) in cases {
        piped(&["summarize", "-"], bytes).fails(1, name);
    }
}
