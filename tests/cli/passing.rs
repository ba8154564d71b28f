//! An input's other columns, on their way to another table.
