//! What a dynamic chain may infer where its links run out.

use super::argument::Inference;
use super::board::Board;
use super::keeper::Each;
use super::reach::Reach;
use super::trace::Rules;
use super::{branching, patterns, single};
use std::collections::HashMap;
use std::rc::Rc;

pub type Inferences = Rc<[Rc<Inference>]>;

/// How many bytes of boards and inferences to remember, before starting afresh.
const BUDGET: usize = 4 << 20;

/// Different assumptions, levels and steps often lead to the same board, so this remembers what each gave.
pub struct Nesting<'a> {
    pub cancelled: &'a dyn Fn() -> bool,
    /// The inferences and their level, or else the highest level that has none.
    known: HashMap<Board, (u8, Option<Inferences>)>,
    bytes: usize,
}

impl<'a> Nesting<'a> {
    pub fn new(cancelled: &'a dyn Fn() -> bool) -> Self {
        Nesting { cancelled, known: HashMap::new(), bytes: 0 }
    }

    /// All the inferences of the lowest level that has any. At level 1 they are patterns, at 2 cycles and
    /// forcing chains, at 3 multiple chains, at 4 dynamic ones, and then dynamic ones of three levels less.
    pub fn infer(&mut self, board: &Board, level: u8) -> Option<Inferences> {
        match level {
            0 => return None,
            1 => return some(patterns::search(board)),
            _ => {}
        }
        let tried = match self.known.get(board) {
            Some((at, found)) if found.is_some() || *at >= level => {
                return found.clone().filter(|_| *at <= level);
            }
            Some((at, _)) => *at,
            None => 0,
        };
        let (at, found) = self.search(board, tried, level);
        if self.bytes > BUDGET {
            self.known.clear();
            self.bytes = 0;
        }
        self.bytes += size_of::<Board>() + found.iter().map(|inference| inference.bytes()).sum::<usize>();
        let found = some(found);
        self.known.insert(board.clone(), (at, found.clone()));
        found
    }

    /// Goes through the levels above `tried`, and gives the last with what it found.
    fn search(&mut self, board: &Board, tried: u8, level: u8) -> (u8, Vec<Rc<Inference>>) {
        let patterns = if tried == 0 { patterns::search(board) } else { Vec::new() };
        if !patterns.is_empty() {
            return (1, patterns);
        }
        let candidates = board.open_candidates();
        let reach = Reach::new(board, &candidates, &Rules::XY, level >= 3);
        let first = if reach.failing.is_empty() { tried.max(2) + 1 } else { 2 };
        for at in first..=level {
            let mut each = Each::new();
            match at {
                2 => single::search(board, &candidates, &reach, &mut each),
                3 => branching::multiple(board, &candidates, &reach, &mut each),
                4 => branching::dynamic(board, 0, &mut each, self),
                _ => branching::dynamic(board, at - 3, &mut each, self),
            }
            if !each.is_empty() {
                return (at, each.into_inferences(board));
            }
        }
        (level, Vec::new())
    }
}

fn some(inferences: Vec<Rc<Inference>>) -> Option<Inferences> {
    if inferences.is_empty() { None } else { Some(inferences.into()) }
}
