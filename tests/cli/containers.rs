//! Archives, folders and JSON documents.

use crate::support::{PUZZLE, SOLUTION};
use crate::{Folder, run};
use std::{fs, io::Cursor, io::Write};

type Files<'a> = [(&'a str, Vec<u8>)];

pub fn zip(files: &Files) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A board that tells its file by its count of solutions: 1, or 0 for a clash.
fn parts() -> [(&'static str, Vec<u8>); 5] {
    [
        ("part.10.txt", format!("11{}\n", ".".repeat(79)).into()),
        ("README.md", "Some puzzles.\n".into()),
        ("part.2.csv", format!("id,puzzle\n1,{PUZZLE}\n2,{PUZZLE}\n").into()),
        (".hidden", format!("{PUZZLE}\n").into()),
        ("__MACOSX/part.2.csv", format!("{PUZZLE}\n").into()),
    ]
}

#[test]
fn the_files_of_an_archive_or_a_folder_are_read_in_order() {
    let nested = zip(&[("inner.tar.bz2", bzip2(&tar(&parts())))]);
    for (archive, counts) in
        [(zip(&parts()), "1\n1\n0\n"), (tar(&parts()), "0\n1\n1\n"), (nested, "0\n1\n1\n")]
    {
        let ran = run("count", archive);
        assert!(ran.err.ends_with("README.md: skipped, since it has no board\n"), "{}", ran.err);
        assert_eq!(ran.ok(), counts);
    }
    let folder = Folder::with(&[("answers", &format!("{SOLUTION}\n").repeat(3))]);
    fs::create_dir_all(folder.path("set/__MACOSX")).unwrap();
    parts().iter().for_each(|(name, bytes)| fs::write(folder.path("set").join(name), bytes).unwrap());
    assert_eq!(folder.run("count set").ok(), "1\n1\n0\n");
    assert_eq!(folder.run("verify set answers").out, "correct\ncorrect\nchanged-clue\n");
    folder.run("count set -o set/counts.txt").assert_refused("which is an input");
    let answers = zip(&[("1", format!("{SOLUTION}\n").into()), ("2", format!("{PUZZLE}\n").into())]);
    let folder = Folder::with(&[("puzzles", &format!("{PUZZLE}\n").repeat(2)), ("answers", &answers)]);
    assert_eq!(folder.run("verify puzzles answers").out, "correct\nincomplete\n");
}

#[test]
fn an_archive_that_is_cut_doubtful_or_too_deep_stops_the_run() {
    let puzzles = || ("a.txt", format!("{PUZZLE}\n").repeat(20).into_bytes());
    let (zipped, tarred) = (zip(&[puzzles()]), tar(&[puzzles()]));
    let compressed = bzip2(&tarred);
    for cut in [
        &zipped[..zipped.len() - 30],
        &tarred[..1000],
        &tarred[..tarred.len() - 1024],
        &compressed[..compressed.len() - 5],
    ] {
        Folder::with(&[("in", &cut)]).run("in").assert_refused("damaged or truncated");
    }
    run("", zip(&[puzzles(), ("b.txt", format!("{SOLUTION}\n").into())])).assert_refused("only full grids");
    run("", zip(&[("README", "Nothing.\n".into())])).assert_refused("no board found in any of its files");
    run("", zip(&[("xl/workbook.xml", "<a/>".into())])).assert_refused("spreadsheet");
    run("", (0..3).fold(zipped, |inner, _| zip(&[("inner.zip", inner)]))).assert_refused("more than 3 deep");
}

#[test]
fn a_json_document_is_read_as_its_records() {
    let cells =
        |board: &str| board.replace('.', "0").chars().map(String::from).collect::<Vec<_>>().join(",\n ");
    let (record, list) =
        (format!("{{\n \"id\": 1,\n \"puzzle\": \"{PUZZLE}\"\n}}"), format!("[{}]", cells(PUZZLE)));
    for (document, count) in [
        (format!("[{record},\n{record}]"), 2),
        (format!("[{}]", vec![record.replace('\n', ""); 12_000].join(",")), 12_000),
        (format!("[\"{PUZZLE}\", \"{PUZZLE}\"]"), 2),
        (format!("[{list}, {list}]"), 2),
        (
            format!(
                "{{\"size\": 9, \"solutions\": [\"{SOLUTION}\"], \"puzzles\": [\"{PUZZLE}\"], \"by\": []}}"
            ),
            1,
        ),
        (format!("{{\r\n\"rows\": [{record}, {record}]\r\n}}\r\n"), 2),
        (format!("{record}\n{record}\n"), 2),
        (format!("# From a chat\n```json\n[\"{PUZZLE}\", \"{PUZZLE}\"]\n```\n"), 2),
        ("[\n]\n".to_owned(), 0),
    ] {
        assert!(run("", &document).ok() == format!("{SOLUTION}\n").repeat(count), "{:.300}", document);
    }
    let splits = format!("{{\"train\": [{record}, {record}], \"test\": [{record}]}}");
    run("", &splits).assert_refused("--column");
    assert_eq!(run("count --column test", &splits).ok(), "1\n");
    assert_eq!(run("count --column train.puzzle", &splits).ok(), "1\n1\n");
    run("", format!("[{record}, {record}")).assert_refused("damaged or truncated JSON");
    run("", format!("[{record}] and more")).assert_refused("after its end");
}

#[test]
fn json_output_is_one_array() {
    for count in [0, 1, 4000] {
        let folder = Folder::with(&[("in", &format!("{PUZZLE}\n").repeat(count))]);
        folder.run("in -o out.json").ok();
        let written: serde_json::Value = serde_json::from_str(&folder.read("out.json")).unwrap();
        let record = serde_json::json!({"puzzle": PUZZLE, "solution": SOLUTION, "status": "solved"});
        assert!(written == serde_json::Value::from(vec![record; count]), "{count}");
        assert_eq!(folder.run("count out.json").ok(), "1\n".repeat(count));
    }
}
