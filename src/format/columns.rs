//! Finds a table's puzzle and answer columns by what they hold, since names mislead.

use super::Needs;
use crate::error::ParseError;
use crate::grid::Grid;
use crate::jobs::Answers;
use std::io;

/// How many rows are looked at.
pub const SAMPLE_ROWS: usize = 200;

/// What one column holds in the sample.
#[derive(Clone, Default)]
pub struct Evidence {
    pub name: String,
    /// Its place in the table, counted from 1.
    pub number: usize,
    /// Boards with a blank and no clash.
    puzzles: usize,
    /// Boards with a blank and a clash, and what is left of damaged ones.
    doubtful: usize,
    full: usize,
}

impl Evidence {
    pub fn new(name: String, number: usize) -> Evidence {
        Evidence { name, number, ..Evidence::default() }
    }

    /// Notes a value, as read for a board.
    pub fn see(&mut self, board: Result<&Grid, &ParseError>) {
        match board {
            Ok(grid) if grid.clues() == 81 => self.full += 1,
            Ok(grid) if !grid.has_clash() => self.puzzles += 1,
            Ok(_) | Err(ParseError::Spreadsheet(_) | ParseError::OtherKind(_) | ParseError::Length(40..)) => {
                self.doubtful += 1;
            }
            Err(_) => {}
        }
    }

    /// Notes a value that [`Evidence::see`] would pass over, but that was meant to be a board.
    pub fn see_damaged(&mut self) {
        self.doubtful += 1;
    }

    pub fn boards(&self) -> usize {
        self.puzzles + self.doubtful + self.full
    }

    /// How much it looks like the puzzles. Damaged puzzles come before whole solutions: solving those
    /// in their place would hide the damage.
    fn rank(&self) -> u8 {
        match self {
            _ if self.boards() == 0 => 0,
            _ if self.puzzles + self.doubtful <= self.full => 1,
            _ if self.puzzles == 0 => 2,
            _ => 3,
        }
    }

    pub fn holds_puzzles(&self) -> bool {
        self.rank() > 1
    }
}

/// Indices into the evidence.
pub struct Choice {
    pub puzzle: usize,
    pub answer: Option<usize>,
}

/// Chooses the columns that a run needs. `None` means that no column holds boards.
pub fn choose(columns: &[Evidence], needs: &Needs) -> io::Result<Option<Choice>> {
    let named = |name: &Option<String>| name.as_deref().map(|name| find(columns, name)).transpose();
    let boards_but =
        |taken: Option<usize>| (0..columns.len()).filter(move |&i| Some(i) != taken && columns[i].rank() > 0);
    let which = |candidates: &[usize], role: &str, option: &str| match candidates {
        [] => Ok(None),
        [only] => Ok(Some(*only)),
        several => Err(io::Error::other(format!(
            "several columns could be the {role}: {}; choose one with {option}",
            list(several.iter().map(|&i| &columns[i]))
        ))),
    };

    let answer = named(&needs.options.answer_column)?;
    if needs.answers_only {
        let filled: Vec<_> = boards_but(None).filter(|&i| columns[i].full > 0).collect();
        let candidates = if filled.is_empty() { boards_but(None).collect() } else { filled };
        let only = answer.map_or_else(|| which(&candidates, "answer", "--answer-column"), |i| Ok(Some(i)))?;
        return Ok(only.map(|puzzle| Choice { puzzle, answer: None }));
    }

    let best = boards_but(answer).map(|i| columns[i].rank()).max();
    let mut likeliest: Vec<_> = boards_but(answer).filter(|&i| Some(columns[i].rank()) == best).collect();
    if best == Some(2) {
        // None of them has a usable board, so the first will do to report why.
        likeliest.truncate(1);
    }
    let puzzle = named(&needs.options.column)?
        .map_or_else(|| which(&likeliest, "puzzle", "--column"), |i| Ok(Some(i)))?;
    let Some(puzzle) = puzzle else { return Ok(None) };

    let mut others: Vec<_> = boards_but(Some(puzzle)).collect();
    let answer = match needs.answers {
        Answers::Unused => None,
        _ if answer.is_some() => answer,
        Answers::Optional => {
            others.retain(|&i| columns[i].full > 0);
            which(&others, "solution", "--answer-column")?
        }
        Answers::Required if columns.len() == 2 => Some(1 - puzzle),
        Answers::Required => Some(which(&others, "answer", "--answer-column")?.ok_or_else(|| {
            io::Error::other("no column holds answers; name one with --answer-column, or give a second file")
        })?),
    };
    Ok(Some(Choice { puzzle, answer }))
}

/// The column with a name or, failing that, a number.
fn find(columns: &[Evidence], wanted: &str) -> io::Result<usize> {
    let by = |test: &dyn Fn(&Evidence) -> bool| columns.iter().position(test);
    by(&|column| column.name == wanted)
        .or_else(|| by(&|column| column.name.trim().eq_ignore_ascii_case(wanted.trim())))
        .or_else(|| by(&|column| wanted.parse() == Ok(column.number)))
        .ok_or_else(|| {
            io::Error::other(format!("no column {wanted:?}; the columns are {}", list(columns.iter())))
        })
}

fn list<'a>(columns: impl Iterator<Item = &'a Evidence>) -> String {
    columns
        .map(|column| format!("{:?} (column {})", column.name, column.number))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Whether a column's name suggests boards. It only ever tells a header from a title.
pub fn is_board_name(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase();
    ["puzzle", "quiz", "question", "board", "grid", "sudoku", "clues", "solution"]
        .iter()
        .any(|word| name.contains(word))
}
