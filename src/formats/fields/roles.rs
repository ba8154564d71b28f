//! Which field is the puzzle, and which the answer. Content decides; a name can only raise a doubt.

use super::evidence::{self, Evidence, Holds};
use super::names::misnumbered;
use crate::formats::{Needs, holds_no_board, no_board, refusal};
use crate::model::{Answers, AnyGrid, ParseError, Remedy};
use crate::notation::Notation;
use crate::notation::scan::Seek;
use crate::notation::value::Value;
use std::{io, ops::Range};

/// The columns that ninefold adds beside a board, none of which can be an answer.
const REMARKS: [&str; 8] = ["status", "note", "grade", "technique", "clues", "guesses", "se", "effort"];
const PUZZLE_NAMES: [&str; 5] = ["puzzle", "puzzles", "quiz", "quizzes", "question"];

/// A field that is read.
#[derive(Clone, Default)]
pub struct Role {
    pub name: String,
    pub columns: Range<usize>,
    /// The keys that lead to it inside its column.
    pub path: Vec<String>,
    seeks: Seek,
}

impl Role {
    fn new(field: &Evidence, seeks: Seek) -> Role {
        Role { name: field.name.clone(), columns: field.columns.clone(), path: field.path.clone(), seeks }
    }

    pub fn is_inside_text(&self) -> bool {
        matches!(self.seeks, Seek::Puzzle)
    }

    /// The field's board, given a record's value in each column.
    #[inline(always)]
    pub fn board<'a>(
        &self,
        notation: &Notation,
        value: impl Fn(usize) -> Value<'a>,
    ) -> Result<AnyGrid, ParseError> {
        match self.columns.len() {
            1 => {
                let value = value(self.columns.start);
                value.board(notation).or_else(|fault| value.seek(notation, self.seeks).unwrap_or(Err(fault)))
            }
            _ => notation.resolve(self.columns.clone().map(|column| value(column).cell(notation)).collect()),
        }
    }
}

#[derive(Clone)]
pub struct Roles {
    /// In a file of answers, this is the answer.
    pub puzzle: Role,
    pub answer: Option<Role>,
    /// Every field of boards or numbers.
    pub typed: Vec<(Role, Holds)>,
    /// The name of another field that repeats the puzzles, or may hold their solutions.
    pub dependent: Option<String>,
}

impl Default for Roles {
    /// For a table with no rows to read.
    fn default() -> Roles {
        Roles {
            puzzle: Role { columns: 0..1, ..Role::default() },
            answer: None,
            typed: Vec::new(),
            dependent: None,
        }
    }
}

impl Roles {
    /// Chooses the fields that a run needs, by what the table's `columns` hold in its first rows.
    pub fn choose(columns: &[Evidence], needs: &Needs) -> io::Result<Roles> {
        let roles = Roles::by_content(columns, needs)?;
        for role in roles.iter().filter(|role| role.columns.len() > 1) {
            let cells = columns.iter().filter(|column| role.columns.contains(&column.columns.start));
            let names: Vec<_> = cells.map(|column| column.name.as_str()).collect();
            if let Some([early, late]) = misnumbered(&names) {
                return Err(io::Error::other(format!(
                    "the column {early:?} comes before {late:?}, so the cells' names and places disagree; \
                     reorder or rename the columns"
                )));
            }
        }
        Ok(roles)
    }

