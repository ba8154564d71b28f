//! Techniques, grades, and one step of a solution.

use crate::model::names::{self, UnknownName};
use crate::model::{Cell, Digit, Digits, Symbols, Unit};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::{fmt, str::FromStr};

/// How hard a puzzle is for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// Singles are enough
    Easy,
    /// It needs locked candidates or pairs
    Medium,
    /// It needs triples, X-wing, swordfish, XY-wing or XYZ-wing
    Hard,
    /// It is beyond those
    Extreme,
}

impl Grade {
    /// Every grade, easiest first.
    pub const ALL: &[Grade] = &[Grade::Easy, Grade::Medium, Grade::Hard, Grade::Extreme];

    /// The grade of a puzzle whose hardest technique is this.
    pub fn needed_for(hardest: Option<Technique>) -> Grade {
        match hardest {
            _ if hardest <= Some(Technique::NakedSingle) => Grade::Easy,
            _ if hardest <= Some(Technique::HiddenPair) => Grade::Medium,
            _ if hardest <= Some(Technique::XyzWing) => Grade::Hard,
            _ => Grade::Extreme,
        }
    }

    /// The word that stands for it in output.
    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard", "extreme"][self as usize]
    }
}

impl FromStr for Grade {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Grade, UnknownName> {
        names::find("grade", Grade::ALL, Grade::name, word)
    }
}

/// A way to make progress, simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// A digit has one place left in a unit.
    HiddenSingle,
    /// A cell has one candidate left.
    NakedSingle,
    /// In a square or a line, a digit's places all lie where the two cross.
    LockedCandidates,
    /// Two cells of a unit have only two digits between them.
    NakedPair,
    /// Two digits have only two places in a unit.
    HiddenPair,
    /// In two lines, a digit's places lie on two crossing lines.
    XWing,
    /// Three cells of a unit have only three digits between them.
    NakedTriple,
    /// In three lines, a digit's places lie on three crossing lines.
    Swordfish,
    /// Three digits have only three places in a unit.
    HiddenTriple,
    /// A cell of XY sees one of XZ and one of YZ.
    XyWing,
    /// A cell of XYZ sees one of XZ and one of YZ.
    XyzWing,
    /// Four cells of a unit have only four digits between them. From here on, all but
    /// [`Guess`](Technique::Guess) are used only on Sudoku Explainer's scale.
    NakedQuad,
    /// In four lines, a digit's places lie on four crossing lines.
    Jellyfish,
    /// Four digits have only four places in a unit.
    HiddenQuad,
    /// A rectangle or a longer loop of cells cannot be left with two digits, which could be exchanged.
    UniqueLoop,
    /// The blanks cannot all be left with two candidates, each of them twice in every unit.
    Bug,
    /// Two or three cells cannot take the digits that would leave another cell with none.
    AlignedExclusion,
    /// A cycle or a forcing chain.
    Chain,
    /// None of the others applies.
    Guess,
}

impl Technique {
    /// Every technique that grades use, simplest first.
    pub const ALL: &[Technique] = {
        use Technique::*;
        &[
            HiddenSingle,
            NakedSingle,
            LockedCandidates,
            NakedPair,
            HiddenPair,
            XWing,
            NakedTriple,
            Swordfish,
            HiddenTriple,
            XyWing,
            XyzWing,
            Guess,
        ]
    };

    /// The word that stands for it in output.
    pub fn name(self) -> &'static str {
        match self {
            Technique::HiddenSingle => "hidden-single",
            Technique::NakedSingle => "naked-single",
            Technique::LockedCandidates => "locked-candidates",
            Technique::NakedPair => "naked-pair",
            Technique::HiddenPair => "hidden-pair",
            Technique::XWing => "x-wing",
            Technique::NakedTriple => "naked-triple",
            Technique::Swordfish => "swordfish",
            Technique::HiddenTriple => "hidden-triple",
            Technique::XyWing => "xy-wing",
            Technique::XyzWing => "xyz-wing",
            Technique::NakedQuad => "naked-quad",
            Technique::Jellyfish => "jellyfish",
            Technique::HiddenQuad => "hidden-quad",
            Technique::UniqueLoop => "unique-loop",
            Technique::Bug => "bug",
            Technique::AlignedExclusion => "aligned-exclusion",
            Technique::Chain => "chain",
            Technique::Guess => "guess",
        }
    }
}

