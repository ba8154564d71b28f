//! Splits a command line as a shell would, but keeps the backslashes of paths.

/// Stands for a backslash during the split. No argument of a process can hold one.
const HIDDEN: &str = "\0";

/// `None` if a quote is never closed.
pub fn split(line: &str) -> Option<Vec<String>> {
    // On Windows anything may follow a backslash in a path.
    split_escaping(line, |next| !cfg!(windows) && may_need_escape(next))
}

fn may_need_escape(c: char) -> bool {
    c.is_ascii() && !c.is_ascii_alphanumeric() && !"._-".contains(c)
}

fn split_escaping(line: &str, is_escaped: fn(char) -> bool) -> Option<Vec<String>> {
    let mut hidden = String::new();
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            hidden.push(c);
        } else if let Some(escaped) = chars.next_if(|&next| is_escaped(next)) {
            hidden.extend([c, escaped]);
        } else {
            hidden += HIDDEN;
        }
    }
    Some(shlex::split(&hidden)?.iter().map(|word| word.replace(HIDDEN, r"\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_their_backslashes_quoted_or_not() {
        for path in [r"C:\tools\new.exe", r"..\..\_build\2\é"] {
            for quote in ["", "'", "\""] {
                assert_eq!(split(&format!("{quote}{path}{quote} {{}}")).unwrap(), [path, "{}"]);
            }
        }
        assert_eq!(split(r"'\\host\a b\' E:\").unwrap(), [r"\\host\a b\", r"E:\"]);
    }

    #[test]
    fn on_windows_nothing_is_escaped() {
        let words = split_escaping(r#"\\host\$x\ "D:\a b\" .\{out}"#, |_| false);
        assert_eq!(words.unwrap(), [r"\\host\$x\", r"D:\a b\", r".\{out}"]);
    }

    #[test]
    #[cfg(unix)]
    fn elsewhere_a_shells_escapes_still_work() {
        let words = split(r#"a\ \(b\)\; 'it'\''s' "\"\$1\"" c\\d"#);
        assert_eq!(words.unwrap(), ["a (b);", "it's", "\"$1\"", r"c\d"]);
        assert_eq!(split("'a"), None);
    }
}
