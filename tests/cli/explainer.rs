//! `rate --se` and `explain --se`.

use crate::{Folder, run};
use serde_json::Value;

/// It needs an aligned triple exclusion.
const PUZZLE: &str = "..5..2......549.....3....4............1..5.2727...3....84.61.35.6....4.8.5..8.1..";

#[test]
fn the_rating_is_a_number_in_every_format() {
    let tenths = ninefold::dataset::rate_se(&PUZZLE.parse::<ninefold::Grid>().unwrap().into()).unwrap();
    let rating = f64::from(tenths) / 10.0;
    let plain = run("rate", PUZZLE).ok();
    assert_eq!(run("rate --se", PUZZLE).ok(), format!("{}\t{rating:.1}\n", plain.trim_end()));
    assert!(run("rate --se --to csv", PUZZLE).ok().contains(&format!(",{rating:.1},ok")));
    let folder = Folder::with(&[("in", &format!("{PUZZLE}\n{}\n", ".".repeat(81)))]);
    folder.run("rate --se in -o out.parquet");
    folder.run("rate --se in -o out.npz");
    for line in [
        "rate --se in --to jsonl",
        "count out.parquet --limit 2 --to jsonl",
        "count out.npz --limit 2 --to jsonl",
    ] {
        let ran = folder.run(line);
        let rows: Vec<Value> = ran.out.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
        assert_eq!(rows.len(), 2, "{ran:?}");
        assert_eq!((rows[0]["se"].as_f64(), rows[1]["se"].as_f64()), (Some(rating), None), "{line}");
    }
}

#[test]
fn steps_have_ratings_and_chains_have_links() {
    let text = run("explain --se", PUZZLE).ok();
    assert!(text.contains("\n1. [1.2] hidden-single: ") && text.contains("[7.5] aligned-triple-exclusion: "));
    assert!(text.contains(": assumed\n") && !text.contains("guess"), "{text}");
    let row: Value = serde_json::from_str(&run("explain --se --to jsonl", PUZZLE).ok()).unwrap();
    let steps = row["steps"].as_array().unwrap();
    assert_eq!(steps[0]["se"], 1.2);
    assert!(steps.iter().any(|step| step["proof"]["branches"][0][0]["rule"] == "assumed"));
}

#[test]
fn improper_boards_get_their_word_and_other_sizes_are_refused() {
    for command in ["rate", "explain"] {
        assert_eq!(run(&format!("{command} --se"), ".".repeat(81)).out.trim_end(), "multiple");
        run(&format!("{command} --se --size 4"), "12343412214343..").assert_refused("only for 9x9");
    }
}
