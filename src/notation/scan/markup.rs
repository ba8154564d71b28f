//! Takes out the Markdown, LaTeX, HTML and labels that may stand among a board's cells.

use crate::notation::Notation;

/// Tags and commands that lay out cells or rows. Any other is prose, and so parts two boards.
const LAYOUT: &str =
    "td th tr b i em strong code span hline textbf mathbf text texttt mathtt quad mid vert left right";

/// The line with every byte in its place, spaces for markup, and a line feed wherever markup ends a row.
pub fn without(notation: &Notation, line: &[u8]) -> Vec<u8> {
    let is_bold = has_bold(notation, line);
    let (mut plain, mut at) = (line.to_vec(), 0);
    while at < line.len() {
        let (length, first) = match &line[at..] {
            [b'\\', b'\\', ..] => (2, b'\n'),
            [b'\\', b'n', rest @ ..] if !rest.first().is_some_and(u8::is_ascii_lowercase) => (2, b'\n'),
            [b'\\', rest @ ..] => (1 + layout_name(rest).unwrap_or(0), b' '),
            rest @ [b'<', ..] => tag(rest).unwrap_or((1, b' ')),
            [b']' | b')' | b'}', b',' | b']' | b')', ..] | [b']', b' ', b'[', ..] => (1, b'\n'),
            [b'-', b'>', ..] => (2, b'\n'),
            [b'*', b'*', ..] if is_bold => (2, b' '),
            [b'{' | b'}' | b'&' | b'$' | b'`' | b'>' | b'=', ..] => (1, b' '),
            rest @ [b'R' | b'r', ..] => {
                let Some(length) = row_label(&line[..at], rest) else {
                    at += 1;
                    continue;
                };
                // The mark of a list's item may come first.
                if at < 8 && notation.count_digits(&line[..at]) <= 2 {
                    plain[..at].fill(b' ');
                }
                (length, b'\n')
            }
            _ => {
                at += 1;
                continue;
            }
        };
        plain[at..at + length].fill(b' ');
        plain[at] = first;
        at += length;
    }
    plain
}

/// Whether a line's stars all come in twos, and are not the blanks that make it a row or a board.
fn has_bold(notation: &Notation, line: &[u8]) -> bool {
    memchr::memchr(b'*', line).is_some()
        && line.split(|&byte| byte != b'*').all(|stars| matches!(stars.len(), 0 | 2))
        && ![notation.size.side(), notation.size.cells()].contains(&notation.count(line))
}

/// The length of the name that starts the text, if it is one of `LAYOUT`.
fn layout_name(text: &[u8]) -> Option<usize> {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    LAYOUT.split(' ').any(|name| name.as_bytes() == &text[..length]).then_some(length)
}

/// The length of a tag that lays out cells, and what stands for it.
fn tag(text: &[u8]) -> Option<(usize, u8)> {
    let meanings =
        [("<td></td>", b'.'), ("</tr>", b'\n'), ("<br>", b'\n'), ("<br/>", b'\n'), ("<br />", b'\n')];
    if let Some((tag, meaning)) = meanings.iter().find(|(tag, _)| text.starts_with(tag.as_bytes())) {
        return Some((tag.len(), *meaning));
    }
    let start = if text.starts_with(b"</") { 2 } else { 1 };
    let end = start + layout_name(&text[start..])?;
    text[end..].starts_with(b">").then_some((end + 1, b' '))
}

/// The length of `Row 3` or `row3` at the start of `text`.
fn row_label(before: &[u8], text: &[u8]) -> Option<usize> {
    let rest = text.get(..3).filter(|word| word.eq_ignore_ascii_case(b"row")).map(|_| &text[3..])?;
    let number = rest.strip_prefix(b" ").unwrap_or(rest);
    let figures = number.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let starts_word = before.ends_with(b"\\n") || !before.last().is_some_and(u8::is_ascii_alphabetic);
    (starts_word && (1..=2).contains(&figures)).then_some(text.len() - number.len() + figures)
}
