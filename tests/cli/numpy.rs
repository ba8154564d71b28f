//! `.npy` and `.npz`. The arrays here are put together by hand; the Python tests use NumPy's own.

use super::support::{PUZZLE, SOLUTION};
use super::{Folder, run};
use std::fs;
use std::io::{Cursor, Read, Write};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

fn cells(board: &str, offset: u8) -> Vec<u8> {
    board.chars().map(|cell| cell.to_digit(10).unwrap_or(0) as u8 + offset).collect()
}

fn npy(item: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let text = format!("{{'descr': '{item}', 'fortran_order': False, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{text:117}\n").as_bytes(), data].concat()
}

fn npz(arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive.start_file(format!("{name}.npy"), SimpleFileOptions::default()).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn board(text: &str, offset: u8) -> Vec<u8> {
    npy("|u1", "(1, 81)", &cells(text, offset))
}

fn written(line: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    let folder = Folder::with(&[("in", &input)]);
    let ran = folder.run(&format!("{line} in -o out"));
    fs::read(folder.path("out")).expect(&ran.err)
}

#[test]
fn arrays_are_read_from_files_pipes_and_compressed_streams() {
    let wide: Vec<u8> = cells(PUZZLE, 0).into_iter().flat_map(|cell| i32::from(cell).to_be_bytes()).collect();
    let packed = zstd::encode_all(&board(PUZZLE, 0)[..], 1).unwrap();
    for input in [board(PUZZLE, 0), npy(">i4", "(1, 9, 9)", &wide), packed] {
        assert_eq!(run("solve", input).ok(), format!("{SOLUTION}\n"));
    }
    assert_eq!(run("solve", npy("|u1", "(0, 81)", b"")).ok(), "");
}

#[test]
fn an_offset_is_never_guessed() {
    assert_eq!(run("solve --offset 1", board(PUZZLE, 1)).ok(), format!("{SOLUTION}\n"));
    // This puzzle has no 9, so its cells are all in range.
    run("solve", board(PUZZLE, 1)).assert_refused("run from 1 to 9, expected 0 for a blank");
    run("solve", board(SOLUTION, 1)).assert_refused("--offset 1 would fit");
    run("solve --offset 1", board(PUZZLE, 0)).assert_refused("--offset 0 would fit");
    let lower: Vec<u8> = cells(PUZZLE, 0).iter().map(|cell| cell.wrapping_sub(1)).collect();
    run("solve", npy("|i1", "(1, 81)", &lower)).assert_refused("--offset -1 would fit");
    assert_eq!(run("solve --offset -1", npy("|i1", "(1, 81)", &lower)).ok(), format!("{SOLUTION}\n"));
    let late = [cells(SOLUTION, 0).repeat(200), lower].concat();
    run("solve", npy("|i1", "(201, 81)", &late)).assert_refused("0 to 8; --offset -1");
}

#[test]
fn a_bad_array_says_what_is_wrong() {
    let whole = board(PUZZLE, 0);
    let archive = npz(&[("x", &whole)]);
    for (input, message) in [
        (npy("|u1", "(1, 80)", &[0; 80]), "has shape (1, 80)"),
        (npy("<f4", "(1, 81)", &[0; 324]), "has type float32"),
        (npy("|O", "(1,)", b"pickle"), "never unpickled"),
        (npy("|u1", "(1, 81)", &[[0, 50, 99]; 27].concat()), "run from 0 to 99"),
        (npy("|u1", "(99999999999, 99999999999)", b""), "too large"),
        (whole[..whole.len() - 1].to_vec(), "truncated array"),
        (whole[..30].to_vec(), "cannot be read"),
        (whole.repeat(2), "more data"),
        (archive[..archive.len() - 30].to_vec(), "truncated zip"),
        (npz(&[("x", &whole), ("y", &npy("|u1", "(2,)", &[1, 2]))]), "not the columns of one table"),
    ] {
        run("solve", input).assert_refused(message);
    }
}

#[test]
fn an_archive_is_a_table() {
    let id = npy("<i2", "(1,)", &[0xfe, 0xff]);
    let input = npz(&[("y", &board(SOLUTION, 0)), ("id", &id), ("x", &board(PUZZLE, 0))]);
    assert_eq!(run("verify", &input).ok(), "correct\n");
    assert_eq!(run("dedupe --to csv", &input).ok(), format!("y,id,x\n{SOLUTION},-2,{PUZZLE}\n"));
    let object = format!(r#"{{"y":"{SOLUTION}","id":-2,"x":"{PUZZLE}"}}"#);
    assert_eq!(run("dedupe --to jsonl", &input).ok(), object + "\n");
}

#[test]
fn results_are_written_as_arrays() {
    let input = format!("{PUZZLE}\nnothing\n");
    let solved = [cells(SOLUTION, 1), vec![0; 81]].concat();
    assert_eq!(written("solve --to npy --offset 1", &input), npy("|u1", "(2, 81)", &solved));
    let counts = [1i64, -1].map(i64::to_le_bytes).concat();
    assert_eq!(written("count --to npy", &input), npy("<i8", "(2,)", &counts));
    assert_eq!(written("solve --to npy", ""), npy("|u1", "(0, 81)", b""));
    run("rate --to npy", &input).assert_refused("use --to npz");
    run("explain --to npz", &input).assert_refused("the results are text");
}

#[test]
fn a_long_array_is_the_same_in_a_file_and_in_a_stream() {
    let input = format!("{PUZZLE}\n").repeat(10_000);
    let expected = npy("|u1", "(10000, 81)", &cells(SOLUTION, 0).repeat(10_000));
    assert!(written("solve --to npy", &input) == expected);
    let folder = Folder::with(&[("in", &input)]);
    folder.run("solve in -o out.npy.zst").ok();
    assert!(zstd::decode_all(fs::File::open(folder.path("out.npy.zst")).unwrap()).unwrap() == expected);
}

#[test]
fn records_pass_their_boards_and_numbers_to_an_archive() {
    let input = format!("source,q,a,rating\nweb,{PUZZLE},{SOLUTION},1.5\n");
    assert_eq!(written("dedupe --to npy", &input), board(PUZZLE, 0));
    let mut archive = ZipArchive::new(Cursor::new(written("dedupe --to npz --offset 1", &input))).unwrap();
    let rating = npy("<f8", "(1,)", &1.5f64.to_le_bytes());
    assert_eq!(archive.len(), 3);
    for (name, expected) in
        [("q.npy", board(PUZZLE, 1)), ("a.npy", board(SOLUTION, 1)), ("rating.npy", rating)]
    {
        let mut found = Vec::new();
        archive.by_name(name).unwrap().read_to_end(&mut found).unwrap();
        assert_eq!(found, expected, "{name}");
    }
}
