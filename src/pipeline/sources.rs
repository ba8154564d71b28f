//! The files that one input stands for: itself, or those of a folder or an archive.

use super::input::{Input, Origin};
use super::open::{Content, Members, open};
use super::source::Source;
use crate::formats::{Needs, Style, holds_no_board};
use crate::model::Error;
use std::{io, iter};

/// How many archives may lie inside one another, a folder counting as one.
const DEEPEST: usize = 3;

pub struct Sources {
    name: String,
    needs: Needs,
    /// That of the output, if the input's rows go to one.
    style: Option<Style>,
    /// The input itself, and then each archive that is open, with what goes before its members' names.
    levels: Vec<(String, Members)>,
    /// The first member with puzzles, and the first with only full grids.
    examples: [Option<String>; 2],
    has_given: bool,
    /// The members in which there was nothing like a board.
    pub skipped: Vec<String>,
}

impl Sources {
    pub fn new(Input { name, origin }: Input, needs: Needs, style: Option<Style>) -> Sources {
        let itself: Members = Box::new(iter::once(Ok((name.clone(), origin))));
        let levels = vec![(String::new(), itself)];
        Sources { name, needs, style, levels, examples: [None, None], has_given: false, skipped: Vec::new() }
    }

    /// The next file, with its name.
    pub fn next(&mut self) -> Result<Option<(String, Source)>, Error> {
        while let Some((prefix, members)) = self.levels.last_mut() {
            let Some(member) = members.next() else {
                self.levels.pop();
                continue;
            };
            let (name, origin) = member.map_err(|error| Error::input(prefix.trim_end_matches('/'), error))?;
            let name = format!("{prefix}{name}");
            match self.open(&name, origin) {
                Ok(Some(source)) => {
                    self.has_given = true;
                    return Ok(Some((name, source)));
                }
                Ok(None) => {}
                Err(error) if self.levels.len() > 1 && holds_no_board(&error) => self.skipped.push(name),
                Err(error) => return Err(Error::input(&name, error)),
            }
        }
        if self.has_given {
            return Ok(None);
        }
        Err(Error::input(&self.name, io::Error::other("no board found in any of its files")))
    }

    /// Gives `None` for a folder or an archive, whose members come next.
    fn open(&mut self, name: &str, origin: Origin) -> io::Result<Option<Source>> {
        let content = open(origin, self.needs.options.from)?;
        if let Content::Several(members) = content {
            if self.levels.len() > DEEPEST {
                return Err(io::Error::other(format!("archives are nested more than {DEEPEST} deep")));
            }
            self.levels.push((format!("{}/", name.trim_end_matches('/')), members));
            return Ok(None);
        }
        let mut source = Source::open(content, &self.needs, self.style.as_ref())?;
        if self.levels.len() > 1 && !self.needs.answers_only && self.needs.options.column.is_none() {
            self.check_kind(name, &mut source)?;
        }
        Ok(Some(source))
    }

    /// A file of solutions beside one of puzzles must not be taken for more puzzles.
    fn check_kind(&mut self, name: &str, source: &mut Source) -> io::Result<()> {
        if let Some(all_full) = source.starts_with_full_grids()? {
            self.examples[usize::from(all_full)].get_or_insert_with(|| name.to_owned());
        }
        let [Some(puzzles), Some(grids)] = &self.examples else { return Ok(()) };
        Err(io::Error::other(format!(
            "{puzzles} has puzzles, and {grids} has only full grids, which may be their solutions; give the files that are to be read"
        )))
    }
}
