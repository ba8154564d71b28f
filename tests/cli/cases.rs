//! Small inputs with their right output: each line of a `cases.tsv` is a file, arguments and a status.

use crate::run;
use std::{fs, path::Path};

fn holds(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
    let cases = fs::read_to_string(folder.join("cases.tsv")).unwrap();
    assert!(cases.lines().count() > 5);
    for case in cases.lines() {
        let [name, arguments, status] = case.split('\t').collect::<Vec<_>>()[..] else { panic!("{case}") };
        let ran = run(arguments, fs::read(folder.join(name)).unwrap());
        let expected = fs::read_to_string(folder.join(format!("{name}.expected"))).unwrap();
        assert_eq!((ran.status, ran.out), (status.parse().unwrap(), expected), "{name}: {}", ran.err);
    }
}

#[test]
fn faults() {
    holds("faults");
}

#[test]
fn what_researchers_download_is_read() {
    holds("learning");
}

#[test]
fn every_size_and_pencil_marks_are_read() {
    holds("sizes");
}
