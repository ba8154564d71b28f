//! Files of nine-row grids.

use crate::support::*;
use crate::{Folder, run};
use ninefold::Grid;

/// A style: how a row is written, and the lines above the grid, between its bands and below it.
type Style = (fn(&str) -> String, &'static str, &'static str, &'static str);

fn spaced(row: &str, gap: &str) -> String {
    row.chars().map(String::from).collect::<Vec<_>>().join(gap)
}

fn walled(row: &str) -> String {
    format!("| {} | {} | {} |", spaced(&row[..3], " "), spaced(&row[3..6], " "), spaced(&row[6..], " "))
}

const RULE: &str = "+-------+-------+-------+\n";
const STYLES: [Style; 10] = [
    (str::to_owned, "", "", "\n"),
    (|row| row.replace('.', "0"), "Grid 01\n", "", ""),
    (str::to_owned, "12\n", "", ""),
    (|row| row.replace('.', "-"), "", "", "\r\n"),
    (|row| spaced(&row.replace('.', "0"), ","), "", "\n", "\n"),
    (|row| spaced(row, ";").replace('.', ""), "Puzzle;;;;;;;;\n", "", ""),
    (|row| format!("{}|{}|{}", &row[..3], &row[3..6], &row[6..]), "", "---+---+---\n", "\n"),
    (walled, RULE, RULE, RULE),
    (|row| walled(row).replace('|', "│"), "2027-01-02\n┌───┬───┐\n", "├───┼───┤\n", "└───┴───┘\n\n"),
    (|row| format!("[{}],", spaced(&row.replace('.', "0"), ", ")), "grid = [\n", "", "]\n"),
];

/// The grids, with `edit` applied to the rows of the second.
fn written(boards: &[Grid], (row, above, between, below): Style, edit: impl Fn(&mut Vec<String>)) -> String {
    let grid = |(number, board): (usize, &Grid)| {
        let text = board.to_string();
        let mut rows: Vec<String> = (0..9).map(|i| format!("{}\n", row(&text[i * 9..][..9]))).collect();
        if number == 1 {
            edit(&mut rows);
        }
        format!(
            "{above}{}{below}",
            rows.chunks(3).map(|band| band.concat()).collect::<Vec<_>>().join(between)
        )
    };
    boards.iter().enumerate().map(grid).collect()
}

#[test]
fn every_style_reads_like_lines_across_chunks() {
    let boards = [data("sample.txt"), random_boards(8, 3000), vec![grid(PUZZLE)]].concat();
    let expected = run("count --limit 5 --to csv", as_lines(&boards)).ok();
    for style in STYLES {
        assert!(
            run("count --limit 5 --to csv", written(&boards, style, |_| {})).ok() == expected,
            "{style:?}"
        );
    }
    let unbroken = written(&data("sample.txt").repeat(4), (str::to_owned, "", "", ""), |_| {});
    assert_eq!(run("count", unbroken).ok(), "1\n".repeat(4000));
}

#[test]
fn a_bad_grid_is_one_invalid_record_and_shifts_nothing() {
    let boards = &data("sample.txt")[..5];
    type Edit = fn(&mut Vec<String>);
    let edits: [(Edit, &str); 6] = [
        (|rows| rows[4] = "what?\n".into(), "grid"),
        (|rows| rows[7] += "4\n", "grid"),
        (|rows| rows[4].clear(), "a grid of 8 rows"),
        (|rows| rows[3] = "12345678\n".into(), "row 4 of the grid: 8 cells, expected 9"),
        (|rows| rows[0] = "1234o6789\n".into(), "row 1 of the grid: 'o' is not a cell"),
        (|rows| rows[8] = "1234567891\n".into(), "row 9 of the grid: 10 cells"),
    ];
    for (number, style) in STYLES.into_iter().enumerate() {
        for (edit, cause) in edits {
            // A title that is all digits may be counted among a bad grid's rows.
            let cause = if number == 2 || number == 8 { "grid" } else { cause };
            let ran = run("count", written(boards, style, edit));
            assert!(
                ran.out == "1\ninvalid\n1\n1\n1\n" && ran.err.contains(cause),
                "{style:?} {cause} {ran:?}"
            );
        }
    }
    assert!(run("", written(boards, STYLES[1], edits[2].0)).err.starts_with("in:12: "));
}

#[test]
fn a_grid_that_is_cut_short_does_not_take_in_the_next() {
    for style in [STYLES[0], STYLES[1], STYLES[6], STYLES[7]] {
        for left in 1..9 {
            let text = written(&data("sample.txt")[..4], style, |rows| rows.truncate(left));
            assert_eq!(run("count", text).out, "1\ninvalid\n1\n1\n", "{style:?} {left}");
        }
    }
}

#[test]
fn a_short_first_row_is_no_title_where_nothing_parts_the_grids() {
    let sparse = format!("12{}", ".".repeat(79));
    let text = written(&[grid(&sparse), grid(&sparse)], (str::to_owned, "", "", ""), |_| {});
    assert_eq!(run("count --limit 1", &text[1..]).out, "invalid\n1+\n");
}

#[test]
fn a_lost_gap_is_no_junction_where_grids_are_set_apart_as_bands_are() {
    for gap in [RULE, "\n"] {
        let text = written(&data("sample.txt")[..4], (walled, "", gap, gap), |_| {});
        for lost in [3, 7, 15, 19] {
            let lines = text.split_inclusive('\n').enumerate().filter(|&(at, _)| at != lost);
            assert_eq!(run("count", String::from_iter(lines.map(|(_, line)| line))).ok(), "1\n".repeat(4));
        }
    }
}

#[test]
fn grids_with_rules_need_nothing_between_them() {
    for (side, band, rule) in [(4, 2, "--+--\n"), (6, 2, "---+---\n"), (9, 3, RULE), (9, 3, "\n")] {
        let puzzles = Folder::with(&[]).run(&format!("generate 50 --seed 1 --size {side}")).ok();
        let solutions = run("", &puzzles).ok();
        let joined = |copies: usize, edit: &dyn Fn(usize, &mut String)| {
            let mut text = String::new();
            for (number, cells) in
                puzzles.replace('\n', "").repeat(copies).as_bytes().chunks(side).enumerate()
            {
                let mut row = spaced(str::from_utf8(cells).unwrap(), " ") + "\n";
                edit(number, &mut row);
                text += if number % band == 0 && number % side != 0 { rule } else { "" };
                text += &row;
            }
            text
        };
        assert!(run("", joined(400, &|_, _| {})).ok() == solutions.repeat(400), "{side}");

        // A row is lost or doubled in the third grid. A neighbour may be in doubt, but none is misread.
        for (row, copies) in (2 * side..3 * side).flat_map(|row| [(row, 0), (row, 2)]) {
            let out =
                run("", joined(1, &|at, text| *text = text.repeat(if at == row { copies } else { 1 }))).out;
            let pairs = out.lines().zip(solutions.lines()).enumerate();
            let wrong: Vec<_> =
                pairs.filter(|(_, (got, right))| got != right).map(|(at, (got, _))| (at, got)).collect();
            let is_near = |&(at, got): &(usize, &str)| at.abs_diff(2) <= 1 && got == "invalid";
            let is_right =
                out.lines().count() == 50 && wrong.contains(&(2, "invalid")) && wrong.iter().all(is_near);
            assert!(is_right, "{side} {row} {copies} {wrong:?}");
        }
    }
}

#[test]
fn ninefolds_own_grids_are_read_back() {
    let boards = [random_boards(9, 40), vec![Grid::EMPTY]].concat();
    let drawn: Vec<String> =
        boards.iter().map(|&board| format!("{}\n", ninefold::Board::from(board))).collect();
    let expected = run("", as_lines(&boards)).out;
    assert_eq!(run("", drawn.join("\n")).out, expected);
    let solved = run("--to grid", as_lines(&boards)).out;
    assert_eq!(run("", solved).out, expected.replace("unsolvable", "invalid"));
}

#[test]
fn z_ends_a_file_of_grids() {
    let text = written(&[grid(PUZZLE)], STYLES[1], |_| {});
    for end in ["\nZ\n", "Z\n"] {
        let ran = run("", format!("{}{end}{text}", text.trim_end()));
        assert_eq!((ran.status, ran.out), (1, format!("{SOLUTION}\n")));
    }
}

#[test]
fn a_grid_in_a_strange_style_is_read_or_reported_but_never_skipped() {
    let plain = written(&[grid(PUZZLE)], STYLES[0], |_| {});
    let each_row =
        |edit: fn(&str) -> String| plain.trim().lines().map(|row| edit(row) + "\n").collect::<String>();
    for (middle, count) in [
        (plain.replace('.', "o"), "invalid"),
        (each_row(|row| format!("Row 1: {row}")), "1"),
        (each_row(|row| format!("{row}  {row}")), "invalid"),
        (each_row(|row| format!("A {row}  # remark")), "1"),
        (format!("# short\n{}# whole\n{plain}", &plain[..80]), "invalid\n1"),
    ] {
        assert_eq!(
            run("count", format!("{plain}{middle}\n{plain}")).out,
            format!("1\n{count}\n1\n"),
            "{middle}"
        );
    }
}
