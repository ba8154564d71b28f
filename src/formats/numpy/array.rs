//! One array: what its header says, and what its rows hold.

use crate::formats::fields::Holds;
use crate::model::{Boards, GridView, Grids, Size};
use crate::notation::Notation;
use crate::notation::cells::{Code, NO_CELL};
use crate::notation::value::MAX_RECORD;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::io::{self, Read};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const LONGEST_HEADER: u32 = 10_000;

pub struct Array {
    pub name: String,
    pub rows: u64,
    /// The size of its boards, if a row is one; otherwise a row is a single item.
    pub size: Option<Size>,
    /// The bytes in an item.
    pub width: usize,
    /// Whether it stores the first cell of every board, then the next, and so on.
    pub is_fortran: bool,
    is_square: bool,
    is_big_endian: bool,
    kind: TypeChar,
}

/// What a row holds, if not a board.
pub enum Item {
    Integer(i128),
    Float(f64),
    Flag(bool),
    Text(Vec<u8>),
}

impl Array {
    /// Reads a header. An array that is `alone` must be of boards.
    pub fn read(name: String, reader: impl Read, alone: bool) -> io::Result<Array> {
        use TypeChar::*;
        let subject = if alone { "the array".to_owned() } else { format!("the array {name:?}") };
        let refuse = |cause: String| io::Error::other(format!("{subject} {cause}"));
        let header = header(reader).map_err(|error| refuse(format!("cannot be read: {error}")))?;
        let item = match header.dtype() {
            DType::Plain(item) if !item.uses_pickled_array() => item,
            DType::Plain(_) => return Err(refuse("holds Python objects, which are never unpickled".into())),
            _ => return Err(refuse("has a structured type, expected integers".into())),
        };
        let shape = header.shape();
        let size = match *shape {
            [_] if !alone => None,
            _ => Some(size_of(shape).ok_or_else(|| {
                refuse(format!(
                    "has shape {}, expected (N, 81) or (N, 9, 9), or the like at another size",
                    tuple(shape)
                ))
            })?),
        };
        let width = item.num_bytes().unwrap_or(0);
        match (item.type_char(), width, size) {
            (Int | Uint, 1 | 2 | 4 | 8, _) => {}
            (Float, 4 | 8, None) | (Bool | ByteStr | UnicodeStr, 1..=MAX_RECORD, None) => {}
            (Float, ..) => return Err(refuse(format!("has type float{}, expected integers", 8 * width))),
            _ => return Err(refuse(format!("has type '{item}', expected integers"))),
        }
        Ok(Array {
            name,
            rows: shape[0],
            size,
            width,
            is_fortran: header.order() == Order::Fortran && size.is_some(),
            is_square: shape.len() == 3,
            is_big_endian: item.endianness() == Endianness::Big,
            kind: item.type_char(),
        })
    }

    pub fn row_bytes(&self) -> usize {
        self.width * self.size.map_or(1, Size::cells)
    }

    /// The cells, in the order in which Fortran stores them.
    pub fn fortran_cells(&self) -> impl Iterator<Item = usize> {
        let cells = self.size.map_or(1, Size::cells);
        let side = if self.is_square { cells.isqrt() } else { 1 };
        (0..cells).map(move |at| at % side * side + at / side)
    }

    pub fn holds(&self) -> Option<Holds> {
        match self.kind {
            _ if self.size.is_some() => Some(Holds::Boards),
            TypeChar::Int | TypeChar::Uint => Some(Holds::Integers),
            TypeChar::Float => Some(Holds::Fractions),
            _ => None,
        }
    }

    #[inline(always)]
    fn bits(&self, bytes: &[u8]) -> u64 {
        let mut wide = [0; 8];
        wide[..bytes.len()].copy_from_slice(bytes);
        if self.is_big_endian {
            u64::from_be_bytes(wide) >> (64 - 8 * bytes.len())
        } else {
            u64::from_le_bytes(wide)
        }
    }

    /// An unsigned number that is too large gives the largest.
    #[inline(always)]
    pub(super) fn integer(&self, bytes: &[u8]) -> i64 {
        let spare_bits = 64 - 8 * bytes.len();
        match self.kind {
            TypeChar::Int => (self.bits(bytes) << spare_bits).cast_signed() >> spare_bits,
            _ => self.bits(bytes).try_into().unwrap_or(i64::MAX),
        }
    }