    fn by_content(columns: &[Evidence], needs: &Needs) -> io::Result<Roles> {
        let fields = evidence::fields(&needs.notation, columns);
        let named = |name: &Option<String>| name.as_deref().map(|name| find(&fields, name)).transpose();
        let role = |field: &Evidence| Role::new(field, Seek::Answer);
        let given = named(&needs.options.answer_column)?;
        let but = |taken: Option<&Evidence>| -> Vec<&Evidence> {
            let is_taken = |field: &Evidence| {
                taken.is_some_and(|taken| {
                    taken.columns == field.columns && field.path.starts_with(&taken.path)
                })
            };
            // The fields inside an object stand for it.
            let is_own = |field: &Evidence| !field.is_parent || field.boards() > 0;
            fields.iter().filter(|field| is_own(field) && !is_taken(field)).collect()
        };
        if needs.answers_only {
            return Ok(Roles {
                puzzle: role(given.map_or_else(|| lone_answer(but(None)), Ok)?),
                ..Roles::default()
            });
        }
        let puzzle = named(&needs.options.column)?.map_or_else(|| puzzle_beside(given, &but(given)), Ok)?;
        let mut others = but(Some(puzzle));
        let answer = match needs.answers {
            Answers::Unused => None,
            _ if given.is_some() => given,
            Answers::Required => Some(answer(others)?),
            Answers::Optional | Answers::Welcome => {
                others.retain(|field| field.full > 0);
                same_boards(&others, "solution", Remedy::AnswerColumn)?
            }
        };
        let seeks = if puzzle.mentions_puzzles() { Seek::Puzzle } else { Seek::Nothing };
        let typed = fields.iter().filter_map(|field| {
            let holds = if field.columns == puzzle.columns { Holds::Boards } else { field.holds()? };
            Some((
                Role::new(field, if field.columns == puzzle.columns { seeks } else { Seek::Nothing }),
                holds,
            ))
        });
        let dependent = but(answer).into_iter().find(|field| depends_on(field, puzzle));
        Ok(Roles {
            puzzle: Role::new(puzzle, seeks),
            answer: answer.map(role),
            typed: typed.collect(),
            dependent: dependent.map(|field| field.name.clone()),
        })
    }

    /// Whether more rows could not change the choice of the puzzle.
    pub fn are_clear(columns: &[Evidence], needs: &Needs) -> bool {
        let named = if needs.answers_only { &needs.options.answer_column } else { &needs.options.column };
        named.is_some() || evidence::fields(&needs.notation, columns).iter().any(Evidence::holds_puzzles)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Role> {
        [&self.puzzle].into_iter().chain(&self.answer)
    }
}

/// A chat holds its puzzle and its answer, but a reply that quotes a puzzle may have changed it.
fn puzzle_beside<'a>(answers: Option<&Evidence>, fields: &[&'a Evidence]) -> io::Result<&'a Evidence> {
    puzzle(fields).map_err(|error| match answers {
        Some(answers) if holds_no_board(&error) && answers.mentions_puzzles() => refusal(
            format!("no column has puzzles but that of the answers, {}", list(&[answers])),
            Remedy::Column,
        ),
        _ => error,
    })
}

fn puzzle<'a>(fields: &[&'a Evidence]) -> io::Result<&'a Evidence> {
    let those =
        |test: fn(&Evidence) -> bool| fields.iter().copied().filter(|field| test(field)).collect::<Vec<_>>();
    for test in [Evidence::holds_puzzles, Evidence::mentions_puzzles] {
        if let Some(field) = same_boards(&those(test), "puzzle", Remedy::Column)? {
            return Ok(field);
        }
    }
    let Some(grids) = same_boards(&those(|field| field.full > 0), "puzzle", Remedy::Column)? else {
        // Each row will say what is wrong with it.
        let damaged = those(|field| field.damaged > 0).first().copied();
        return damaged.ok_or_else(|| no_board("no board found in any column of the first rows", None));
    };
    // Solving the solutions in place of puzzles that cannot be read would hide the damage.
    let may_be_puzzles = |field: &&&Evidence| {
        !field.has_same_boards(grids)
            && (field.long + field.damaged > 0 || PUZZLE_NAMES.contains(&field.name.to_lowercase().trim()))
    };
    let Some(rival) = fields.iter().find(may_be_puzzles) else { return Ok(grids) };
    let (fault, rival, grids) =
        (rival.fault.as_ref().unwrap_or(&ParseError::NoBoard), list(&[rival]), list(&[grids]));
    let cause = format!(
        "{rival} has no puzzle that can be read ({fault}), and {grids} has full grids, which may be its solutions"
    );
    Err(refusal(cause, Remedy::Column))
}

