//! The fast paths against the careful readers, on damaged input.

use crate::formats::{Layout, Needs, Parsed, choice, lines};
use crate::model::{Answers, Boards};
use fastrand::Rng;

const NOISE: &[u8] = b"0159.x ,;\t\"|-+{}[]:#\\Z\r\n\xff";

/// A record in some `form`, where `@` is a puzzle's cell, `$` its solution's and `%` a number.
fn record(form: &str, blank: char, rng: &mut Rng) -> Vec<u8> {
    let shift = rng.usize(..9);
    let digit = |cell: usize| char::from(b'1' + ((cell + cell / 9 * 3 + cell / 27 + shift) % 9) as u8);
    let (mut puzzle, mut solution) = ((0..81).map(digit), (0..81).map(digit));
    let part = |c| match c {
        '@' => [puzzle.next().unwrap(), blank][rng.usize(..2)].to_string(),
        '$' => solution.next().unwrap().to_string(),
        '%' => rng.u8(..).to_string(),
        other => other.to_string(),
    };
    form.chars().map(part).collect::<String>().into_bytes()
}

fn damage(text: &mut Vec<u8>, rng: &mut Rng) {
    let (at, noise) = (rng.usize(..text.len()), NOISE[rng.usize(..NOISE.len())]);
    match rng.u8(..5) {
        0 => text.insert(at, noise),
        1 => drop(text.remove(at)),
        2 => drop(text.drain(at..text.len().min(at + rng.usize(..40)))),
        _ => text[at] = noise,
    }
}

/// Each record's line, place, puzzle and answer, for text that starts at some line and byte.
fn described(parsed: &Parsed, line: u32, byte: usize) -> Vec<String> {
    let describe = |(row, place): (usize, &crate::formats::Place)| {
        let boards: Vec<&Boards> = [&parsed.boards].into_iter().chain(&parsed.answers).collect();
        let boards: Vec<_> = boards.iter().map(|boards| boards.get(row)).collect();
        format!("{} {} {} {boards:?}", line + place.line, byte + place.bytes().start, place.bytes().len())
    };
    parsed.places.iter().enumerate().map(describe).collect()
}

/// Checks damaged texts of some records. `choose` gives their layout each time that it is called.
fn mutate(header: &str, form: &str, blank: char, check: impl Fn(&dyn Fn() -> Layout, &[Vec<u8>])) {
    let mut rng = Rng::with_seed(16);
    for end in ["\n", "\r\n"] {
        let form = form.replace('\n', end);
        let mut records = || (0..8).flat_map(|_| record(&form, blank, &mut rng)).collect::<Vec<u8>>();
        let head = [header.as_bytes(), &records()].concat();
        let mut texts: Vec<Vec<u8>> = (0..100).map(|_| records()).collect();
        texts.iter_mut().for_each(|text| (0..rng.usize(..5)).for_each(|_| damage(text, &mut rng)));
        let needs = Needs { answers: Answers::Optional, ..Needs::default() };
        check(&|| choice::choose(&head, &needs, true).unwrap().unwrap().layout, &texts);
    }
}

#[test]
fn rows_are_read_as_each_is_alone_with_no_pattern_to_go_by() {
    let cells = |gap: &str| ["@"; 81].join(gap);
    let nested = format!("[[{}]]", vec![["@"; 9].join(", "); 9].join("], ["));
    let solution = "$".repeat(81);
    for (header, form, blank) in [
        ("", format!("{}\n", cells(" ")), '.'),
        ("", format!("{}\n", cells(",")), '0'),
        ("id,puzzle,note,solution\n", format!("%,\"{}\",\"a, %\",{solution}\n", cells("")), '.'),
        ("", format!("[{}]\n", cells(",")), '0'),
        ("", format!("[\"{}\"]\n", cells("\",\"")), '.'),
        ("", format!("{{\"n\": %, \"q\": {nested}, \"t\": [\"é%\"], \"a\": \"{solution}\"}}\n"), '0'),
    ] {
        mutate(header, &form, blank, |choose, texts| {
            let layout = choose();
            for text in texts {
                let (whole, mut alone) = (layout.parse(text), Vec::new());
                for (line, number) in lines(text).zip(0..) {
                    let parsed = layout.parse(&text[line.clone()]);
                    alone.extend(described(&parsed, number, line.start));
                    if parsed.end.is_some() {
                        break;
                    }
                }
                // Stray quotes may rightly join a table's lines.
                let joins = |place: &crate::formats::Place| lines(&text[place.bytes()]).count() > 1;
                if !whole.places.iter().any(joins) {
                    assert_eq!(described(&whole, 0, 0), alone, "{}", String::from_utf8_lossy(text));
                }
            }
        });
    }
}

#[test]
fn grids_are_read_as_they_are_with_no_template() {
    let framed = |rule: &str, row: &str| [rule, &row.repeat(3)].concat().repeat(3);
    let rule = "+-------+-------+-------+\n";
    for (form, blank) in [
        (framed(rule, "| @ @ @ | @ @ @ | @ @ @ |\n") + rule + "\n", '.'),
        (framed(rule, "| @ @ @ | @ @ @ | @ @ @ |\n"), '0'),
        (framed(rule, "| @  @  @ | @  @  @ | @  @  @ |\n") + rule + "\n", ' '),
        ("@@@|@@@|@@@\n".repeat(9) + "\n", '.'),
    ] {
        mutate("", &form, blank, |choose, texts| {
            let (Layout::Grids(fast), Layout::Grids(mut careful)) = (choose(), choose()) else {
                panic!("{form}")
            };
            assert!(careful.regular.take().is_some(), "{form}");
            for text in texts {
                let [fast, careful] = [&fast, &careful].map(|grids| grids.parse(text));
                assert_eq!(
                    described(&fast, 0, 0),
                    described(&careful, 0, 0),
                    "{}",
                    String::from_utf8_lossy(text)
                );
                assert_eq!(fast.lines, careful.lines);
            }
        });
    }
}
