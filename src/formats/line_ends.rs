//! Where lines end.

use std::{iter, ops::Range};

/// The line that starts at `start`, without its end, and where the next starts. A line ends at LF, CRLF
/// or a lone CR.
#[inline]
pub fn line_at(text: &[u8], start: usize) -> (Range<usize>, usize) {
    match memchr::memchr2(b'\n', b'\r', &text[start..]).map(|length| start + length) {
        Some(end) => (start..end, end + 1 + usize::from(text[end..].starts_with(b"\r\n"))),
        None => (start..text.len(), text.len()),
    }
}

/// Where each line is.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = 0;
    iter::from_fn(move || {
        let line;
        (line, start) = (start < text.len()).then(|| line_at(text, start))?;
        Some(line)
    })
}

/// The length of the complete lines at the start of `text`. A final CR may be half of a CRLF.
pub fn whole_lines(text: &[u8]) -> Option<usize> {
    memchr::memrchr2(b'\n', b'\r', text.strip_suffix(b"\r").unwrap_or(text)).map(|end| end + 1)
}

/// The number of the first line that is not white space, counted from 0.
pub fn first_text(text: &[u8]) -> Option<u32> {
    lines(text)
        .position(|line| !crate::notation::line::trim_start(&text[line]).is_empty())
        .map(|line| line as u32)
}
