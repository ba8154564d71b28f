//! Options and checks that must never be ignored.
