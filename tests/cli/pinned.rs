//! Checksums of every command's output, so that none changes unnoticed.

use crate::Folder;
use crate::support::{PUZZLE, as_lines, data};

/// Each line has a command, then its exit status and the CRC-32 of its output in each of `FORMATS`.
const PINNED: &str = include_str!("../snapshots/checksums.tsv");

/// Parquet is only read here, since its bytes name the version of the library that wrote them.
const FORMATS: [&str; 5] = ["line", "grid", "csv", "tsv", "jsonl"];

#[test]
fn every_command_gives_its_pinned_output() {
    let proper = as_lines(&data("sample.txt")[..40]);
    let loose = PUZZLE.replacen('3', ".", 1);
    let clashing = PUZZLE.replacen('.', "3", 1);
    let mixed = format!("{proper}{PUZZLE}\n{loose}\n{clashing}\n{}\n{PUZZLE}\n", &PUZZLE[1..]);
    let folder = Folder::with(&[("mixed", &mixed)]);
    for format in ["csv", "jsonl", "parquet"] {
        folder.run(&format!("generate 30 --seed 7 --with-solution -o pairs.{format}")).ok();
    }
    for line in PINNED.lines() {
        let (command, expected) = line.split_once('\t').unwrap();
        let found = FORMATS.map(|format| {
            let ran = folder.run(&format!("{command} --to {format}"));
            let mut crc = flate2::Crc::new();
            crc.update(ran.out.as_bytes());
            format!("{}:{:08x}", ran.status, crc.sum())
        });
        assert_eq!(found.join("\t"), expected, "{command}");
    }
}