/// A model may have given no board at all, and the reference beside it must not be graded instead. So the
/// answers are the only field that is not plainly something else.
fn answer(mut fields: Vec<&Evidence>) -> io::Result<&Evidence> {
    fields.retain(|field| !is_remark(field));
    match fields[..] {
        [only] => Ok(only),
        [] => Err(refusal("no column holds answers", Remedy::AnswerColumn)),
        _ => Err(several(&fields, "answer", Remedy::AnswerColumn)),
    }
}

/// The answers in a file of their own, which may repeat the puzzles.
fn lone_answer(mut fields: Vec<&Evidence>) -> io::Result<&Evidence> {
    fields.retain(|field| !is_remark(field));
    if fields.len() > 1 && fields.iter().filter(|field| field.holds_puzzles()).count() == 1 {
        let is_named_answer = |field: &Evidence| super::names::is_answer_name(field.name.as_bytes());
        fields.retain(|field| !field.holds_puzzles() || is_named_answer(field));
    }
    answer(fields)
}

fn depends_on(field: &Evidence, puzzle: &Evidence) -> bool {
    let may_be_solutions = super::is_answer_name(field.name.as_bytes())
        && (field.present == 0 || field.long + field.boards() > 0);
    field.columns != puzzle.columns && (field.full > 0 || field.has_same_boards(puzzle) || may_be_solutions)
}

fn is_remark(field: &Evidence) -> bool {
    let name = field.name.trim().to_lowercase();
    let name =
        name.trim_start_matches("ninefold_").trim_end_matches(|c: char| c == '_' || c.is_ascii_digit());
    match field.present {
        _ if REMARKS.contains(&name) => field.boards() == 0,
        // What a delimiter at the end of each row leaves.
        0 => field.name.is_empty(),
        // A 4x4 grid is a number of under 20 digits too.
        present => field.numbers == present && field.whole.is_empty(),
    }
}

/// The first of some fields, if all hold the same boards.
fn same_boards<'a>(fields: &[&'a Evidence], role: &str, remedy: Remedy) -> io::Result<Option<&'a Evidence>> {
    match fields {
        [first, others @ ..] if !others.iter().all(|other| other.has_same_boards(first)) => {
            Err(several(fields, role, remedy))
        }
        _ => Ok(fields.first().copied()),
    }
}

fn several(fields: &[&Evidence], role: &str, remedy: Remedy) -> io::Error {
    refusal(format!("several columns could be the {role}: {}", list(fields)), remedy)
}

/// The place of the one of some columns that has a name or, failing that, a number.
pub fn column_named(names: &[Vec<u8>], wanted: &str) -> io::Result<usize> {
    let column =
        |(name, place): (&Vec<u8>, usize)| Evidence::new(String::from_utf8_lossy(name).into(), place);
    let columns: Vec<Evidence> = names.iter().zip(0..).map(column).collect();
    find(&columns, wanted).map(|found| found.columns.start)
}

/// The field with a name or, failing that, a number.
fn find<'a>(fields: &'a [Evidence], wanted: &str) -> io::Result<&'a Evidence> {
    let tests: [&dyn Fn(&&Evidence) -> bool; 3] = [
        &|field| field.name == wanted,
        &|field| field.name.trim().eq_ignore_ascii_case(wanted.trim()),
        &|field| field.path.is_empty() && wanted.parse() == Ok(field.columns.start + 1),
    ];
    let matches = tests.iter().map(|test| fields.iter().filter(test).collect::<Vec<_>>());
    match matches.into_iter().find(|found| !found.is_empty()).as_deref() {
        Some([only]) => Ok(only),
        Some(twins) => Err(io::Error::other(format!(
            "several columns have that name, so give its number: {}",
            list(twins)
        ))),
        None => {
            let all: Vec<_> = fields.iter().collect();
            Err(io::Error::other(format!("no column {wanted:?}; the columns are {}", list(&all))))
        }
    }
}

fn list(fields: &[&Evidence]) -> String {
    const MOST: usize = 20;
    let name = |field: &&Evidence| format!("{:?} (column {})", field.name, field.columns.start + 1);
    let more = (fields.len() > MOST).then(|| format!("and {} more", fields.len() - MOST));
    fields.iter().take(MOST).map(name).chain(more).collect::<Vec<_>>().join(", ")
}
