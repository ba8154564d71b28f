//! Which of the boards in some free text is its puzzle, and which its answer.

use super::Mention;
use crate::model::{AnyGrid, ParseError};
use crate::notation::Notation;

/// What is looked for in a field that is not simply a board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seek {
    #[default]
    Nothing,
    Puzzle,
    Answer,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    /// The text is no message of a chat.
    Nobody,
    Assistant,
    Other,
}

/// Some of the text inside a list or an object.
pub struct Passage {
    pub speaker: Speaker,
    pub text: Vec<u8>,
}

type Board = Result<AnyGrid, ParseError>;

impl Notation {
    pub(crate) fn seek(&self, seek: Seek, text: &[u8]) -> Option<Board> {
        match seek {
            Seek::Nothing => None,
            Seek::Puzzle => {
                self.scan(text).into_iter().rfind(|found| !found.is_full()).map(|found| found.board)
            }
            Seek::Answer => answer(self.scan(text)),
        }
    }

    /// In a chat, the puzzle is outside the assistant's messages, and the answer is in those that follow it.
    pub(crate) fn seek_among(&self, seek: Seek, passages: &[Passage]) -> Option<Board> {
        let puzzle = |passage: &Passage| self.seek(Seek::Puzzle, &passage.text);
        match seek {
            Seek::Nothing => None,
            Seek::Puzzle => {
                passages.iter().rev().filter(|it| it.speaker != Speaker::Assistant).find_map(puzzle)
            }
            Seek::Answer => {
                let asked =
                    passages.iter().rposition(|it| it.speaker == Speaker::Other && puzzle(it).is_some());
                let replies = passages[asked.unwrap_or(0)..].iter().filter(|it| it.speaker != Speaker::Other);
                answer(replies.flat_map(|reply| self.scan(&reply.text)))
            }
        }
    }
}

/// The last full grid or, if there is none, the last board. A damaged grid takes the place of the one that
/// it corrects, unless it only starts to repeat it, as a check of the first rows does.
fn answer(found: impl IntoIterator<Item = Mention>) -> Option<Board> {
    let choose = |best: Mention, next: Mention| {
        let repeats = next.board.is_err()
            && best.board.as_ref().is_ok_and(|board| board.digits.starts_with(&next.remains));
        if best.is_full() && (repeats || !next.is_full()) { best } else { next }
    };
    found.into_iter().reduce(choose).map(|found| found.board)
}
