//! Checks a solver's answers before its time is believed.

use crate::formats::Layout;
use crate::formats::plain::Lines;
use crate::jobs::verdict;
use crate::model::Status;
use crate::{Board, Grid, Outcome, Solver};
use anyhow::{Result, ensure};

/// Some puzzles, and how many solutions each has, up to two.
pub struct Key {
    pub puzzles: Vec<Grid>,
    counts: Vec<u64>,
}

impl Key {
    /// Solutions are checked against the rules, so only a claim that there is none needs a second opinion:
    /// how the set was made if that is `known`, or else the recursive solver's on the first hundred.
    pub fn new(puzzles: Vec<Grid>, known: Option<u64>) -> Result<Key> {
        let outcomes = Solver::new().search_parallel(&puzzles, 2);
        let key =
            Key { counts: outcomes.iter().map(|outcome| known.unwrap_or(outcome.count)).collect(), puzzles };
        key.check_outcomes(&outcomes, 2)?;
        let refuted =
            key.puzzles.iter().zip(&key.counts).filter(|(_, count)| known.is_none() && **count == 0);
        for (puzzle, _) in refuted.take(100) {
            ensure!(
                Board::from(*puzzle).search(1, 1000).count == 0,
                "the kernel missed a solution of {puzzle}"
            );
        }
        Ok(key)
    }

    /// Whether a solver may fairly end with status 1.
    pub fn has_improper_puzzle(&self) -> bool {
        self.counts.iter().any(|&count| count != 1)
    }

    pub fn check_outcomes(&self, outcomes: &[Outcome], limit: u64) -> Result<()> {
        for ((puzzle, count), outcome) in self.puzzles.iter().zip(&self.counts).zip(outcomes) {
            let valid =
                outcome.solution().is_none_or(|solution| verdict(puzzle, solution) == Status::Correct);
            ensure!(
                valid && outcome.count == limit.min(*count),
                "the kernel gave a wrong answer for {puzzle}"
            );
        }
        Ok(())
    }

    /// Checks a program's output: for each puzzle a line whose last board is a solution, or that is a count.
    /// Lines above the first such answer are titles.
    pub fn check_output(&self, output: &[u8]) -> Result<(), String> {
        let (mut lines, mut rest) = (Vec::new(), output);
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(
                crate::formats::whole_lines(&rest[..rest.len().min(1 << 24)]).unwrap_or(rest.len()),
            );
            let parsed = Layout::Lines(Lines::of_answers(&crate::notation::Notation::default())).parse(piece);
            let answers = parsed.places.iter().enumerate().map(|(row, place)| {
                (
                    piece[place.bytes()].trim_ascii(),
                    parsed.boards.get(row).ok().and_then(|grid| grid.to_grid()),
                )
            });
            lines.extend(answers.filter(|(text, _)| !text.is_empty()));
        }
        let boards = lines.iter().filter(|(_, board)| board.is_some()).count();
        let titles = lines
            .len()
            .checked_sub(self.puzzles.len())
            .filter(|&extra| boards <= self.puzzles.len() && extra <= 3);
        let titles = titles
            .ok_or_else(|| format!("it printed {} lines for {} boards", lines.len(), self.puzzles.len()))?;
        for (number, ((puzzle, &count), (text, board))) in
            (1..).zip(self.puzzles.iter().zip(&self.counts).zip(&lines[titles..]))
        {
            let counted =
                str::from_utf8(text).ok().and_then(|text| text.trim_end_matches('+').parse::<u64>().ok());
            let right = match (board, counted) {
                // Some solvers hand an unsolvable board back as it was, or half done.
                (Some(board), _) if count == 0 => board.clues() < 81 || board == puzzle,
                (Some(board), _) => verdict(puzzle, board) == Status::Correct,
                (None, Some(counted)) => {
                    counted.min(2) == count || (text.ends_with(b"+") && (1..=count).contains(&counted))
                }
                (None, None) => count == 0 || (count == 2 && *text == b"multiple"),
            };
            if !right {
                return Err(format!("its answer for board {number} is wrong"));
            }
        }
        Ok(())
    }
}
