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

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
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
            [bzip2(first), bzip2(second)].concat(),
            [gzip(&tar(&[("profile", &clean)])), vec![0; 9000]].concat(),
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
    let cases: [(&[u8], &str); 9] = [
        (b"events: Ir\nfn=main\n16 20\n", "callgrind"),
        (b"FLR\0\0\x02\0\x01", "jfrconv"),
        (b"<?xml version=\"1.0\"?>\n<trace-query-result>", "inferno-collapse-xctrace"),
        (b"\n   libc`read+0x14\n   app`main+0x2\n     7\n", "inferno-collapse-dtrace"),
        (b"heap profile: 1: 8 [1: 8] @ heap/2\n", "go tool pprof -proto"),
        (br#"{"head":{"callFrame":{},"selfSize":0,"children":[]}}"#, "heap profile of V8"),
        (br#"{"meta":{"interval":1,"startTime":5},"threads":[]}"#, "profiler.firefox.com"),
        (b"\xfd7zXZ\0", "xz"),
        (b"m\0a\0i\0n\0 \x001\0", "UTF-16"),
    ];
    for (bytes, name) in cases {
        piped(&["summarize", "-"], bytes).fails(1, name);
    }
}

#[test]
fn no_flipped_bit_gives_other_figures_in_silence() {
    let archive = tar(&[("a", &bytes(&fixture("folded/cg-clif.folded"))), ("b", b"main;b 5\n")]);
    let clean = piped(&["fold", "-"], &archive).ok();
    for packed in [gzip(&archive), zstd(&archive), bzip2(&archive)] {
        for at in (20..packed.len()).step_by(packed.len() / 40) {
            let mut damaged = packed.clone();
            damaged[at] ^= 4;
            let result = piped(&["fold", "-"], damaged);
            let is_told = result.err.contains("damaged");
            assert!(
                is_told || result.out == clean,
                "byte {at} of {:x?}: {}",
                &packed[..2],
                result.err
            );
        }
    }
}

#[test]
fn a_tar_that_ends_between_files_says_so_and_joined_ones_are_whole() {
    let files: [(&str, &[u8]); 3] =
        [("a", b"m;a 1\n"), ("README", &[b'x'; 600]), ("b", b"m;b 2\n")];
    for length in [1024, 1600] {
        let result =
            piped(&["fold", "-"], &tar(&files)[..length]).says("cannot be read to its end");
        assert_eq!((result.status, &*result.out), (1, "m;a 1\n"));
    }
    assert_reads_as(&[tar(&files[..1]), tar(&files[1..])].concat(), "m;a 1\nm;b 2\n");
}

#[test]
fn links_in_an_archive_lead_to_their_files() {
    use tar::EntryType::{Link, Symlink};
    let files = tar(&[("before/a", b"m;a 1\n"), ("before/b", b"m;b 2\n"), ("store/b", b"m;b 7\n")]);
    let mut links = tar::Builder::new(Vec::new());
    for (kind, path, target) in [
        (Link, "after/a", "./before/a"),
        (Symlink, "after/more", "../store"),
        (Symlink, "after/up", ".."),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(0);
        links.append_link(&mut header, path, target).unwrap();
    }
    let diff =
        piped(&["diff", "-", "--format", "json"], [files, links.into_inner().unwrap()].concat())
            .rows();
    assert_eq!(["a", "b"].map(|name| diff.get(name, "self_change")), [1, 7]);
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed_and_a_lost_profile_is_named() {
    let (_root, path) = folder(&[("build/a", b"m;a 1\n"), ("elsewhere/b", b"m;b 2\n")]);
    for (link, target) in
        [("more", "../elsewhere"), ("again", "."), ("lost.folded", "nowhere"), ("lost", "nowhere")]
    {
        std::os::unix::fs::symlink(target, format!("{path}/build/{link}")).unwrap();
    }
    assert_eq!(run(&["fold", &format!("{path}/build")]).says("lost.folded").out, "m;a 1\nm;b 2\n");
}

#[test]
fn a_long_zstd_window_and_a_bzip2_zip_are_read_and_other_methods_are_named() {
    // A frame that asks for a window of 2^30 or 2^40 bytes, with one raw block.
    let frame = |window: u8| {
        [&[0x28, 0xb5, 0x2f, 0xfd, 0, (window - 10) << 3, 6 << 3 | 1, 0, 0], &b"m;a 1\n"[..]]
            .concat()
    };
    assert_reads_as(&frame(30), "m;a 1\n");
    piped(&["fold", "-"], frame(40)).fails(1, "zstd window of over");

    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Bzip2);
    archive.start_file("a", options).unwrap();
    archive.write_all(b"m;a 1\n").unwrap();
    let mut packed = archive.finish().unwrap().into_inner();
    assert_reads_as(&packed, "m;a 1\n");
    let listed = packed.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    (packed[8], packed[listed + 10]) = (14, 14);
    piped(&["fold", "-"], packed).fails(1, "compressed with LZMA");
}
