//! Cycles and forcing chains.

use super::Action;
use super::marks::Marks;

#[derive(Clone, Copy)]
pub(super) enum Family { Static, Nishio, Multiple, Dynamic, Plus, Nested }

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Proof;

impl std::fmt::Display for Proof {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) }
}

pub(super) struct Chain { pub tenths: u8, pub name: &'static str, pub action: Action, pub proof: Proof }

pub(super) fn easiest(_: &Marks, _: Family, _: &dyn Fn() -> bool) -> Option<Chain> { None }

pub(super) fn advance(_: &mut Marks, _: Family, _: u8, _: &dyn Fn() -> bool) -> Option<u8> { None }
