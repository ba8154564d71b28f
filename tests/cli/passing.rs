//! An input's other columns, on their way to another table.
//!
//! `python/tests/test_passing.py` has the cases that need other programs to write or read the tables.

use crate::run;
use crate::support::*;

#[test]
fn thousands_of_columns_with_one_name_get_a_key_each() {
    let table = format!("puzzle,n_3{}\n{PUZZLE},x{}\n", ",n".repeat(20_000), ",7".repeat(20_000));
    let row: serde_json::Value = serde_json::from_str(&run("--to jsonl", table).ok()).unwrap();
    assert_eq!(row.as_object().unwrap().len(), 20_004);
    assert_eq!([&row["n_3"], &row["n"], &row["n_20001"], &row["solution"]], ["x", "7", "7", SOLUTION]);
}

#[test]
fn a_key_that_comes_twice_stops_a_table() {
    run("--to csv", format!("{{\"q\":\"{PUZZLE}\",\"n\":1,\"n\":2}}\n")).assert_refused("\"n\" comes twice");
}

#[test]
fn copies_of_wide_rows_are_the_same_in_pieces() {
    let prompt = "p".repeat(21_000);
    let table = format!("id,prompt,puzzle\n1,{prompt},{PUZZLE}\n2,{prompt},{PUZZLE}\n");
    let boards = run("shuffle --seed 1 --copies 130", &table).ok();
    let rows = boards
        .lines()
        .enumerate()
        .map(|(n, board)| format!("{},{prompt},{PUZZLE},{board},ok\n", n / 130 + 1));
    let expected = "id,prompt,puzzle,shuffled_puzzle,status\n".to_owned() + &rows.collect::<String>();
    assert!(run("shuffle --seed 1 --copies 130 --to csv", &table).ok() == expected);
}

mod parquet {
    use super::*;
    use crate::Folder;
    use ninefold::{Format, Input, Pipeline, jobs::Dedupe};
    use serde_json::{Value, json};
    use std::fs;

    /// Rows with a board and a value `v`.
    fn rows(values: &[&str]) -> String {
        values.iter().map(|value| format!("{{\"q\":\"{PUZZLE}\",\"v\":{value}}}\n")).collect()
    }

    /// JSON Lines after a stay in Parquet, less the results.
    fn through_parquet(rows: &str) -> String {
        let folder = Folder::with(&[("in", &rows)]);
        folder.run("count --limit 2 in -o out.parquet").ok();
        let back = folder.run("count --limit 2 out.parquet --to jsonl").ok();
        back.lines().map(|row| row[..row.rfind(",\"count\"").unwrap()].to_owned() + "}\n").collect()
    }

    #[test]
    fn json_values_come_back_as_they_were() {
        for values in [
            &["9223372036854775819", "9223372036854775820"][..],
            &["-9223372036854775808", "9223372036854775807"],
            &["-1", "18446744073709551615"],
            &["9007199254740993", "0.5"],
            &["123456789012345678901234567890"],
            &["0.1", "null", "1e300"],
            &["[1,2]", "\"no idea\"", "true", "7"],
            &["\"1\"", "1"],
            &["{}", "null"],
            &["[]", "null", "[[],null,[null,1]]"],
            &["{\"a\":[{\"b\":true},null],\"c\":\"\\\"é\\n\"}", "{\"a\":null,\"c\":null}", "null"],
            &[&format!("{}1{}", "[".repeat(40), "]".repeat(40))],
        ] {
            assert_eq!(through_parquet(&rows(values)), rows(values));
        }
    }

    #[test]
    fn pythons_nan_and_infinity_are_doubles() {
        let folder = Folder::with(&[("in", &rows(&["1", "NaN", "-Infinity"]))]);
        folder.run("count in -o out.parquet").ok();
        let back = folder.run("count out.parquet --to csv").ok();
        let values: Vec<_> = back.lines().map(|row| row.split(',').nth(1).unwrap()).collect();
        assert_eq!(values, ["v", "1.0", "NaN", "-inf"]);
    }

    #[test]
    fn a_late_value_is_never_bent_to_fit() {
        for (first, late) in [
            ("1", "9223372036854775808"),
            ("0.5", "9007199254740993"),
            ("1", "\"1\""),
            ("\"1\"", "1"),
            ("null", "true"),
            ("[1]", "[1.5]"),
            ("[1]", "1"),
            ("{\"a\":1}", "{\"b\":1}"),
        ] {
            let folder = Folder::with(&[("in", &(rows(&[first]).repeat(12_000) + &rows(&[late])))]);
            folder.run("canon in -o out.parquet").assert_refused("line 12001: in \"v\", ");
        }
    }

    #[test]
    fn a_bad_json_row_is_invalid_in_its_place() {
        let cells: Vec<u32> = PUZZLE.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect();
        let good = json!({"q": cells}).to_string();
        let folder = Folder::with(&[("in", &format!("{good}\n{}\n{good}\n", &good[..40]))]);
        assert_eq!(folder.run("in -o out.parquet").status, 1);
        let back = folder.run("count out.parquet --to jsonl").out;
        let back = back.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
        let back: Vec<_> = back.map(|row| json!([row["q"], row["status"]])).collect();
        assert_eq!(back, [json!([cells, "solved"]), json!([null, "invalid"]), json!([cells, "solved"])]);
    }

    #[test]
    fn the_bytes_do_not_depend_on_the_threads() {
        let folder = Folder::with(&[("in", &as_lines(&data("sample.txt")).repeat(4))]);
        folder.run("in -o in.parquet").ok();
        for command in ["solve in", "solve in.parquet", "shuffle --seed 1 --copies 2 in.parquet"] {
            let [one, many] = [1, 5].map(|threads| {
                folder.run(&format!("{command} -j {threads} -o out.parquet")).ok();
                fs::read(folder.path("out.parquet")).unwrap()
            });
            assert!(one == many, "{command}");
        }
    }

    #[test]
    fn dedupe_keeps_parquet_as_parquet_but_not_for_a_terminal() {
        let folder = Folder::with(&[("in", &rows(&["1", "2"]))]);
        folder.run("count in -o in.parquet").ok();
        folder.run("dedupe in.parquet -o kept").ok();
        assert!(fs::read(folder.path("kept")).unwrap().starts_with(b"PAR1"));
        assert_eq!(folder.run("dedupe kept --to csv").ok(), format!("q,v,count,status\n{PUZZLE},1,1,ok\n"));

        let on_terminal = |to| {
            let mut pipeline = Pipeline::default();
            pipeline.to = to;
            pipeline.terminal = true;
            pipeline.run(Dedupe::default(), vec![Input::path(folder.path("kept"))], Vec::new(), |_| {})
        };
        assert!(on_terminal(None).unwrap_err().to_string().contains("not for a terminal"));
        assert_eq!(on_terminal(Some(Format::Line)).unwrap().boards, 1);
    }
}
