//! Missing, vanishing and full files, and what `-o` promises.

use crate::Folder;
use crate::support::*;
use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path(".")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn unreadable_inputs_leave_the_old_output_whole() {
    let folder = Folder::with(&[("in", &PUZZLE), ("words", &"no boards"), ("out", &"old")]);
    folder.run("in missing -o out").assert_refused("missing: No such file");
    folder.run(". -o out").assert_refused("is a directory");
    folder.run("in words -o out").assert_refused("words: no board");
    folder.run("in -o nowhere/out").assert_refused("nowhere/out: No such file");
    assert_eq!((folder.read("out").as_str(), names(&folder).len()), ("old", 3));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    Folder::with(&[("in", &PUZZLE)]).run("in -o /dev/full").assert_refused("No space left");
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let folder = Folder::with(&[("in", &PUZZLE)]);
    fs::hard_link(folder.path("in"), folder.path("twin")).unwrap();
    folder.run("in -o twin").assert_refused("also an input");
    let appending = File::options().append(true).open(folder.path("in")).unwrap();
    assert_eq!(folder.command("in").stdout(appending).status().unwrap().code(), Some(2));
    assert_eq!(folder.read("in"), PUZZLE);
}

#[test]
fn the_output_keeps_its_permissions_and_follows_links() {
    let folder = Folder::with(&[("in", &PUZZLE), ("real", &"old")]);
    fs::set_permissions(folder.path("real"), Permissions::from_mode(0o640)).unwrap();
    for target in ["real", "not-yet"] {
        symlink(target, folder.path("link")).unwrap();
        folder.run("in -o link").ok();
        assert_eq!(folder.read(target), format!("{SOLUTION}\n"));
        fs::remove_file(folder.path("link")).unwrap();
    }
    assert_eq!(fs::metadata(folder.path("real")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_interrupted_run_leaves_the_old_output_and_no_litter() {
    let folder = Folder::with(&[("out", &"old")]);
    let mut child = folder.command("-o out").spawn().unwrap();
    // More than any pipe holds, so the run is well under way.
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(format!("{SOLUTION}\n").repeat(100_000).as_bytes()).unwrap();
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    assert!(!child.wait().unwrap().success());
    assert_eq!((folder.read("out"), names(&folder)), ("old".into(), vec!["out".into()]));
}

#[test]
fn fifos_are_read_and_written_directly() {
    let folder = Folder::with(&[]);
    assert!(Command::new("mkfifo").args([folder.path("in"), folder.path("out")]).status().unwrap().success());
    let mut child = folder.command("in -o out").spawn().unwrap();
    let input = folder.path("in");
    std::thread::spawn(|| fs::write(input, PUZZLE));
    assert_eq!(folder.read("out"), format!("{SOLUTION}\n"));
    assert!(child.wait().unwrap().success());
}

#[test]
fn truncation_under_the_map_is_an_error_and_never_a_wrong_answer() {
    let line = format!("{SOLUTION}\n");
    for length in [0, 82 * 200_000 - 100] {
        let folder = Folder::with(&[("in", &line.repeat(200_000))]);
        let mut child = folder.command("in -j 2").spawn().unwrap();
        let (mut stdout, mut out) = (child.stdout.take().unwrap(), vec![0; 82]);
        stdout.read_exact(&mut out).unwrap();
        File::options().write(true).open(folder.path("in")).unwrap().set_len(length).unwrap();
        stdout.read_to_end(&mut out).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&ended.stderr).contains("in: the file was truncated"));
        assert!(out.chunks(82).all(|record| record == line.as_bytes()));
    }
}
