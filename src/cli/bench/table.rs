//! Tables, for a terminal and in Markdown.

/// Rows of cells, the first being the header.
pub type Table = Vec<Vec<String>>;

pub fn row<const N: usize>(cells: [&dyn ToString; N]) -> Vec<String> {
    cells.iter().map(|cell| cell.to_string()).collect()
}

/// Whether a column holds figures, which line up on the right.
fn is_numeric(table: &Table, column: usize) -> bool {
    column > 0
        && table[1..].iter().all(|row| {
            row[column].trim_start_matches(['±', '+', '-']).chars().next().is_none_or(|c| c.is_ascii_digit())
        })
}

pub fn aligned(table: &Table) -> String {
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let cell = |(column, text): (usize, &String)| match is_numeric(table, column) {
        true => format!("{text:>0$}", width(column)),
        false => format!("{text:0$}", width(column)),
    };
    table
        .iter()
        .map(|row| {
            row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
        })
        .collect()
}

/// Names of files and commands stay text, anywhere but at the start of a line.
pub fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        _ if c.is_control() => " ".to_owned(),
        // GitHub finds mail addresses after it has removed backslashes.
        '@' => "@<!-- -->".to_owned(),
        _ if "\\`*_[]<>|&~$!#".contains(c) => format!("\\{c}"),
        _ => c.to_string(),
    };
    // GitHub makes links of bare addresses.
    text.chars().map(escape).collect::<String>().replace("://", r"\://").replace("www.", r"www\.")
}

pub fn markdown(table: &Table) -> String {
    let line = |row: &Vec<String>| {
        format!("| {} |\n", row.iter().map(|cell| escape_markdown(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule: String =
        (0..table[0].len()).map(|column| if is_numeric(table, column) { "--:|" } else { "---|" }).collect();
    format!("{}|{rule}\n{}", line(&table[0]), table[1..].iter().map(line).collect::<String>())
}

/// Each line must start with a word of ours, since a name such as `1.` would start a list of its own.
pub fn markdown_list(lines: &[String]) -> String {
    lines.iter().map(|line| format!("- {}\n", escape_markdown(line))).collect()
}
