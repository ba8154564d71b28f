//! JSON Lines: a board is a string, 81 numbers or nine rows, alone on its line or in an object.

use super::columns::{self, Evidence, SAMPLE_ROWS};
use super::{Layout, MAX_RECORD, Needs, Parsed, Sniffed, lines};
use crate::error::ParseError;
use crate::grid::{Grid, cell_value, is_cell};
use crate::text::{self, line};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Value, value::RawValue};
use std::{borrow::Cow, fmt, io};

pub struct Jsonl {
    /// The key of the puzzle, or `None` if each line is a bare board.
    puzzle: Option<String>,
    answer: Option<String>,
    /// The keys of the first rows, in order, and those rows.
    pub keys: Vec<String>,
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet needs their types"))]
    pub sample: Vec<u8>,
}

impl Jsonl {
    /// Reads the layout from `head`, whose first row is at `start`.
    pub fn sniff(head: &[u8], start: usize, needs: &Needs, settled: bool) -> io::Result<Option<Sniffed>> {
        let text = &head[start..];
        let found = |jsonl| Ok(Some(Sniffed::Found { layout: Layout::Jsonl(jsonl), preamble: start }));
        if !line::trim_start(text).starts_with(b"{") {
            return found(Jsonl { puzzle: None, answer: None, keys: Vec::new(), sample: Vec::new() });
        }
        let mut evidence: Vec<Evidence> = Vec::new();
        let rows = if needs.fixes_columns { usize::MAX } else { SAMPLE_ROWS };
        for (number, row) in lines(text).take(rows).enumerate() {
            // A bad row is reported when its turn comes.
            let _ = entries(&text[row], |key, value| {
                let known = evidence.iter().position(|column| column.name == key).unwrap_or(evidence.len());
                if known == evidence.len() {
                    evidence.push(Evidence::new(key.to_owned(), known + 1));
                }
                if number < SAMPLE_ROWS {
                    evidence[known].see(board(value.get()).as_ref(), value.get().as_bytes());
                }
            });
        }
        let choice = columns::choose(&evidence, needs)?;
        let sure = choice.as_ref().is_some_and(|choice| evidence[choice.puzzle].holds_puzzles());
        if !settled && (needs.fixes_columns || !sure) {
            return Ok(Some(Sniffed::TooEarly));
        }
        let choice = choice.ok_or_else(|| io::Error::other("no board found in any key of the first rows"))?;
        let name = |index: usize| evidence[index].name.clone();
        let (puzzle, answer) = (Some(name(choice.puzzle)), choice.answer.map(name));
        let sample = if needs.fixes_columns { text.to_vec() } else { Vec::new() };
        found(Jsonl {
            puzzle,
            answer,
            keys: evidence.into_iter().map(|column| column.name).collect(),
            sample,
        })
    }

    pub fn has_answers(&self) -> bool {
        self.answer.is_some()
    }

    pub fn puzzle_key(&self) -> &str {
        self.puzzle.as_deref().unwrap_or_default()
    }

    pub fn has_objects(&self) -> bool {
        self.puzzle.is_some()
    }

    pub fn parse(&self, text: &[u8]) -> Parsed {
        let mut parsed = Parsed::new(text.len() / 90, self.has_answers());
        for place in lines(text) {
            let row = &text[place.clone()];
            if row.len() > MAX_RECORD {
                parsed.push_fault(0..0, ParseError::TooLong);
            } else if line::is_end(row) {
                parsed.end_before(&text[place.end..]);
                break;
            } else if !line::is_empty(row) && !line::is_comment(row) {
                match self.values(row) {
                    Ok([puzzle, answer]) => {
                        parsed.push(place, keyed(puzzle, &self.puzzle), || keyed(answer, &self.answer))
                    }
                    Err(error) => {
                        let cause = format!("not a row of JSON: {error}").replace("line 1 column", "column");
                        parsed.push_fault(place, ParseError::Malformed(cause.into()));
                    }
                }
            }
            parsed.lines += 1;
        }
        parsed
    }

    /// A row's puzzle and answer, still as JSON.
    fn values<'a>(&self, row: &'a [u8]) -> serde_json::Result<[Option<&'a RawValue>; 2]> {
        let Some(puzzle) = &self.puzzle else {
            return Ok([Some(serde_json::from_slice(line::trim_start(row))?), None]);
        };
        let mut values = [None; 2];
        entries(row, |key, value| {
            if key == puzzle {
                values[0] = Some(value);
            }
            if Some(key) == self.answer.as_deref() {
                values[1] = Some(value);
            }
        })?;
        Ok(values)
    }
}

