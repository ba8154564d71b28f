//! Missing, vanishing and full files, and what `-o` promises.

use crate::Folder;
use crate::support::*;
use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
pub fn wait_for(what: &str, mut happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn ended(child: &mut Child) -> ExitStatus {
    let status = child.wait_timeout(PATIENCE).unwrap();
    child.kill().unwrap();
    status.expect("the command ends")
}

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
    folder.run(". -o out").assert_refused("which is an input");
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
#[cfg(target_os = "linux")]
fn the_output_keeps_its_acl_or_its_lack_of_one() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const ACCESS: &str = "system.posix_acl_access";
    // A version, and then a tag, permissions and an id for the owner, one user, the group, the mask and others.
    let acl = |user: u32| {
        let entries = [(1u16, 6u16, !0), (2, 6, user), (4, 0, !0), (0x10, 6, !0), (0x20, 0, !0)];
        let bytes = entries
            .map(|(tag, may, id)| [&tag.to_le_bytes()[..], &may.to_le_bytes(), &id.to_le_bytes()].concat());
        [2u32.to_le_bytes().to_vec(), bytes.concat()].concat()
    };
    let folder = Folder::with(&[("in", &PUZZLE), ("shared", &"old"), ("plain", &"old")]);
    setxattr(folder.path("shared"), ACCESS, &acl(1234), XattrFlags::empty()).unwrap();
    setxattr(folder.path("."), "system.posix_acl_default", &acl(5678), XattrFlags::empty()).unwrap();
    for (name, expected) in [("shared", Some(acl(1234))), ("plain", None), ("new", Some(acl(5678)))] {
        folder.run(&format!("in -o {name}")).ok();
        let mut value = [0; 100];
        let length = getxattr(folder.path(name), ACCESS, &mut value[..]).ok();
        assert_eq!(length.map(|length| value[..length].to_vec()), expected, "{name}");
    }
}

#[test]
#[ignore = "needs root, to act as other users"]
fn as_root_the_output_keeps_its_group_or_is_refused() {
    let folder = Folder::with(&[("in", &PUZZLE), ("ours", &"old"), ("theirs", &"old")]);
    // Where another user can reach it.
    fs::copy(crate::BINARY, folder.path("ninefold")).unwrap();
    // New files in the folder get its group, which is not the user's.
    chown(folder.path("."), None, Some(3000)).unwrap();
    fs::set_permissions(folder.path("."), Permissions::from_mode(0o2777)).unwrap();
    let replace = |name: &str, group: u32| {
        chown(folder.path(name), Some(1001), Some(group)).unwrap();
        fs::set_permissions(folder.path(name), Permissions::from_mode(0o666)).unwrap();
        let mut command = Command::new(folder.path("ninefold"));
        command.args(["in", "-o", name]).current_dir(folder.path(".")).uid(1002).gid(2000);
        let output = command.output().unwrap();
        assert_eq!(fs::metadata(folder.path(name)).unwrap().gid(), group);
        output
    };
    assert!(replace("ours", 2000).status.success());
    assert_eq!(folder.read("ours"), format!("{SOLUTION}\n"));
    let refused = replace("theirs", 2001);
    assert_eq!((refused.status.code(), folder.read("theirs").as_str()), (Some(2), "old"));
    assert!(
        String::from_utf8_lossy(&refused.stderr).contains("theirs: it cannot be replaced and keep its group")
    );
}

#[test]
fn an_output_that_is_synced_as_it_grows_is_whole() {
    let lines = format!("{SOLUTION}\n").repeat(250_000);
    let folder = Folder::with(&[("in", &lines)]);
    folder.run("in -o out").ok();
    assert!(folder.read("out") == lines);
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::with(&[("in", &PUZZLE)]);
    for name in "a.pdf a.XLSX a.svg a.arrow a.zip a.tar a.tar.gz a.csv.xz a.bz2 a.pdf.zst".split(' ') {
        folder.run(&format!("in -o {name}")).assert_refused(&format!("{name}: ninefold does not write"));
    }
    folder.run("in --to csv -o a.pdf").assert_refused("does not write .pdf");
    for name in ["a.parquet.gz", "a.pq.zst"] {
        folder.run(&format!("in -o {name}")).assert_refused("Parquet compresses itself");
    }
    folder.run("in -o absent/").assert_refused("absent/: No such file");
    assert_eq!(names(&folder), ["in"]);
    for name in ["a.sdm", "a.pdf.txt", "pdf"] {
        folder.run(&format!("in -o {name}")).ok();
        assert_eq!(folder.read(name), format!("{SOLUTION}\n"));
    }
}

#[test]
fn parquet_by_option_is_not_compressed_either() {
    let folder = Folder::with(&[("in", &PUZZLE)]);
    for name in ["a.gz", "a.csv.zst"] {
        folder.run(&format!("in --to parquet -o {name}")).assert_refused("Parquet compresses itself");
    }
    assert_eq!(names(&folder), ["in"]);
}

#[test]
fn padded_gzip_is_sound_but_other_trailing_bytes_are_not() {
    let mut member = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    writeln!(member, "{PUZZLE}").unwrap();
    let member = &member.finish().unwrap()[..];
    for padding in [0, 1, 512, 600_000] {
        let padded = [member, &vec![0; padding]].concat();
        assert_eq!(crate::run("", padded.repeat(2)).ok(), format!("{SOLUTION}\n").repeat(2));
        for tail in [PUZZLE.as_bytes(), &member[..member.len() - 1]] {
            Folder::with(&[("in", &[&padded, tail].concat())])
                .run("in")
                .assert_refused("damaged or truncated gzip");
        }
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn zstd_may_have_its_widest_window() {
    let mut frame = zstd::Encoder::new(Vec::new(), 1).unwrap();
    frame.window_log(31).unwrap();
    writeln!(frame, "{PUZZLE}").unwrap();
    let frame = frame.finish().unwrap();
    assert!(zstd::decode_all(&frame[..]).is_err(), "the frame is past the default limit");
    assert_eq!(crate::run("", frame).ok(), format!("{SOLUTION}\n"));
}

#[test]
fn an_interrupted_run_leaves_the_old_output_and_no_litter() {
    let folder = Folder::with(&[("out", &"old")]);
    let mut child = folder.command("-o out").spawn().unwrap();
    // More than any pipe holds, so the run is well under way.
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(format!("{SOLUTION}\n").repeat(100_000).as_bytes()).unwrap();
    assert!(Command::new("kill").arg(child.id().to_string()).status().unwrap().success());
    assert!(!ended(&mut child).success());
    assert_eq!((folder.read("out"), names(&folder)), ("old".into(), vec!["out".into()]));
}

#[test]
fn fifos_are_read_and_written_directly() {
    let folder = Folder::with(&[]);
    assert!(Command::new("mkfifo").args([folder.path("in"), folder.path("out")]).status().unwrap().success());
    let mut child = folder.command("in -o out").spawn().unwrap();
    let input = folder.path("in");
    std::thread::spawn(|| fs::write(input, PUZZLE));
    let output = folder.path("out");
    let reader = std::thread::spawn(|| fs::read_to_string(output));
    assert!(ended(&mut child).success());
    wait_for("the output", || reader.is_finished());
    assert_eq!(reader.join().unwrap().unwrap(), format!("{SOLUTION}\n"));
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