impl FromStr for Technique {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Technique, UnknownName> {
        names::find("technique", Technique::ALL, Technique::name, word)
    }
}

/// What a step does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// It fills a cell, and so takes that digit from the cell's peers.
    Place(Cell, Digit),
    /// It removes candidates.
    Remove(Vec<(Cell, Digit)>),
}

/// One use of a technique. It prints as a sentence, and serialises as an object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The technique.
    pub technique: Technique,
    /// The units that it reasons in.
    pub units: Vec<Unit>,
    /// The cells that it reasons from.
    pub cells: Vec<Cell>,
    /// The digits that it reasons about.
    pub digits: Digits,
    /// What follows.
    pub action: Action,
}

impl Step {
    pub(super) fn placing(technique: Technique, unit: Option<Unit>, cell: Cell, digit: Digit) -> Step {
        Step {
            technique,
            units: unit.into_iter().collect(),
            cells: vec![cell],
            digits: Digits(digit.bit()),
            action: Action::Place(cell, digit),
        }
    }
}

fn list(f: &mut fmt::Formatter, items: impl IntoIterator<Item = impl fmt::Display>) -> fmt::Result {
    items
        .into_iter()
        .enumerate()
        .try_for_each(|(i, item)| write!(f, "{}{item}", if i == 0 { "" } else { ", " }))
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Sentence { step: self, symbols: &Symbols::default() }.fmt(f)
    }
}

/// A step in words, with its digits in some symbols.
pub struct Sentence<'a> {
    pub step: &'a Step,
    pub symbols: &'a Symbols,
}

impl fmt::Display for Sentence<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: ", self.step.technique.name())?;
        self.body(f)
    }
}

impl Sentence<'_> {
    fn symbol(&self, digit: Digit) -> char {
        self.symbols.of(digit.get()).into()
    }

    /// All but the technique's name.
    pub(super) fn body(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.step.action, self.step.units.first()) {
            (Action::Remove(_), _) => self.pattern(f)?,
            _ if self.step.technique == Technique::Guess => f.write_str("no technique applies; ")?,
            (_, Some(unit)) => return self.outcome(f).and_then(|()| write!(f, ", its only place in {unit}")),
            (_, None) => return self.outcome(f).and_then(|()| f.write_str(", its only candidate")),
        }
        self.outcome(f)
    }

    /// What the step reasons from.
    pub(super) fn pattern(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let step = self.step;
        list(f, step.digits.iter().map(|digit| self.symbol(digit)))?;
        f.write_str(" at ")?;
        list(f, &step.cells)?;
        if !step.units.is_empty() {
            f.write_str(" (")?;
            list(f, &step.units)?;
            f.write_str(")")?;
        }
        f.write_str("; ")
    }

    pub(super) fn outcome(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.step.action {
            Action::Place(cell, digit) => write!(f, "{cell} is {}", self.symbol(*digit)),
            Action::Remove(removed) => {
                f.write_str("remove ")?;
                list(f, removed.iter().map(|(cell, digit)| format!("{} from {cell}", self.symbol(*digit))))
            }
        }
    }
}

#[derive(serde::Serialize)]
struct Mark {
    row: u8,
    column: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    digit: Option<u8>,
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(6))?;
        self.serialize_entries(self.technique.name(), &mut object)?;
        object.end()
    }
}

impl Step {
    pub(super) fn serialize_entries<M: SerializeMap>(
        &self,
        technique: &str,
        object: &mut M,
    ) -> Result<(), M::Error> {
        let mark = |cell: &Cell, digit: Option<&Digit>| Mark {
            row: cell.row(),
            column: cell.column(),
            digit: digit.map(|digit| digit.get()),
        };
        let (placed, removed) = match &self.action {
            Action::Place(cell, digit) => (vec![mark(cell, Some(digit))], Vec::new()),
            Action::Remove(marks) => {
                (Vec::new(), marks.iter().map(|(cell, digit)| mark(cell, Some(digit))).collect())
            }
        };
        object.serialize_entry("technique", technique)?;
        object.serialize_entry("units", &self.units.iter().map(Unit::to_string).collect::<Vec<_>>())?;
        object
            .serialize_entry("cells", &self.cells.iter().map(|cell| mark(cell, None)).collect::<Vec<_>>())?;
        object.serialize_entry("digits", &self.digits.iter().map(Digit::get).collect::<Vec<_>>())?;
        object.serialize_entry("placed", &placed)?;
        object.serialize_entry("removed", &removed)
    }
}
