//! What a column's name suggests.

fn has_word(name: &[u8], words: &[&str]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// Whether a column's name suggests boards. Names only tell a header from a title, or raise a doubt.
pub fn is_board_name(name: &[u8]) -> bool {
    has_word(name, &["puzzle", "quiz", "question", "board", "grid", "sudoku", "clues"])
        || is_answer_name(name)
}

pub fn is_answer_name(name: &[u8]) -> bool {
    has_word(name, &["solution", "answer", "pred", "response", "output", "completion", "model"])
}
