//! Tells an input's size and symbols from its first boards.

use super::Notation;
use crate::model::{AnyGrid, Error, Remedy, Size, Symbols};

/// What the user has said of an input's boards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Told {
    /// Their size.
    pub size: Option<Size>,
    /// Their symbols.
    pub symbols: Option<Symbols>,
}

/// The whole boards that one notation finds in a sample.
#[derive(Default)]
pub struct Sighting {
    /// The boards.
    pub boards: Vec<AnyGrid>,
    /// Whether each takes a line for each of its rows.
    pub are_grids: bool,
}

/// Two notations that fit a sample equally well.
#[derive(Debug)]
pub struct Tie {
    /// What they are.
    pub cause: String,
    /// What chooses between them.
    pub remedy: Remedy,
}

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXY";
const HEXADECIMAL: &[u8] = b"0123456789ABCDEF";

struct Fit {
    notation: Notation,
    boards: Vec<AnyGrid>,
    /// The lines that hold boards with clues and no clash, and those that hold any.
    sound: usize,
    whole: usize,
}

impl Told {
    /// Refuses symbols that are too few or too many for the size.
    pub fn check(&self) -> Result<(), Error> {
        match self.size.zip(self.symbols) {
            Some((size, symbols)) if size.side() != symbols.size().side() => Err(Error::Impossible(format!(
                "there are {} symbols, and the size is {size}",
                symbols.size().side()
            ))),
            _ => Ok(()),
        }
    }

    /// The notation to read in if the sample says nothing.
    pub fn notation(&self) -> Notation {
        let size = self.size.or(self.symbols.map(|symbols| symbols.size())).unwrap_or_default();
        Notation::new(size, self.symbols.unwrap_or(Symbols::standard(size))).in_either_case()
    }

    /// The notation in which `look` finds the most boards, if it finds any. 9x9 puzzles settle it at once.
    /// `has` tells whether the sample may have a character, which spares some looks.
    pub fn recognise(
        &self,
        has: impl Fn(u8) -> bool,
        look: impl Fn(&Notation) -> Sighting,
    ) -> Result<Option<Notation>, Tie> {
        let first = self.notation();
        if self.symbols.is_some() && !first.is_nine() {
            return Ok(Some(first));
        }
        let mut fits = Vec::new();
        if first.is_nine() {
            let plain = Fit::new(Notation::PLAIN, &look);
            if plain.boards.iter().any(|board| is_sound(board) && !board.view().is_full()) {
                return Ok(Some(Notation::PLAIN));
            }
            let mut marks = Notation::PLAIN;
            marks.marks = true;
            // Any board of clues reads as pencil marks too.
            if look(&marks).boards.len() > plain.boards.len() {
                return Ok(Some(marks));
            }
            if plain.sound > 0 || self.symbols.is_some() {
                return Ok(Some(Notation::PLAIN));
            }
            fits.push(plain);
        }
        for &size in if self.size.is_some() { self.size.as_slice() } else { Size::ALL } {
            let rivals = symbols_for(size, &has).map(|symbols| Notation::new(size, symbols));
            let rivals = rivals
                .filter(|notation| *notation != Notation::PLAIN)
                .map(|notation| Fit::new(notation, &look));
            fits.extend(best_symbols(rivals.collect())?);
        }
        // Clashing 9x9 boards outweigh a stray line that happens to be a smaller one.
        let merit =
            |fit: &Fit| (if fit.notation.is_nine() { fit.whole } else { fit.sound }, fit.sound, fit.whole);
        let best = fits.iter().map(merit).max().filter(|&(.., whole)| whole > 0);
        fits.retain(|fit| Some(merit(fit)) == best);
        match fits.as_slice() {
            [one, other, ..] if !one.notation.is_nine() => Err(Tie {
                cause: format!("there are as many {} boards as {}", one.notation.size, other.notation.size),
                remedy: Remedy::Size,
            }),
            fits => Ok(fits.first().map(|fit| fit.notation.in_either_case())),
        }
    }
}

impl Fit {
    fn new(notation: Notation, look: impl Fn(&Notation) -> Sighting) -> Fit {
        let Sighting { boards, are_grids } = look(&notation);
        let lines = if are_grids { notation.size.side() } else { 1 };
        let sound = boards.iter().filter(|board| is_sound(board)).count() * lines;
        Fit { notation, sound, whole: boards.len() * lines, boards }
    }
}

fn is_sound(board: &AnyGrid) -> bool {
    board.clues() > 0 && (!board.has_clash() || board.view().fits_turned_boxes())
}

/// The sets of symbols that are recognised unasked, the standard one first.
fn symbols_for(size: Size, has: impl Fn(u8) -> bool) -> impl Iterator<Item = Symbols> {
    let standard = Symbols::standard(size);
    let mut series = vec![standard.series().to_vec(), LETTERS[..size.side()].to_vec()];
    series.extend((size.side() == HEXADECIMAL.len()).then(|| HEXADECIMAL.to_vec()));
    let lower = series.iter().map(|series| series.to_ascii_lowercase());
    let others = series[1..].iter().cloned().chain(lower).filter(|series| {
        series.iter().filter(|symbol| symbol.is_ascii_alphabetic() && has(**symbol)).count() >= 2
    });
    [standard]
        .into_iter()
        .chain(others.map(move |series| Symbols::from_series(&series, size)))
        .collect::<Vec<_>>()
        .into_iter()
}

/// The best among the fits of one size.
fn best_symbols(mut fits: Vec<Fit>) -> Result<Option<Fit>, Tie> {
    // Where `0` is the only blank, reading it as a symbol makes full grids that clash.
    let best = fits.iter().map(|fit| (fit.sound, fit.whole)).max().filter(|&(_, whole)| whole > 0);
    fits.retain(|fit| Some((fit.sound, fit.whole)) == best);
    let holds_zero = |fit: &Fit| {
        fit.notation.symbols.of(1) == b'0' && fit.boards.iter().any(|board| board.digits.contains(&1))
    };
    let is_clashing_full = |board: &AnyGrid| board.view().is_full() && board.has_clash();
    let differ = |one: &Fit, other: &Fit| one.boards != other.boards;
    if fits.iter().any(|fit| differ(fit, &fits[0])) {
        if let Some(zero) = fits.iter().position(holds_zero) {
            let fit = fits.remove(zero);
            if !fit.boards.iter().all(is_clashing_full) {
                return Ok(Some(fit));
            }
        }
        if let Some(other) = fits.iter().find(|fit| differ(fit, &fits[0])) {
            let [one, other] = [&fits[0], other]
                .map(|fit| String::from_utf8_lossy(fit.notation.symbols.series()).into_owned());
            return Err(Tie {
                cause: format!("the symbols could be {one} or {other}"),
                remedy: Remedy::Symbols,
            });
        }
    }
    Ok(fits.into_iter().next())
}
