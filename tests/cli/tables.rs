//! CSV, JSON Lines, Parquet and compression, in and out.

use crate::support::*;
use crate::{Folder, feed, run};
use std::fs;
use std::io::{BufRead, BufReader, Write};

fn cells(board: &str, gap: &str, blank: &str) -> String {
    board.chars().map(String::from).collect::<Vec<_>>().join(gap).replace('.', blank)
}

fn rows(board: &str) -> Vec<&str> {
    (0..9).map(|row| &board[row * 9..][..9]).collect()
}

#[test]
fn the_puzzle_column_is_found_by_its_content() {
    let (p, s) = (PUZZLE, SOLUTION);
    let nested =
        rows(p).iter().map(|row| format!("[{}]", cells(row, ", ", "0"))).collect::<Vec<_>>().join(", ");
    let numbers = (0..81).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    for (header, row) in [
        ("solution,clues\n", format!("{s},{p}")),
        ("", format!("{s},{p}")),
        ("sep=,\nMy puzzles,\n,\n", format!("{p},{s}")),
        ("Puzzles, by me\n,,\n\nid;quiz;note\r\n", format!("1;{p};a,b\r")),
        ("sep=;\nTitle;;\nid;text;n\n", format!("#1;\"{p}\";2;")),
        ("a\tb\n", format!("\"x\"\"\ny\"\t{p}")),
        ("puzzle\n", format!("\"{}\"", rows(p).join("\n"))),
        ("id,board\n", format!("7,\"[{nested}]\"")),
        ("id,board\n", format!("7,=\"{}\"", p.replace('.', "0"))),
        ("", cells(p, ",", "")),
        (&format!(",{numbers}\n"), format!("0,{}", cells(p, ",", "0"))),
        ("", format!("{},{}", cells(s, ",", ""), cells(p, ",", "0"))),
        ("", format!(r#"{{"answer": "{s}", "id": 1, "q": "{p}"}}"#)),
        ("", format!(r#"{{"q": "{}", "meta": {{"q": 1}}}}"#, rows(p).join("\\n"))),
        ("", format!(r#"{{"q": [{}]}}"#, cells(p, ",", "null"))),
        ("", format!(r#"{{"q": [{nested}]}}"#)),
        ("", format!(r#"{{"q": {:?}}}"#, rows(p))),
        ("", format!("[{nested}]")),
    ] {
        let ran = run("", format!("{header}{row}\n{row}"));
        assert_eq!((ran.status, ran.out), (0, format!("{s}\n{s}\n")), "{header}{row}: {}", ran.err);
    }
    assert_eq!(run("", "quizzes,solutions\n").ok(), "");
}

#[test]
fn two_possible_columns_need_a_choice() {
    let table = format!("id,left,right\n1,{},{PUZZLE}\n", ".".repeat(81));
    run("", &table).assert_refused(r#""left" (column 2), "right" (column 3); choose one with --column"#);
    assert_eq!(run("count --limit 2 --column right", &table).ok(), "1\n");
    assert_eq!(run("count --limit 2 --column 2", &table).ok(), "2+\n");
    run("--column middle", &table).assert_refused("no column \"middle\"");
    assert_eq!(run("count --limit 2 --from line", &table).ok(), "2+\n");
    run("", format!("[\n {{\"q\": \"{PUZZLE}\"}}\n")).assert_refused("truncated JSON");
}

#[test]
fn columns_of_cells_that_are_numbered_out_of_order_stop_the_run() {
    let table = |names: &[String]| format!("{}\n{}\n", names.join(","), cells(PUZZLE, ",", "0"));
    for pattern in ["c#", "cell[#]", "#"] {
        let name = |cell: usize| pattern.replace('#', &cell.to_string());
        let mut names: Vec<_> = (0..81).map(name).collect();
        assert_eq!(run("count", table(&names)).ok(), "1\n");
        names.swap(2, 19);
        run("count", table(&names)).assert_refused(&format!("{:?} comes before {:?}", name(19), name(3)));
    }
    let coordinates: Vec<_> = (0..81).map(|cell| format!("xy{}{}", cell % 9, cell / 9)).collect();
    assert_eq!(run("count", table(&coordinates)).ok(), "1\n");
}

#[test]
fn cells_may_be_written_with_an_exponent() {
    for exponent in [".00e+00", ".00E+00"] {
        let row = cells(PUZZLE, ",", "0").replace(',', &format!("{exponent},"));
        assert_eq!(run("count", format!("{row}\n{row}\n")).ok(), "1\n1\n");
    }
}

#[test]
fn a_bad_row_is_invalid_in_its_place() {
    let (p, s) = (PUZZLE, SOLUTION);
    let csv = |row: &str| format!("id,puzzle,solution\n{row}\n\"two\nlines\",{p},{s}\n{row}\n3,{p},{s}\n");
    let jsonl = |row: &str| format!("\n{row}\n\n{{\"q\":\"{p}\"}}\n{row}\n{{\"q\":\"{p}\"}}\n");
    for (text, cause) in [
        (
            csv(&format!("1,4.30021E+78,{s}")),
            "a spreadsheet has turned this board into the number 4.30021E+78",
        ),
        (csv(&format!("1,,{s}")), "no board here"),
        (csv("1,oops,x"), "no board here"),
        (csv("1"), "1 fields, expected 3"),
        (csv(&format!("1,{p},{s},extra")), "4 fields, expected 3"),
        (csv(&format!("\"1,{p},{s}")), "a quote is never closed"),
        (jsonl(&format!("{{\"q\":\"{p}\"")), "not a row of JSON"),
        (jsonl("{\"other\":1}"), "no key \"q\""),
        (
            jsonl(&format!("{{\"q\":[{},10]}}", cells(&p[1..], ",", "0"))),
            "cell 81 is not a number from 0 to 9",
        ),
    ] {
        let ran = run("", &text);
        assert_eq!((ran.status, ran.out), (1, format!("invalid\n{s}\ninvalid\n{s}\n")), "{text}{}", ran.err);
        assert!(
            ran.err.contains(&format!("in:2: {cause}")) && ran.err.contains(&format!("in:5: {cause}")),
            "{}",
            ran.err
        );
        for format in ["csv", "jsonl"] {
            assert_eq!(run(&format!("--to {format}"), &text).out.matches("invalid").count(), 2);
        }
    }
}

#[test]
fn other_columns_pass_through_and_none_is_overwritten() {
    let (p, s) = (PUZZLE.replace('.', "0"), SOLUTION);
    let csv = format!("id;puzzle;solution\n007;{p};\"a,\"\"b\"\n");
    assert_eq!(
        run("--to csv", &csv).ok(),
        format!("id,puzzle,solution,ninefold_solution,status\n007,{p},\"a,\"\"b\",{s},solved\n")
    );
    assert_eq!(
        run("count --to jsonl", &csv).ok(),
        format!(r#"{{"id":"007","puzzle":"{p}","solution":"a,\"b","count":1,"status":"ok"}}"#) + "\n"
    );
    let jsonl =
        format!("{{\"q\": \"{p}\", \"n\": 1.50, \"tags\": [1]}}\n{{\"q\": null, \"status\": true}}\n");
    assert_eq!(
        run("count --to csv", &jsonl).out,
        format!("q,n,tags,status,count,ninefold_status\n{p},1.50,[1],,1,ok\n,,,true,,invalid\n")
    );
    let out = run("count --to jsonl", jsonl.replacen('\n', &"\n".repeat(300), 1)).out;
    assert!(
        out.ends_with("{\"q\": null, \"status\": true,\"count\":null,\"ninefold_status\":\"invalid\"}\n"),
        "{out}"
    );
    assert_eq!(
        run("count --to csv", format!("{p} =1+1\n")).ok(),
        format!("puzzle,note,count,status\n{p},'=1+1,1,ok\n")
    );
    assert_eq!(run("--to csv", "").ok(), "puzzle,solution,status\n");
}

#[test]
fn columns_that_cannot_be_kept_stop_the_run() {
    let row = format!("{{\"q\":\"{PUZZLE}\",\"n\":1}}\n");
    let late = |last: &str| row.repeat(14_000) + &row.replace("\"n\":1", last);
    let folder =
        Folder::with(&[("key", &late("\"m\":1")), ("type", &late("\"n\":1.5")), ("a", &row), ("b", &PUZZLE)]);
    folder.run("key -o out.csv").assert_refused("line 14001: the key \"m\"");
    folder.run("a b -o out.csv").assert_refused("b: its columns differ");
    folder.run("key -o out.parquet").assert_refused("line 14001: the key \"m\"");
    folder.run("type -o out.parquet").assert_refused("in \"n\", 1.5 does not fit");
}

#[test]
fn every_format_and_compression_round_trips() {
    let mut rng = fastrand::Rng::with_seed(10);
    let mut note = || {
        (0..rng.usize(..12))
            .map(|_| ["a", "\"", ",", "\n", "é", "\t", "\\", ";", "\r\n"][rng.usize(..9)])
            .collect::<String>()
    };
    let row = |board| {
        serde_json::json!({"note": format!("n{}", note()), "puzzle": format!("{board}").replace('.', "0")})
            .to_string()
            + "\n"
    };
    let original: String = random_boards(10, 5000).into_iter().map(row).collect();
    let folder = Folder::with(&[("in", &original)]);
    for extension in ["csv", "tsv", "jsonl", "csv.gz", "jsonl.zst", "parquet"] {
        folder.run(&format!("count --limit 2 in -o out.{extension}")).ok();
        let written = fs::read(folder.path(format!("out.{extension}"))).unwrap();
        let back = run("count --limit 2 --to jsonl", written).ok();
        assert_eq!(back.lines().count(), 5000);
        for (before, after) in original.lines().zip(back.lines()) {
            assert!(after.starts_with(before.strip_suffix('}').unwrap()), "{extension}: {before} {after}");
        }
    }
}

#[test]
fn utf16_and_several_gzip_members_are_read() {
    let text = format!("\u{feff}{PUZZLE}\r\n{PUZZLE}\r\n");
    let expected = format!("{SOLUTION}\n{SOLUTION}\n");
    assert_eq!(run("", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).ok(), expected);
    assert_eq!(run("", text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()).ok(), expected);
    let folder = Folder::with(&[("in", &PUZZLE)]);
    folder.run("in -o one.gz").ok();
    assert_eq!(run("", fs::read(folder.path("one.gz")).unwrap().repeat(2)).ok(), expected);
}

#[test]
fn damaged_archives_are_errors_that_name_the_file() {
    let folder = Folder::with(&[("in", &as_lines(&data("sample.txt")))]);
    for name in ["a.gz", "a.zst", "a.parquet"] {
        folder.run(&format!("in -o {name}")).ok();
        let whole = fs::read(folder.path(name)).unwrap();
        for length in [whole.len() / 2, whole.len() - 1] {
            fs::write(folder.path(name), &whole[..length]).unwrap();
            folder.run(name).assert_refused(&format!("{name}: damaged"));
        }
    }
}

#[test]
fn the_limit_on_a_record_holds_after_decompression() {
    let text = format!("id,puzzle\n1,{PUZZLE}\n{},{PUZZLE}\n3,{PUZZLE}\n", "2".repeat(5 << 20));
    let ran = run("count", zstd::encode_all(text.as_bytes(), 1).unwrap());
    assert!(
        ran.out == "1\ninvalid\n1\n" && ran.err.starts_with("in:3: the record is longer than 1 MiB"),
        "{ran:?}"
    );
}

#[test]
fn every_text_format_is_answered_at_once_down_a_waiting_pipe() {
    let folder = Folder::with(&[]);
    for (header, record) in [
        ("id,puzzle\n", format!("1,{PUZZLE}")),
        ("", format!("{{\"q\":\"{PUZZLE}\"}}")),
        ("", rows(PUZZLE).join("\n")),
    ] {
        let mut child = folder.command("").spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        stdin.write_all(header.as_bytes()).unwrap();
        for _ in 0..2 {
            writeln!(stdin, "{record}").unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), SOLUTION);
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
    feed(folder.command(""), b"PK\x03\x04").assert_refused("truncated zip archive");
}

#[test]
fn odd_rows_and_labels_are_never_misread_or_dropped() {
    let (p, s, spread) = (PUZZLE, SOLUTION, cells(PUZZLE, ",", "0"));
    for (text, counts) in [
        (format!("id,data\n1,no puzzle\n2,{p}\n"), "invalid 1"),
        (format!("1,N/A\n2,{p}\n"), "invalid 1"),
        (format!("0,1\n7,{p}\n"), "1"),
        (format!("puzzle\nN/A\n{p}\n"), "invalid 1"),
        (format!("{{q: 12}}\n{{\"q\":\"{p}\"}}\n"), "invalid 1"),
        (format!("puzzle,id\n{p},1\n#N/A,2\n# a remark\n# a, row\n#{p},3\n"), "1 invalid invalid 1"),
        (format!("id,puzzle\n#1,{p}\n#2,{}\n", &p[1..]), "1 invalid"),
        (format!("prompt,answer\nSolve this: {p},{s}\n"), "1"),
        (format!("{{\"input\":{{\"q\":\"{p}\"}},\"answer\":\"{s}\"}}\n"), "1"),
        (format!("3,{spread}\n2,{spread}\n"), "1 1"),
        (format!("{spread},3\n"), "1"),
        (format!("{}\n{p}\n", p.replace('.', " ")), "invalid 1"),
        (format!("{0} Easy {0}\n{p}\n", "-".repeat(30)), "1"),
        (format!("{p}\n{}   3 stars\n", cells(&p[1..], " ", ".")), "1 invalid"),
    ] {
        assert_eq!(
            run("count", &text).out.split_whitespace().collect::<Vec<_>>().join(" "),
            counts,
            "{text}"
        );
    }
}
