//! Work that is shared among the threads gives the bytes that one thread would.

use crate::Folder;
use crate::support::{PUZZLE, as_lines, data};
use flate2::read::MultiGzDecoder;
use std::{fs, io::Read};

#[test]
fn a_compressed_file_holds_what_the_plain_one_does() {
    let folder = Folder::with(&[("in", &PUZZLE), ("empty", &"")]);
    let several_blocks = "shuffle in --seed 1 --copies 14000";
    for (line, extension) in [
        (several_blocks, "csv"),
        (several_blocks, "json"),
        (several_blocks, "npy"),
        ("shuffle in --seed 1 --copies 5000 --to grid", "txt"),
        ("show --solve in", "txt"),
        ("solve empty", "txt"),
    ] {
        folder.run(&format!("{line} -j 1 -o out.{extension}")).ok();
        let plain = fs::read(folder.path(format!("out.{extension}"))).unwrap();
        let packed = |suffix, threads| {
            folder.run(&format!("{line} -j {threads} -o out.{extension}.{suffix}")).ok();
            fs::read(folder.path(format!("out.{extension}.{suffix}"))).unwrap()
        };
        let (gzip, zstd) = (packed("gz", 1), packed("zst", 5));
        let mut unzipped = Vec::new();
        MultiGzDecoder::new(&gzip[..]).read_to_end(&mut unzipped).unwrap();
        assert!(!gzip.is_empty() && unzipped == plain, "{line} as {extension}.gz");
        assert!(
            !zstd.is_empty() && zstd::decode_all(&zstd[..]).unwrap() == plain,
            "{line} as {extension}.zst"
        );
    }
}

#[test]
fn a_boards_copies_do_not_depend_on_where_the_pieces_fall() {
    let folder = Folder::with(&[("in", &format!("{PUZZLE}\n{PUZZLE}\n"))]);
    let of_the_second = |copies| {
        let out = folder.run(&format!("shuffle in --seed 3 -j 4 --copies {copies}")).ok();
        out.lines().skip(copies).take(2000).map(str::to_owned).collect::<Vec<_>>()
    };
    // Only in the first run does a piece start among them.
    assert!(of_the_second(3000) == of_the_second(2000));
}

#[test]
fn one_chunk_gives_the_same_on_any_threads() {
    let boards = as_lines(&data("sample.txt")[..70]);
    let input = format!("{boards}{}\n11{}\n{boards}", &PUZZLE[1..], ".".repeat(79));
    let folder = Folder::with(&[("in", &input)]);
    for line in ["canon in", "dedupe --by solution in", "explain in", "minimize --seed 1 in", "rate in"] {
        let [one, many] = [1, 6].map(|threads| folder.run(&format!("{line} -q -j {threads}")));
        assert!(one.status == 1 && !one.out.is_empty(), "{line}: {}", one.err);
        assert_eq!(one, many, "{line}");
    }
}
