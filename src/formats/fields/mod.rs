//! Which of a table's fields are read, whatever its format.

mod evidence;
mod inside;
mod names;
mod roles;

pub use evidence::{Evidence, Holds, sighting};
pub use inside::passages;
pub use names::{is_answer_name, is_board_name};
pub use roles::{Role, Roles};

/// How many rows are looked at.
pub const SAMPLE_ROWS: usize = 200;

/// How many keys a path into nested fields may have, and how many such fields are looked at.
pub const DEEPEST_PATH: usize = 8;
pub const MOST_NESTED: usize = 1000;

/// A way to read an input that fits its first lines.
pub struct Reading<L> {
    pub layout: L,
    /// The length of the titles and header above the first record.
    pub start: usize,
    /// What each column holds, if it is a table.
    pub columns: Vec<Evidence>,
}

impl<L> Reading<L> {
    pub fn plain(layout: L, start: usize) -> Reading<L> {
        Reading { layout, start, columns: Vec::new() }
    }

    pub fn map<M>(self, wrap: impl FnOnce(L) -> M) -> Reading<M> {
        Reading { layout: wrap(self.layout), start: self.start, columns: self.columns }
    }
}
