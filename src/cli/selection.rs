//! The tests that `filter` and `generate` both take.

use crate::dataset::{Grade, Technique, Tests};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

#[derive(clap::Args)]
pub struct Selection {
    /// Keep only puzzles that need every one of their clues
    #[arg(long)]
    minimal: bool,
    /// Keep only puzzles of these grades, up to 9x9
    #[arg(long, value_name = "G,G", value_delimiter = ',', value_parser = grades())]
    grade: Vec<Grade>,
    /// Keep only puzzles whose hardest technique is one of these, up to 9x9
    #[arg(long, value_name = "T,T", value_delimiter = ',', value_parser = techniques())]
    technique: Vec<Technique>,
    /// Keep only 9x9 puzzles whose solution's class hashes to at least A and under B percent
    #[arg(long, value_name = "A-B", value_parser = share)]
    share: Option<Range<f64>>,
    /// Keep only 9x9 puzzles with such a rating on Sudoku Explainer's scale, as 7.0-7.9
    #[arg(long, value_name = "A-B", value_parser = range::<f64>)]
    se: Option<RangeInclusive<f64>>,
    /// Keep only puzzles that take the kernel so many guesses, on average, up to 9x9
    #[arg(long, value_name = "A-B", value_parser = range::<f64>)]
    effort: Option<RangeInclusive<f64>>,
}

impl Selection {
    pub fn tests(self) -> Tests {
        let Selection { minimal, grade, technique, share, se, effort } = self;
        Tests { minimal, grades: grade, techniques: technique, share, se, effort, ..Tests::default() }
    }
}

fn grades() -> impl TypedValueParser<Value = Grade> {
    let value = |grade: &Grade| {
        PossibleValue::new(grade.name()).help(match grade {
            Grade::Easy => "Singles are enough",
            Grade::Medium => "It needs locked candidates or pairs",
            Grade::Hard => "It needs triples, X-wing, swordfish, XY-wing or XYZ-wing",
            Grade::Extreme => "It is beyond those",
        })
    };
    PossibleValuesParser::new(Grade::ALL.iter().map(value)).try_map(|name| name.parse::<Grade>())
}

fn techniques() -> impl TypedValueParser<Value = Technique> {
    let names = Technique::ALL.iter().map(|technique| technique.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Technique>())
}

/// Reads `24-28`, or one number for both ends.
pub fn range<T: FromStr>(text: &str) -> Result<RangeInclusive<T>, &'static str> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    least
        .parse()
        .and_then(|least| Ok(least..=most.parse()?))
        .map_err(|_| "expected a number, or two such as 24-28")
}

fn share(text: &str) -> Result<Range<f64>, &'static str> {
    let ends = text.split_once('-').and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    ends.ok_or("expected two percentages, such as 0-90")
}
