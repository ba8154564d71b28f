//! Choices that are known by name.

use thiserror::Error;

/// A word that names none of the choices.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{what} must be one of {}, not {found:?}", names.join(", "))]
pub struct UnknownName {
    what: &'static str,
    names: Vec<&'static str>,
    found: String,
}

/// The one of `all` whose name is `word`.
pub fn find<T: Copy>(
    what: &'static str,
    all: &[T],
    name: fn(T) -> &'static str,
    word: &str,
) -> Result<T, UnknownName> {
    all.iter().copied().find(|&choice| name(choice) == word).ok_or_else(|| UnknownName {
        what,
        names: all.iter().copied().map(name).collect(),
        found: word.into(),
    })
}