/// Whether a line starts JSON Lines. A bare string with no escape is better read as a plain line.
pub fn is_row(line: &[u8]) -> bool {
    match line::trim_start(line) {
        [b'{', rest @ ..] => line::trim_start(rest).starts_with(b"\""),
        line @ [b'[', ..] => {
            serde_json::from_slice(line).is_ok_and(|value: &RawValue| board(value.get()).is_ok())
        }
        line @ [b'"', ..] => {
            line.contains(&b'\\')
                && serde_json::from_slice(line).is_ok_and(|value: &RawValue| board(value.get()).is_ok())
        }
        _ => false,
    }
}

/// Visits each key of an object, with its value still as JSON.
pub fn entries<'a>(row: &'a [u8], visit: impl FnMut(&str, &'a RawValue)) -> serde_json::Result<()> {
    #[derive(serde::Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

    struct Entries<F>(F);

    impl<'a, F: FnMut(&str, &'a RawValue)> Visitor<'a> for Entries<F> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<(), M::Error> {
            while let Some((Key(key), value)) = map.next_entry()? {
                self.0(&key, value);
            }
            Ok(())
        }
    }

    // Checking the whole row's UTF-8 at once is quicker than string by string.
    let row = str::from_utf8(line::trim_start(row)).map_err(serde::de::Error::custom)?;
    let mut reader = serde_json::Deserializer::from_str(row);
    reader.deserialize_map(Entries(visit))?;
    reader.end()
}

fn keyed(value: Option<&RawValue>, key: &Option<String>) -> Result<Grid, ParseError> {
    board(
        value
            .ok_or_else(|| {
                ParseError::Malformed(format!("no key {:?}", key.as_deref().unwrap_or("")).into())
            })?
            .get(),
    )
}

/// The board in a JSON value.
fn board(json: &str) -> Result<Grid, ParseError> {
    if let Some(grid) =
        json.as_bytes()[1..].strip_suffix(b"\"").and_then(|cells| Grid::from_ascii(cells.try_into().ok()?))
    {
        return Ok(grid);
    }
    match json.as_bytes()[0] {
        b'[' => digits(json).map_or_else(|| array(json), Ok),
        b'"' => serde_json::from_str::<String>(json).map_err(|_| ParseError::NoBoard)?.parse(),
        b'0'..=b'9' => json.parse(),
        _ => Err(ParseError::NoBoard),
    }
}

/// The fast path for an array: 81 single digits, flat or in nines.
fn digits(json: &str) -> Option<Grid> {
    let (mut grid, mut count, mut after_digit) = (Grid::EMPTY, 0, false);
    for byte in json.bytes() {
        match byte {
            b'0'..=b'9' if !after_digit => {
                *grid.0.get_mut(count)? = byte - b'0';
                count += 1;
            }
            b',' | b' ' => {}
            b'[' | b']' if count % 9 == 0 => {}
            _ => return None,
        }
        after_digit = byte.is_ascii_digit();
    }
    (count == 81).then_some(grid)
}

fn array(json: &str) -> Result<Grid, ParseError> {
    let mut cells = Vec::new();
    let items: Vec<Value> = serde_json::from_str(json).map_err(|_| ParseError::NoBoard)?;
    for (index, item) in items.iter().enumerate() {
        let row: Vec<Value> = match item {
            Value::Array(row) => row.clone(),
            Value::String(row) if row.len() > 1 => {
                row.split("").filter(|cell| !cell.trim().is_empty()).map(Value::from).collect()
            }
            cell => {
                cells.push(cell.clone());
                continue;
            }
        };
        if row.len() != 9 && row.len() != items.len() {
            return Err(ParseError::Row {
                row: index + 1,
                cause: format!("{} cells, expected 9", row.len()).into(),
            });
        }
        cells.extend(row);
    }
    let cells: [Value; 81] = cells.try_into().map_err(|cells: Vec<_>| text::wrong_size(cells.len()))?;
    let mut grid = Grid::EMPTY;
    for (digit, cell) in grid.0.iter_mut().zip(&cells) {
        *digit = match (cell.as_f64(), cell.as_str().map(|text| text.trim().as_bytes())) {
            (Some(number), _) if (0..=9).any(|digit| f64::from(digit) == number) => number as u8,
            (_, Some(&[byte])) if is_cell(byte) => cell_value(byte),
            (_, text) if cell.is_null() || text == Some(b"") => 0,
            _ => return Err(ParseError::Malformed(format!("{cell} is not a cell").into())),
        };
    }
    Ok(grid)
}
