//! The rules for files with one board on each line.

use crate::run;
use crate::support::*;

fn spaced(board: &str, size: usize, gap: &str) -> String {
    board.as_bytes().chunks(size).map(|group| str::from_utf8(group).unwrap()).collect::<Vec<_>>().join(gap)
}

#[test]
fn ordinary_ways_to_write_two_boards() {
    let p = PUZZLE;
    for text in [
        format!("{p}\r\n{p}"),
        format!("{p}\r{p}\r"),
        format!("\u{feff}{p}\n\u{feff}{p}\n\n\n"),
        format!("My puzzles\n{}\n2\n{p}\n# {p}\n \t\n{p}Z\n \n", "-".repeat(50)),
        format!("{p}{p}Z"),
        format!("{p}\n{p}\nZ\n"),
        format!("{}\n{}\n", p.replace('.', "0"), p.replace('.', "_")),
        format!("{}\n{}\n", p.replace('.', "-"), p.replace('.', "*")),
        format!("{p} {SOLUTION}\n17: {p};hard\n"),
        format!("  \"{p}\"\n\u{a0}{p}\u{a0}#9\n"),
        format!("{}\n{}Z\n", spaced(p, 1, " "), spaced(p, 3, " ")),
        format!("{} 7.5\n7: {}\t3\n", spaced(p, 9, "|"), spaced(p, 1, " ")),
    ] {
        assert_eq!(run("", &text).ok(), format!("{SOLUTION}\n{SOLUTION}\n"), "{text}");
    }
}

#[test]
fn a_damaged_board_is_invalid_even_on_the_first_line() {
    let p = PUZZLE;
    let marks: String =
        (0..729).map(|i| if i % 4 == 0 { '.' } else { char::from(b'1' + (i % 9) as u8) }).collect();
    for (line, cause) in [
        (p[1..].to_owned(), "80 cells, expected 81"),
        (format!("{} 5", &p[1..]), "80 cells, expected 81"),
        (format!("{p}."), "82 cells, expected 81"),
        (format!("{} {p}", &p[..40]), "40 cells, expected 81"),
        (format!("{}\t5", spaced(&p[1..], 1, " ")), "80 cells, expected 81"),
        (format!("{}x{}", &p[..11], &p[12..]), "'x' in cell 12 is no blank"),
        (format!("{}Z{}", &p[..50], &p[51..]), "'Z' at column 51"),
        (format!("{}é{}é{}", &p[..25], &p[26..55], &p[56..]), "'é' at column 26"),
        (p.replace('.', "o"), "'o' at column 2"),
        (marks, "pencil marks"),
        ("1.3.A.C.".repeat(32), "16x16"),
        ("1".repeat(81 * 13_000), "longer than 1 MiB"),
        ("x".repeat(3 << 20), "longer than 1 MiB"),
    ] {
        let ran = run("", format!("{line}\r\n{p}\nbad\n"));
        assert_eq!((ran.status, ran.out), (1, format!("invalid\n{SOLUTION}\ninvalid\n")), "{cause}");
        let problems: Vec<_> = ran.err.lines().collect();
        assert!(problems[0].starts_with("in:1: ") && problems[0].contains(cause), "{problems:?}");
        assert!(problems[1].starts_with("in:3: "), "{problems:?}");
    }
}

#[test]
fn text_after_z_is_reported_once_and_not_solved() {
    for gap in [0, 2, 400_000] {
        let ran = run("", format!("{PUZZLE}Z{}{}", "\n".repeat(gap), format!("{PUZZLE}\n").repeat(9000)));
        assert_eq!((ran.status, ran.out), (1, format!("{SOLUTION}\n")));
        assert_eq!(
            ran.err,
            format!("in:{}: text after the Z that ends the file was not read\n1 board: 1 solved\n", gap + 1)
        );
    }
}

#[test]
fn an_input_without_boards_is_fine_only_if_it_has_nothing_else() {
    for empty in ["", "\n\n", "# only a comment\n", "\u{feff}", "Z\n"] {
        assert_eq!(run("", empty).ok(), "");
    }
    run("", "Dear diary,\nno puzzles today.\n").assert_refused("in: no board found");
}

#[test]
fn noise_never_panics() {
    let mut rng = fastrand::Rng::with_seed(4);
    let alphabet = b"0123456789....Z \n\n,;\t\"|-+#{[\r\xff\xc3";
    for round in 0..30 {
        let byte = |_| if round % 2 == 0 { rng.u8(..) } else { alphabet[rng.usize(..alphabet.len())] };
        let noise: Vec<u8> = (0..20_000).map(byte).collect();
        let start = if round % 3 == 0 { format!("{PUZZLE}\n") } else { String::new() };
        let ran = crate::Folder::with(&[("in", &[start.as_bytes(), &noise].concat())]).run("in");
        assert!(matches!(ran.status, 1 | 2) && !ran.err.contains("panicked"), "{ran:?}");
    }
}
