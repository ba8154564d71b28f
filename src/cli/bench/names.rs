//! Names that differ, since the services that track benchmarks keep one result for each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Each file's name, with as many of its folders as tell it from the other files.
pub fn of_files(files: &[PathBuf]) -> Vec<String> {
    let name = |file: &PathBuf| {
        let parts: Vec<_> = file.components().collect();
        let mut endings = (0..parts.len()).rev().map(|first| PathBuf::from_iter(&parts[first..]));
        let is_own = |ending: &Path| files.iter().all(|other| other == file || !other.ends_with(ending));
        endings.find(|ending| is_own(ending)).as_ref().unwrap_or(file).to_string_lossy().into_owned()
    };
    numbered(files.iter().map(name).collect())
}

/// The second `name` becomes `name (2)`, and so on. A name that comes once is never changed.
pub fn numbered(names: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut seen = HashSet::new();
    let distinct = |name: String| {
        if seen.insert(name.clone()) {
            return name;
        }
        let mut candidates = (2..).map(|number| format!("{name} ({number})"));
        candidates.find(|candidate| taken.insert(candidate.clone())).expect("the numbers never run out")
    };
    names.into_iter().map(distinct).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_are_as_short_as_tells_them_apart() {
        let files = ["/x/a/t", "/x/b/t", "t", "/x/a/u", "v", "v", "v (2)", "v"].map(PathBuf::from);
        assert_eq!(of_files(&files), ["a/t", "b/t", "t", "u", "v", "v (3)", "v (2)", "v (4)"]);
    }
}
