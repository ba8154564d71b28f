//! Which of an input's columns give way to a job's results.

use super::Layout;
use super::fields::Role;
use std::io;

/// The columns of the puzzles and then, if there are any, of the solutions. A table with no rows has neither.
pub(super) fn replaced_columns(layout: &Layout) -> io::Result<Vec<usize>> {
    let Some(roles) = layout.roles() else {
        return match layout {
            Layout::Lines(lines) if lines.has_notes => Err(io::Error::other(
                "the other text on these lines may hold solutions, which have no column to be replaced in",
            )),
            _ => Ok(vec![0]),
        };
    };
    if let Some(name) = &roles.dependent {
        return Err(io::Error::other(format!(
            "the column {name:?} may hold the puzzles or their solutions too, and would not match their \
             replacements; only one column of each can be replaced"
        )));
    }
    let names = layout.column_names();
    let column = |role: &Role| {
        let named: Vec<usize> = (0..names.len()).filter(|&at| names[at] == role.name.as_bytes()).collect();
        match (layout, &named[..]) {
            _ if role.columns.len() > 1 => Err("its cells have a column each"),
            _ if role.is_inside_text() => Err("it has text around it"),
            (Layout::Csv(_), _) => Ok(role.columns.start),
            (_, &[only]) => Ok(only),
            _ => Err("no one column has that name"),
        }
        .map_err(|cause| {
            io::Error::other(format!("the board in {:?} cannot be replaced: {cause}", role.name))
        })
    };
    match layout {
        Layout::Parquet(parquet) if parquet.stored.rows() == 0 => Ok(Vec::new()),
        _ => roles.iter().map(column).collect(),
    }
}
