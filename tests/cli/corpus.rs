//! Files as people really save them.

use crate::run;
use crate::support::corpus;
use std::fs;

#[test]
#[ignore = "reads the public corpus"]
fn every_public_file_gives_its_expected_output() {
    let paths = fs::read_dir(corpus("files")).unwrap().map(|entry| entry.unwrap().path());
    let expectations: Vec<_> = paths.filter(|path| path.extension().unwrap() == "expected").collect();
    assert!(expectations.len() >= 20);
    for expected in expectations {
        let ran = run("", fs::read(expected.with_extension("")).unwrap());
        assert_eq!(
            (ran.status, ran.out),
            (0, fs::read_to_string(&expected).unwrap()),
            "{expected:?}: {}",
            ran.err
        );
    }
}
