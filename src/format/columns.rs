//! Finds a table's puzzle and answer columns by what they hold, since names mislead.

use super::Needs;
use crate::error::ParseError;
use crate::grid::Grid;
use crate::jobs::Answers;
use crate::text::mentions_board;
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
    /// The clues of all its boards.
    clues: usize,
}

impl Evidence {
    pub fn new(name: String, number: usize) -> Evidence {
        Evidence { name, number, ..Evidence::default() }
    }

    /// Notes a value: what it reads as, and its text if it has any.
    pub fn see(&mut self, board: Result<&Grid, &ParseError>, text: &[u8]) {
        self.clues += board.map_or(0, Grid::clues);
        match board {
            Ok(grid) if grid.clues() == 81 => self.full += 1,
            Ok(grid) if !grid.has_clash() => self.puzzles += 1,
            Ok(_) => self.doubtful += 1,
            Err(ParseError::OtherKind(_)) if text.len() > 81 || text.is_empty() => self.doubtful += 1,
            Err(_) => self.doubtful += usize::from(mentions_board(text)),
        }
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
    if let ([a, b], Answers::Required) = (&likeliest[..], needs.answers) {
        // An incomplete answer has blanks too, but far fewer than its puzzle.
        let clues = |i: usize| columns[i].clues / columns[i].boards();
        let sparser = [(*a, *b), (*b, *a)].into_iter().find(|&(one, other)| clues(one) + 10 <= clues(other));
        likeliest.retain(|&i| sparser.is_none_or(|(one, _)| one == i));
    }
    if best == Some(2) {
        // None of them has a usable board, so the first will do to report why.
        likeliest.truncate(1);
    }
    let puzzle = named(&needs.options.column)?
        .map_or_else(|| which(&likeliest, "puzzle", "--column"), |i| Ok(Some(i)))?;
    let Some(puzzle) = puzzle else { return Ok(None) };

    // A model may have given no board at all, and the reference beside it must not be graded instead.
    let could_answer =
        |&i: &usize| i != puzzle && (columns[i].boards() > 0 || is_answer_name(columns[i].name.as_bytes()));
    let mut others: Vec<_> = (0..columns.len()).filter(could_answer).collect();
    let answer = match needs.answers {
        Answers::Unused => None,
        _ if answer.is_some() => answer,
        Answers::Optional | Answers::Welcome => {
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

fn has_word(name: &[u8], words: &[&str]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// Whether a column's name suggests boards. Names only tell a header from a title, or raise a doubt.
pub fn is_board_name(name: &[u8]) -> bool {
    has_word(name, &["puzzle", "quiz", "question", "board", "grid", "sudoku", "clues"])
        || is_answer_name(name)
}

fn is_answer_name(name: &[u8]) -> bool {
    has_word(name, &["solution", "answer", "prediction", "response", "output", "completion"])
        || name.eq_ignore_ascii_case(b"model")
}

/// Whether a line is the header of a table of one column. A title would hardly be just this.
pub fn is_lone_header(line: &[u8]) -> bool {
    let names =
        ["puzzle", "quizzes", "quiz", "question", "board", "solution", "solutions", "answer", "prediction"];
    names.iter().any(|name| name.as_bytes() == line)
}
