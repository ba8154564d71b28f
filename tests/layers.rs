//! The layout of `src`: imports run downward and never in a circle, and the library names no flag.

use std::collections::BTreeSet;
use std::{fs, path::Path};

/// From the bottom up. A folder may import from its own layer and those below.
const LAYERS: [&[&str]; 8] = [
    &["model", "sharing", "turnstile"],
    &["notation"],
    &["kernel", "board"],
    &["dataset", "logic"],
    &["jobs"],
    &["formats"],
    &["pipeline"],
    &["cli"],
];

/// Splits source into its tokens, without comments, and the contents of its strings.
fn scan(mut rest: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut tokens, mut strings) = (Vec::new(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let hashes = rest[word..].bytes().take_while(|&byte| byte == b'#').count();
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            rest.find("*/").unwrap() + 2
        } else if matches!(&rest[..word], "r" | "br") && rest[word + hashes..].starts_with('"') {
            let start = word + hashes + 1;
            let end = start + rest[start..].find(&format!("\"{}", "#".repeat(hashes))).unwrap();
            strings.push(&rest[start..end]);
            end + 1 + hashes
        } else if first == '"' {
            let mut end = 1;
            while rest.as_bytes()[end] != b'"' {
                end += if rest.as_bytes()[end] == b'\\' { 2 } else { 1 };
            }
            strings.push(&rest[1..end]);
            end + 1
        } else if let Some(quote) = ["'\"'", "'\\\"'"].iter().find(|quote| rest.starts_with(**quote)) {
            quote.len()
        } else {
            let length = if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) };
            if !first.is_whitespace() {
                tokens.push(&rest[..length]);
            }
            length
        };
        rest = &rest[length..];
    }
    (tokens, strings)
}

/// Adds each path of the tree at the start of `tokens`, such as `super::{a, b::c}`. Returns its length.
fn follow<'a>(tokens: &[&'a str], mut path: Vec<&'a str>, paths: &mut Vec<Vec<&'a str>>) -> usize {
    let mut at = 0;
    loop {
        match tokens[at] {
            "{" => {
                while tokens[at] != "}" && tokens[at + 1] != "}" {
                    at += 1 + follow(&tokens[at + 1..], path.clone(), paths);
                    at += if tokens[at] == "as" { 2 } else { 0 };
                }
                return at + if tokens[at] == "}" { 1 } else { 2 };
            }
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            name => path.push(name),
        }
        if tokens.get(at + 1) != Some(&"::") {
            paths.push(path);
            return at + 1;
        }
        at += 2;
    }
}

/// What a module names through `crate` or `super`, as paths from the crate's root.
fn imports<'a>(module: &[&'a str], tokens: &[&'a str]) -> Vec<Vec<&'a str>> {
    let (mut module, mut paths) = (module.to_vec(), Vec::new());
    // For each open brace, whether it is that of an inline module.
    let mut braces = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        match tokens[at..] {
            ["crate" | "super", "::", ..] => at += follow(&tokens[at..], module.clone(), &mut paths) - 1,
            ["mod", name, "{", ..] => {
                module.push(name);
                braces.push(true);
                at += 2;
            }
            ["'", _, "'", ..] => at += 2,
            ["{", ..] => braces.push(false),
            ["}", ..] if braces.pop() == Some(true) => drop(module.pop()),
            _ => {}
        }
        at += 1;
    }
    paths
}

/// Any long flag, or one of our short ones. Other short ones may be in advice about another program.
fn names_a_flag(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| match word.as_bytes() {
        [b'-', b'-', letter, ..] => letter.is_ascii_lowercase(),
        [b'-', b'j' | b'o' | b'q'] => true,
        _ => false,
    })
}

type Edges = BTreeSet<(String, String)>;

fn reaches(edges: &Edges, from: &str, to: &str) -> bool {
    let mut reached = BTreeSet::from([from]);
    while let Some((_, next)) = edges.iter().find(|(a, b)| reached.contains(&**a) && !reached.contains(&**b))
    {
        reached.insert(next);
    }
    reached.contains(to)
}

