//! `rate --effort`, and ratings as tests of `filter` and `generate`.

use crate::{Folder, run};

fn sample() -> String {
    include_str!("../../data/sample.txt").lines().skip(1).take(60).map(|line| format!("{line}\n")).collect()
}

fn last_fields(text: &str) -> Vec<f64> {
    text.lines().map(|line| line.rsplit('\t').next().unwrap().parse().unwrap()).collect()
}

#[test]
fn isomorphs_take_the_same_effort() {
    let efforts = last_fields(&run("rate --effort", sample()).ok());
    assert!(efforts.contains(&0.0) && efforts.iter().any(|&effort| effort > 1.0));
    assert_eq!(last_fields(&run("rate --effort", run("shuffle --seed 4", sample()).ok()).ok()), efforts);
    run("rate --effort", "123456789".repeat(81)).assert_refused("pencil marks");
}

#[test]
fn tests_keep_just_the_puzzles_that_rate_puts_in_the_range() {
    for (rating, least, most) in [("se", 2.0, 2.6), ("se", 7.1, 7.2), ("effort", 0.5, 3.0)] {
        let (puzzles, ratings) = (sample(), last_fields(&run(&format!("rate --{rating}"), sample()).ok()));
        let within = puzzles.lines().zip(ratings).filter(|(_, rating)| (least..=most).contains(rating));
        let expected: String = within.map(|(puzzle, _)| format!("{puzzle}\n")).collect();
        assert!(!expected.is_empty());
        assert_eq!(run(&format!("filter --{rating} {least}-{most}"), &puzzles).ok(), expected);

        let made = Folder::with(&[]).run(&format!("generate 5 --seed 1 --{rating} {least}-{most}")).ok();
        let ratings = last_fields(&run(&format!("rate --{rating}"), made).ok());
        assert!(ratings.len() == 5 && ratings.iter().all(|rating| (least..=most).contains(rating)));
    }
    run("filter --se 8-7", sample()).assert_refused("not a range");
    run("filter --se 1-7", "...3..4114..3...").assert_refused("9x9");
}