    pub(super) fn item(&self, bytes: &[u8]) -> Item {
        // Strings are padded with zeros.
        let text = |text: &[u8]| {
            Item::Text(text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].to_vec())
        };
        let character = |unit| char::from_u32(self.bits(unit) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        match self.kind {
            TypeChar::Int => Item::Integer(self.integer(bytes).into()),
            TypeChar::Uint => Item::Integer(self.bits(bytes).into()),
            TypeChar::Float if self.width == 4 => Item::Float(f32::from_bits(self.bits(bytes) as u32).into()),
            TypeChar::Float => Item::Float(f64::from_bits(self.bits(bytes))),
            TypeChar::Bool => Item::Flag(bytes != [0]),
            TypeChar::UnicodeStr => text(bytes.chunks(4).map(character).collect::<String>().as_bytes()),
            _ => text(bytes),
        }
    }

    /// The boards in some rows, which are of the notation's size.
    pub(super) fn boards(&self, rows: &[u8], notation: &Notation, offset: i8) -> Boards {
        let size = notation.size;
        let mut codes = match self.width {
            1 => self
                .plain_digits(rows, size, offset)
                .unwrap_or_else(|| self.codes::<1>(rows, notation, offset)),
            2 => self.codes::<2>(rows, notation, offset),
            4 => self.codes::<4>(rows, notation, offset),
            _ => self.codes::<8>(rows, notation, offset),
        };
        if are_digits(&codes, size) {
            return Boards::new(Grids::from_digits(size, codes), notation.symbols);
        }
        let mut boards = notation.boards(codes.len() / size.cells());
        for board in codes.chunks_mut(size.cells()) {
            let resolved = notation.resolve_in_place(board);
            boards.push(resolved.as_ref().map(|()| GridView::new(size, board)));
        }
        boards
    }

    /// The usual case, in a form that becomes vector code: bytes that are all digits or blanks.
    fn plain_digits(&self, rows: &[u8], size: Size, offset: i8) -> Option<Vec<u8>> {
        let may_wrap = offset < 0 || offset.checked_add(size.side() as i8).is_none();
        let digits: Vec<u8> = rows.iter().map(|byte| byte.wrapping_sub(offset.cast_unsigned())).collect();
        (!may_wrap && are_digits(&digits, size)).then_some(digits)
    }

    fn codes<const WIDTH: usize>(&self, rows: &[u8], notation: &Notation, offset: i8) -> Vec<Code> {
        let code = |cell: &[u8; WIDTH]| match self.integer(cell).saturating_sub(offset.into()) {
            // An offset says what the blank is.
            -1 if offset != 0 => NO_CELL,
            number => notation.of_integer(number),
        };
        rows.as_chunks().0.iter().map(code).collect()
    }
}

fn are_digits(codes: &[Code], size: Size) -> bool {
    usize::from(codes.iter().fold(0, |most, &code| most.max(code))) <= size.side()
}

fn size_of(shape: &[u64]) -> Option<Size> {
    match *shape {
        [_, cells] => Size::of_cells(cells.try_into().ok()?),
        [_, rows, columns] if rows == columns => Size::new(rows.try_into().ok()?).ok(),
        _ => None,
    }
}

/// A shape, as Python writes it.
pub fn tuple(shape: &[u64]) -> String {
    let lengths: Vec<String> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// The parser sets no limit on a header's length or nesting, nor on the product of its numbers.
fn header(mut reader: impl Read) -> io::Result<NpyHeader> {
    let mut read = |length: usize| {
        let mut bytes = vec![0; length];
        reader.read_exact(&mut bytes).map(|()| bytes)
    };
    let start = read(MAGIC.len() + 2)?;
    if !start.starts_with(MAGIC) {
        return Err(io::Error::other("it does not start as a NumPy array does"));
    }
    let field = read(if start[MAGIC.len()] == 1 { 2 } else { 4 })?;
    let length = field.iter().rev().fold(0, |length, &byte| length << 8 | u32::from(byte));
    if length > LONGEST_HEADER {
        return Err(io::Error::other("its header is too long"));
    }
    let text = read(length as usize)?;
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 3 {
        return Err(io::Error::other("it has a structured type"));
    }
    if text.iter().filter(|byte| byte.is_ascii_digit()).count() > 19 {
        return Err(io::Error::other("its shape is too large"));
    }
    NpyHeader::from_reader([start, field, text].concat().as_slice())
}