/// What is wrong with these files, each given as its path within `src` and its text.
fn violations(files: &[(&str, &str)]) -> BTreeSet<String> {
    let layer = |folder: &str| LAYERS.iter().position(|layer| layer.contains(&folder));
    let is_folder = |path: &str| files.iter().any(|(file, _)| file.starts_with(&format!("{path}/")));
    let (mut found, mut edges) = (BTreeSet::new(), Edges::new());
    for &(file, text) in files.iter().filter(|(file, _)| !["lib.rs", "main.rs"].contains(file)) {
        let module: Vec<&str> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
        let Some(own) = layer(module[0]) else {
            found.insert(format!("{file} is in no layer"));
            continue;
        };
        let is_library = module[0] != "cli";
        let (tokens, strings) = scan(text);
        let has_messages = is_library && !file.ends_with("/tests.rs");
        for string in strings.iter().filter(|string| has_messages && names_a_flag(string)) {
            found.insert(format!("{file} names a flag: {string}"));
        }
        for path in imports(&module, &tokens) {
            let folder = path.first().copied().unwrap_or_default();
            let from_leaf = ["sharing", "turnstile"].contains(&module[0]) && folder != "sharing";
            match layer(folder) {
                None if is_library => found.insert(format!("{file} imports from the crate's root")),
                Some(other) if other > own || from_leaf => found.insert(format!("{file} imports {folder}")),
                _ => false,
            };
            if let Some(depth) = module.iter().zip(&path).position(|(a, b)| a != b) {
                let (from, to) = (module[..=depth].join("/"), path[..=depth].join("/"));
                edges.insert((from, to));
            }
        }
    }
    // Files side by side may use each other, but a circle may not pass through two folders.
    let folders: BTreeSet<_> = edges.iter().map(|(from, _)| from).filter(|from| is_folder(from)).collect();
    for a in &folders {
        for b in folders.iter().filter(|&b| a < b && reaches(&edges, a, b) && reaches(&edges, b, a)) {
            found.insert(format!("{a} and {b} are in a circle"));
        }
    }
    found
}

fn read_tree(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            read_tree(&entry.path(), &format!("{name}/"), files);
        } else if name.ends_with(".rs") {
            files.push((name, fs::read_to_string(entry.path()).unwrap()));
        }
    }
}

#[test]
fn the_source_keeps_to_its_layers() {
    let mut files = Vec::new();
    read_tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "", &mut files);
    assert!(files.len() > 100);
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let found = violations(&files);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_kind_of_violation_is_found_and_nothing_else() {
    let found = violations(&[
        ("model/a.rs", "use crate::{model::{B as C, D,}, notation::E};"),
        (
            "model/b.rs",
            "// crate::cli --to\nconst Q: char = '\"'; mod tests { use super::super::a; } \"-1 ---\"",
        ),
        ("logic/mod.rs", "mod tests { '{' } fn f() { super::jobs::g() }"),
        ("kernel/mod.rs", "use crate::Grid;"),
        ("turnstile.rs", "use crate::model::A;"),
        ("jobs/a.rs", r##"f("say \"x\" or --to"); g(r#"" -o"#);"##),
        ("formats/csv/read.rs", "use super::super::table::T;"),
        ("formats/table.rs", "use super::jsonl::J;"),
        ("formats/jsonl/mod.rs", "use crate::formats::csv::C;"),
        ("formats/plain/mod.rs", "use super::csv::C;"),
        ("cli/mod.rs", "use crate::{Grid, pipeline::P}; \"--to\""),
        ("extra/mod.rs", ""),
    ]);
    let expected = [
        "extra/mod.rs is in no layer",
        "formats/csv and formats/jsonl are in a circle",
        "jobs/a.rs names a flag: \" -o",
        r#"jobs/a.rs names a flag: say \"x\" or --to"#,
        "kernel/mod.rs imports from the crate's root",
        "logic/mod.rs imports jobs",
        "model/a.rs imports notation",
        "turnstile.rs imports model",
    ];
    assert_eq!(Vec::from_iter(found), expected);
}
