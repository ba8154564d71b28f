//! Valid files of every format, damaged at random.

use crate::Folder;
use crate::support::*;
use fastrand::Rng;
use ninefold::Grid;
use std::fs;

fn cells(board: &Grid, gap: &str) -> Vec<String> {
    let row = |row: &[u8]| row.iter().map(u8::to_string).collect::<Vec<_>>().join(gap);
    board.digits().chunks(9).map(row).collect()
}

/// A header, and how to write a record from its number, puzzle and solution.
type Layout = (&'static str, fn(usize, &Grid, &Grid) -> String);

const LAYOUTS: [Layout; 11] = [
    ("", |_, p, _| format!("{p}\n")),
    ("", |n, p, s| format!("{n} {p} {s}\n")),
    ("", |_, p, _| cells(p, " ").join(" ") + "\n"),
    ("id,puzzle,solution\n", |n, p, s| format!("{n},{p},{s}\n")),
    ("", |n, p, s| format!("\"n {n}\"\t{s}\t{p}\n")),
    ("", |_, p, _| cells(p, ",").join(",") + "\n"),
    ("", |n, p, s| format!("{{\"n\": {n}, \"q\": \"{p}\", \"a\": \"{s}\"}}\n")),
    ("", |_, p, _| format!("[[{}]]\n", cells(p, ", ").join("], ["))),
    ("", |n, p, _| format!("Grid {n}\n{}\n", cells(p, "").join("\n"))),
    ("", |_, p, _| cells(p, " ").join("\n") + "\n\n"),
    ("", |_, p, _| format!("{}\n\n", ninefold::Board::from(*p))),
];

/// Changes a record's inside. Its line ends at either side stay, and so does what makes it no comment.
fn damage(record: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = record.as_bytes().to_vec();
    let end = record.trim_end().len();
    let at = rng.usize(1..end);
    let noise = b"0123456789.x ,;\t\"|-+{}[]:#\xff";
    match rng.u8(..5) {
        0 => bytes[at] = noise[rng.usize(..noise.len())],
        1 => bytes.insert(at, noise[rng.usize(..noise.len())]),
        2 => drop(bytes.remove(at)),
        3 => drop(bytes.drain(at..end.min(at + rng.usize(1..30)))),
        _ => bytes.insert(at, b'\n'),
    }
    bytes
}

#[test]
fn undamaged_records_keep_their_answers_and_places_or_the_status_says_so() {
    let (mut rng, puzzles) = (Rng::with_seed(22), &data("sample.txt")[..6]);
    let solutions: Vec<Grid> = puzzles.iter().map(|puzzle| oracle(puzzle, 1)[0]).collect();
    let (folder, mut in_place) = (Folder::with(&[]), 0);
    for (header, write) in LAYOUTS {
        for _ in 0..40 {
            let victim = rng.usize(..6);
            let mut text = header.as_bytes().to_vec();
            for (number, (puzzle, solution)) in puzzles.iter().zip(&solutions).enumerate() {
                let record = write(number, puzzle, solution);
                text.extend(if number == victim { damage(&record, &mut rng) } else { record.into_bytes() });
            }
            fs::write(folder.path("in"), &text).unwrap();
            let ran = folder.run("--unique in");
            let lines: Vec<&str> = ran.out.lines().collect();
            let is_kept = |number: usize| number == victim || lines[number] == solutions[number].to_string();
            let holds = lines.len() == 6 && (0..6).all(is_kept);
            assert!(
                (holds || ran.status != 0) && !ran.err.contains("panicked"),
                "{}\n{ran:?}",
                String::from_utf8_lossy(&text)
            );
            in_place += usize::from(holds);
        }
    }
    // Only a new line end makes two records of one.
    assert!(in_place > LAYOUTS.len() * 32, "{in_place}");
}

#[test]
fn damaged_binary_files_never_panic_or_lose_a_record_unnoticed() {
    let (mut rng, folder) =
        (Rng::with_seed(23), Folder::with(&[("in", &as_lines(&data("sample.txt")[..50]))]));
    let expected = folder.run("in").ok();
    for name in ["a.csv.gz", "a.jsonl.zst", "a.parquet"] {
        folder.run(&format!("dedupe in -o {name}")).ok();
        let whole = fs::read(folder.path(name)).unwrap();
        for _ in 0..40 {
            let (mut bytes, at) = (whole.clone(), rng.usize(..whole.len()));
            bytes[at] ^= 1 << rng.u8(..8);
            fs::write(folder.path("bad"), bytes).unwrap();
            let ran = folder.run("--unique bad");
            assert!(
                !ran.err.contains("panicked") && (ran.status != 0 || ran.out == expected),
                "{name} {at}: {ran:?}"
            );
        }
    }
}
