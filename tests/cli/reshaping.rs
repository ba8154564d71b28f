//! Solutions' classes, isomorphs in the place of their boards, and orders of placement.

use crate::support::*;
use crate::{Folder, run};
use serde_json::{Value, json};

#[test]
fn solutions_keep_their_released_forms() {
    // The later grids have many automorphisms.
    let pairs = include_str!("../snapshots/canonical-solutions.tsv").lines();
    let mut rng = fastrand::Rng::with_seed(3);
    for (solution, form) in pairs.map(|line| line.split_once('\t').unwrap()) {
        for board in [grid(solution), isomorph(&grid(solution), &mut rng)] {
            assert_eq!(ninefold::dataset::canon(&board), grid(form));
        }
    }
}

#[test]
fn dedupe_by_solution_compares_other_boards_as_they_are() {
    let mut rng = fastrand::Rng::with_seed(4);
    let easier = isomorph(&grid(&format!(".{}", &SOLUTION[1..])), &mut rng);
    let loose = format!("{}{}", &SOLUTION[..9], ".".repeat(72));
    let looser = format!("{}{}", &SOLUTION[..8], ".".repeat(73));
    let twin = isomorph(&grid(&loose), &mut rng);
    let boards = format!("{loose}\n{PUZZLE}\n{easier}\n{SOLUTION}\n{twin}\n{looser}\n");
    assert_eq!(run("dedupe --by solution", &boards).ok(), format!("{loose}\n{PUZZLE}\n{looser}\n"));
    assert_eq!(run("dedupe --by puzzle", &boards).ok().lines().count(), 5);

    let folder = Folder::with(&[("in", &boards), ("train", &SOLUTION)]);
    let ran = folder.run("dedupe --by solution in --against train");
    assert!(ran.err.contains("leaks: 3"));
    assert_eq!(ran.ok(), format!("{loose}\n{looser}\n"));

    let ran = run("dedupe --by solution --max-guesses 1 --to line", format!("id,q\n1,{loose}\n2,{loose}\n"));
    assert!(ran.status == 1 && ran.err.contains("gave-up, and kept too: 2"), "{ran:?}");
    assert_eq!(ran.out, format!("{loose}\n{loose}\n"));
}

#[test]
fn isomorphs_replace_their_boards_between_any_tables() {
    let table = format!("a,answer,b,quiz,c\nx,{SOLUTION},y,{PUZZLE},z\n");
    let folder = Folder::with(&[("in.csv", &table)]);
    let formats = ["csv", "tsv", "jsonl", "parquet"];
    formats[1..].iter().for_each(|to| _ = folder.run(&format!("dedupe in.csv -o in.{to}")).ok());
    let pairs = folder.run("shuffle --seed 1 --copies 2 --with-solution in.csv").ok();
    let rows = pairs.lines().map(|line| line.split_once('\t').unwrap());
    let rows: Vec<_> = rows.map(|(puzzle, solution)| format!("x,{solution},y,{puzzle},z,ok\n")).collect();
    for (from, to) in formats.iter().flat_map(|from| formats.map(|to| (from, to))) {
        for copies in [1, 2] {
            folder.run(&format!("shuffle --replace --seed 1 --copies {copies} in.{from} -o out.{to}")).ok();
            // A count leaves every row and column as it is.
            let found = folder.run(&format!("count out.{to} --to csv")).ok();
            let found: Vec<_> = found.lines().map(|line| line.rsplitn(3, ',').last().unwrap()).collect();
            let expected = format!("a,answer,b,quiz,c,status\n{}", rows[..copies].concat());
            assert_eq!(found, expected.lines().collect::<Vec<_>>(), "{from} to {to}");
        }
    }
    let lines = run("shuffle --seed 1 --replace", &table).ok();
    assert_eq!(lines, run("shuffle --seed 1", &table).ok());
    let added = run("shuffle --seed 1 --replace --with-solution --to csv", PUZZLE).ok();
    assert_eq!(
        added,
        format!("puzzle,solution,status\n{},ok\n", pairs.lines().next().unwrap().replace('\t', ","))
    );
}

#[test]
fn no_old_solution_stays_beside_a_new_puzzle() {
    let replace = |input: String| run("shuffle --seed 1 --replace --to jsonl", input);
    replace(format!("q,a,b\n{PUZZLE},{SOLUTION},{SOLUTION}\n")).assert_refused("\"b\" may hold");
    replace(format!("q,r\n{PUZZLE},{PUZZLE}\n")).assert_refused("\"r\" may hold");
    replace(format!("q,solution\n{PUZZLE},\n")).assert_refused("\"solution\" may hold");
    replace(format!("{PUZZLE} is solved by {SOLUTION}\n")).assert_refused("may hold solutions");
    let names: Vec<_> = (0..81).map(|cell| format!("c{cell}")).collect();
    let cells: Vec<_> = grid(PUZZLE).digits().iter().map(u8::to_string).collect();
    replace(format!("{}\n{}\n", names.join(","), cells.join(","))).assert_refused("a column each");
    let early = format!("{}\n", json!({"q": PUZZLE})).repeat(250);
    replace(format!("{early}{}\n", json!({"q": PUZZLE, "solution": SOLUTION}))).assert_refused("line 251");

    let ran = replace(format!("q,a\n{PUZZLE},{SOLUTION}\n{PUZZLE},{}\n", &SOLUTION[1..]));
    let damaged: Value = serde_json::from_str(ran.out.lines().nth(1).unwrap()).unwrap();
    assert_eq!((ran.status, &damaged["a"]), (1, &Value::Null));
}

#[test]
fn the_order_is_that_of_the_steps_in_every_format() {
    for (puzzle, side) in [(PUZZLE, 9), ("...3..4114..3...", 4)] {
        let row = |line: String| serde_json::from_str::<Value>(line.lines().next().unwrap()).unwrap();
        let steps = row(run("explain --to jsonl", puzzle).ok());
        let placed =
            steps["steps"].as_array().unwrap().iter().flat_map(|step| step["placed"].as_array().unwrap());
        let mut order = vec![0; puzzle.len()];
        for (cell, number) in placed.zip(1..) {
            let [row, column] = ["row", "column"].map(|key| cell[key].as_u64().unwrap() as usize - 1);
            order[row * side + column] = number;
        }
        assert!(puzzle.chars().zip(&order).all(|(cell, &number)| (cell == '.') == (number > 0)));
        let text = order.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        assert_eq!(run("explain --order", puzzle).ok(), format!("{text}\n"));
        assert_eq!(
            run("explain --order --to csv", puzzle).ok(),
            format!("puzzle,order,status\n{puzzle},{text},solved\n")
        );
        assert_eq!(row(run("explain --order --to jsonl", puzzle).ok())["order"], json!(order));

        let folder = Folder::with(&[("in", &format!("{puzzle}\n{}\n", ".".repeat(puzzle.len())))]);
        assert_eq!(folder.run("explain --order in -o out.parquet").status, 1);
        let back = folder.run("dedupe out.parquet --column puzzle --to jsonl").ok();
        assert!(back.lines().nth(1).unwrap().contains("\"order\":null"));
        assert_eq!(row(back)["order"], json!(order));
    }
}

#[test]
fn a_prompt_is_never_replaced_by_its_board() {
    let row = format!("{{\"prompt\": \"Please solve {} today.\"}}\n", crate::support::PUZZLE);
    crate::run("shuffle --replace --seed 1 --to jsonl", row).assert_refused("text around it");
}
