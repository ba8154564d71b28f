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

/// Of names that differ only in a number, and leave none out, the first two that are in the wrong order.
/// Sorting them as text does that: `c1`, `c10`, `c11`.
pub fn misnumbered<'a>(names: &[&'a str]) -> Option<[&'a str; 2]> {
    let (stem, rest) = names.first()?.split_once(|c: char| c.is_ascii_digit())?;
    let ending = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = |name: &&str| name.strip_prefix(stem)?.strip_suffix(ending)?.parse().ok();
    let numbers: Vec<u32> = names.iter().map(number).collect::<Option<_>>()?;
    let at = numbers.windows(2).position(|pair| pair[0] > pair[1])?;
    let mut sorted = numbers;
    sorted.sort_unstable();
    sorted.windows(2).all(|pair| pair[1] - pair[0] == 1).then_some([names[at], names[at + 1]])
}
