//! Checks a solver's answers before its time is believed.

use crate::formats::Layout;
use crate::formats::plain::Lines;
use crate::jobs::judge;
use crate::kernel::Findings;
use crate::model::{GridView, Grids, Status};
use crate::notation::{Notation, Told};
use crate::{AnyBoard, Solver, Symbols};
use anyhow::{Result, ensure};

/// Some puzzles, and how many solutions each has, up to two.
pub struct Key {
    pub puzzles: Grids,
    pub symbols: Symbols,
    counts: Vec<u64>,
}

impl Key {
    /// Solutions are checked against the rules, so only a claim that there is none needs a second opinion:
    /// how the set was made if that is `known`, or else the recursive solver's on the first hundred.
    pub fn new(puzzles: Grids, symbols: Symbols, known: Option<u64>) -> Result<Key> {
        let findings = Solver::new().search_grids(&puzzles, 2);
        let counts = findings.outcomes.iter().map(|outcome| known.unwrap_or(outcome.count)).collect();
        let key = Key { puzzles, symbols, counts };
        key.check_findings(0, &findings, 2)?;
        let refuted =
            key.puzzles.iter().zip(&key.counts).filter(|(_, count)| known.is_none() && **count == 0);
        for (puzzle, _) in refuted.take(100) {
            let found = AnyBoard::from(puzzle.to_owned()).search(1, 1000).count;
            ensure!(found == 0, "the kernel missed a solution of {}", puzzle.to_text(&symbols));
        }
        Ok(key)
    }

    fn notation(&self) -> Notation {
        Told { size: Some(self.puzzles.size()), symbols: Some(self.symbols) }.notation()
    }

    /// Whether a solver may fairly end with status 1.
    pub fn has_improper_puzzle(&self) -> bool {
        self.counts.iter().any(|&count| count != 1)
    }

    /// Checks what the kernel found for the puzzles from row `first` on.
    pub fn check_findings(&self, first: usize, findings: &Findings, limit: u64) -> Result<()> {
        for ((row, outcome), solution) in (first..).zip(&findings.outcomes).zip(findings.solutions.iter()) {
            ensure!(
                outcome.unfinished().is_none(),
                "{} is too hard to time: the search gives up",
                self.text(row)
            );
            self.check(row, outcome.count, solution, limit)?;
        }
        Ok(())
    }

    /// Checks the `count` of a puzzle's solutions and, if it has any, the `first`.
    pub fn check(&self, row: usize, count: u64, first: GridView, limit: u64) -> Result<()> {
        let is_valid = count == 0 || judge(self.puzzles.get(row), first) == Status::Correct;
        ensure!(
            is_valid && count == limit.min(self.counts[row]),
            "the kernel gave a wrong answer for {}",
            self.text(row)
        );
        Ok(())
    }

    fn text(&self, row: usize) -> String {
        self.puzzles.get(row).to_text(&self.symbols)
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
            let parsed = Layout::Lines(Lines::of_answers(&self.notation())).parse(piece);
            let answers = parsed.places.iter().enumerate().map(|(row, place)| {
                (piece[place.bytes()].trim_ascii(), parsed.boards.get(row).ok().map(GridView::to_owned))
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
                (Some(board), _) if count == 0 => !board.view().is_full() || board.digits() == puzzle.digits,
                (Some(board), _) => judge(puzzle, board.view()) == Status::Correct,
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
