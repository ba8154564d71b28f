//! Boards among other text: models' answers, prompts, chats, nested fields and `--from text`.

use crate::support::*;
use crate::{Folder, run};
use arrow_array::{ArrayRef, ListArray, RecordBatch, StringArray, StructArray};
use arrow_schema::Field;
use serde_json::json;
use std::sync::Arc;

/// A board's rows, each made by `row` from its number and its cells parted by `gap`.
fn rows(board: &str, gap: &str, row: impl Fn(usize, String) -> String) -> String {
    let cells: Vec<String> = board.chars().map(String::from).collect();
    cells.chunks(cells.len().isqrt()).zip(1..).map(|(cells, number)| row(number, cells.join(gap))).collect()
}

fn spaced(board: &str) -> String {
    rows(board, " ", |_, row| row + "\n")
}

/// Ways to give a board, none of which changes its verdict.
fn styles(puzzle: &str, board: &str) -> Vec<String> {
    let (grid, side) = (spaced(board), board.len().isqrt());
    let list = rows(board, ", ", |_, row| format!("[{row}], "));
    let list = list.trim_end_matches(", ");
    let labels: String = (1..=side).map(|number| format!(" {number} |")).collect();
    let table = rows(board, " | ", |number, row| format!("| {number} | {row} |\n"));
    vec![
        board.into(),
        grid.clone(),
        format!("The answer is {board}."),
        format!("Sure, here it is: **{board}**"),
        format!("<answer>{board}</answer>"),
        format!("<answer>{}</answer>", grid.trim_end()),
        format!("$\\boxed{{{board}}}$"),
        format!("`{board}`, I hope, after 3 tries"),
        format!("### Answer: {board}"),
        format!("Here it is:\n```text\n{grid}```\nEach row has 1 to 9."),
        format!("Answer:\r\n{}Done", grid.replace('\n', "\r\n")),
        format!("It is\n{}.", grid.trim_end()),
        format!("So: {}and that is all", grid.replace('\n', " ")),
        format!("grid = [{list}]"),
        format!("Attempt 2: [{list}]."),
        format!("```python\n[\n{}]\n```", rows(board, ", ", |_, row| format!("    [{row}],\n"))),
        format!("The JSON is {{\"rows\": [{}]}}", rows(board, "", |_, row| format!("\"{row}\", "))),
        rows(board, " ", |number, row| format!("Row {number}: {row}\n")),
        rows(board, "", |number, row| format!("Row {number}: {row}, ")),
        rows(board, ", ", |number, row| format!("- **Row {number}:** {row}\n")),
        format!("Rows:\n{}", rows(board, " ", |number, row| format!("{number}. {row}\n"))),
        format!("Rows:\n{}", rows(board, " ", |_, row| format!("- {row}\n"))),
        rows(board, " ", |_, row| format!("{row} (checked)\n")),
        format!("Solved:\n\n| |{labels}\n|{}\n{table}\nEnjoy!", "---|".repeat(side + 1)),
        format!("Look:\n{}", rows(board, " | ", |_, row| format!("+---+---+\n| {row} |\n"))),
        format!(
            "\\begin{{array}}{{ccc}}\n{}\\end{{array}}",
            rows(board, " & ", |_, row| row + " \\\\ \\hline\n")
        ),
        format!("<table>{}</table>", rows(board, "</td><td>", |_, row| format!("<tr><td>{row}</td></tr>"))),
        format!("You gave me\n{}and I get\n{grid}", spaced(puzzle)),
        format!("{}\n{grid}", spaced(puzzle)),
        format!("{puzzle} -> {board}"),
        format!("<think>Is it {}? No.</think>\n{grid}", "1".repeat(board.len())),
    ]
}

/// The verdicts must be the same in a file of lines, in each kind of table and in memory.
#[track_caller]
fn assert_verdicts(puzzle: &str, answers: &[(String, &str)]) {
    let each =
        |row: &dyn Fn(&str) -> String| answers.iter().map(|(text, _)| row(text) + "\n").collect::<String>();
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let is_line = |text: &str| !text.contains('\n') && !text.starts_with('#');
    let folder = Folder::with(&[
        ("p", &each(&|_| puzzle.into())),
        ("strings", &each(&|text| json!(text).to_string())),
        ("lines", &each(&|text| if is_line(text) { text.into() } else { json!(text).to_string() })),
        ("jsonl", &each(&|text| json!({"puzzle": puzzle, "reply": text}).to_string())),
        ("replies", &each(&|text| json!({"reply": {"text": text}}).to_string())),
        ("csv", &format!("puzzle,reply\n{}", each(&|text| format!("{puzzle},{}", quoted(text))))),
        ("alone", &format!("id,reply\n{}", each(&|text| format!("7,{}", quoted(text))))),
    ]);
    folder.run("count jsonl --column puzzle -o t.parquet").ok();
    let named =
        ["jsonl", "csv", "t.parquet", "p alone"].map(|files| format!("{files} --answer-column reply"));
    for files in named.iter().map(String::as_str).chain(["p strings", "p lines", "p replies"]) {
        let ran = folder.run(&format!("verify {files}"));
        assert_eq!(ran.out.lines().count(), answers.len(), "{files}: {}", ran.err);
        let wrong: Vec<_> = ran.out.lines().zip(answers).filter(|(got, (_, right))| got != right).collect();
        assert!(wrong.is_empty(), "{files}: {wrong:#?}");
    }
    let puzzle: ninefold::AnyGrid = puzzle.parse().unwrap();
    let notation =
        ninefold::internal::Told { size: Some(puzzle.size()), symbols: None }.notation().of_answers();
    for (text, right) in answers {
        let verdict =
            notation.board(text.as_bytes()).map(|answer| ninefold::jobs::verdict_any(&puzzle, &answer));
        assert_eq!(verdict.map_or("invalid", |verdict| verdict.word()), *right, "{text}");
    }
}

#[test]
fn an_answers_style_does_not_change_its_verdict() {
    let relabelled = SOLUTION.replace('1', "x").replace('2', "1").replace('x', "2");
    let (clashing, unfinished) = (SOLUTION.replacen("354", "355", 1), SOLUTION.replacen('5', "0", 1));
    let mut answers = Vec::new();
    for (board, verdict) in [(SOLUTION, "correct"), (&relabelled, "changed-clue"), (&clashing, "conflict")] {
        answers.extend(styles(PUZZLE, board).into_iter().map(|text| (text, verdict)));
    }
    // The last style has an earlier full grid.
    answers.extend(styles(PUZZLE, &unfinished).into_iter().rev().skip(1).map(|text| (text, "incomplete")));
    assert_verdicts(PUZZLE, &answers);
}

#[test]
fn answers_are_found_at_other_sizes() {
    for (side, height) in [(4, 2), (6, 2), (16, 4)] {
        let symbol = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            char::from(
                b"123456789ABCDEFG"[(row % height * (side / height) + row / height + column + 1) % side],
            )
        };
        let solution: String = (0..side * side).map(symbol).collect();
        let puzzle = solution.replace('1', ".");
        let mut answers: Vec<_> =
            styles(&puzzle, &solution).into_iter().map(|text| (text, "correct")).collect();
        answers.push((format!("I am stuck at\n{}", spaced(&puzzle)), "incomplete"));
        answers.push(("I had a bad face, 1 2 3 4".into(), "invalid"));
        assert_verdicts(&puzzle, &answers);
    }
}

#[test]
fn the_last_full_grid_counts_even_if_it_is_damaged() {
    let (right, wrong) = (spaced(SOLUTION), spaced(&SOLUTION.replacen("354", "355", 1)));
    let columns: String =
        (0..81).map(|cell| char::from(SOLUTION.as_bytes()[cell % 9 * 9 + cell / 9])).collect();
    let check = rows(&columns, " ", |number, cells| format!("Column {number}: {cells}\n"));
    let answers = [
        (format!("{wrong}Wait, that is wrong.\n{right}"), "correct"),
        (format!("{right}No, rather\n{wrong}"), "conflict"),
        (format!("{right}solves\n{}", spaced(PUZZLE)), "correct"),
        (format!("{right}Check:\n{check}"), "correct"),
        (format!("{right}Check:\n{}and so on", &right[..18 * 6]), "correct"),
        (format!("{}No, rather\n{right}", &wrong[..18 * 8]), "correct"),
        (format!("{right}No, rather\n{}", &wrong[..18 * 8]), "invalid"),
        (format!("{right}No, rather\n{}", wrong.replacen(" 9", "", 1)), "invalid"),
        (format!("{right}No, rather\n{}", wrong.replacen(" 9 ", " Q ", 1)), "invalid"),
        (format!("Maybe {SOLUTION}, or rather {}", &SOLUTION[1..]), "invalid"),
        (format!("Given {PUZZLE} I get {SOLUTION}7"), "invalid"),
        (format!("I cannot solve {PUZZLE}."), "incomplete"),
        (SOLUTION.chars().map(|digit| format!("then {digit} ")).collect(), "invalid"),
        (rows(SOLUTION, " ", |_, row| row + "\nand next\n"), "invalid"),
        (String::new(), "invalid"),
        ("I give up".into(), "invalid"),
    ];
    assert_verdicts(PUZZLE, &answers);
}

#[test]
fn a_prompts_puzzle_is_its_last_outside_the_assistants_messages() {
    let (solved, other) = (format!("{SOLUTION}\n"), SOLUTION.replace('1', "."));
    let prompt =
        format!("For example {other} gives {SOLUTION}. Now:\n{}Go!", spaced(&PUZZLE.replace('.', "_")));
    let reply = format!("So far {other}, and then {SOLUTION}");
    let chat = json!([{"role": "user", "content": prompt}, {"role": "assistant", "content": reply}]);
    assert_eq!(run("count", format!("id,prompt\n1,\"{prompt}\"\n")).ok(), "1\n");
    for row in [json!({"q": prompt, "a": "1".repeat(81)}), json!({"chat": chat}), json!({"a": {"b": chat}})] {
        assert_eq!(run("", row.to_string()).ok(), solved);
    }
    run("verify", json!({"chat": chat}).to_string()).assert_refused("--answer-column");
    run("verify --answer-column chat", json!({"chat": chat}).to_string()).assert_refused("with --column");
    let both = "verify --column chat --answer-column chat";
    assert_eq!(run(both, json!({"chat": chat}).to_string()).ok(), "correct\n");
    let refused = json!([{"role": "user", "content": prompt}, {"role": "assistant", "content": "No."}]);
    assert_eq!(run(both, json!({"chat": refused}).to_string()).out, "invalid\n");
    run("", json!({"a": prompt, "b": reply}).to_string()).assert_refused("--column");
}

#[test]
fn nested_fields_are_found_unasked_or_by_path() {
    let row = json!({"meta": {"puzzle": PUZZLE, "deep": {"rows": [spaced(SOLUTION)]}}});
    let ran = run("verify", format!("{row}\n{{\"meta\": 3}}\n"));
    assert_eq!(ran.out, "correct\ninvalid\n");
    assert!(ran.err.contains("meta.puzzle") && ran.err.contains("meta.deep.rows"), "{}", ran.err);
    let two = json!({"a": {"p": PUZZLE, "q": SOLUTION.replace('1', ".")}}).to_string();
    run("", &two).assert_refused("\"a.q\"");
    assert_eq!(run("--column a.p", &two).ok(), format!("{SOLUTION}\n"));
}

#[test]
fn parquet_has_nested_fields_chats_and_json() {
    let texts = |texts: &[&str]| Arc::new(StringArray::from(texts.to_vec())) as ArrayRef;
    let (prompt, reply) =
        (format!("Solve:\n{}", spaced(PUZZLE)), format!("{}? {SOLUTION}", SOLUTION.replace('1', ".")));
    let messages = vec![("role", texts(&["user", "assistant"])), ("content", texts(&[&prompt, &reply]))];
    let messages: ArrayRef = Arc::new(StructArray::try_from(messages).unwrap());
    let item = Arc::new(Field::new("item", messages.data_type().clone(), true));
    let chat = ListArray::new(item, arrow_buffer::OffsetBuffer::from_lengths([2]), messages, None);
    let info = StructArray::try_from(vec![("puzzle", texts(&[PUZZLE]))]).unwrap();
    let batch =
        RecordBatch::try_from_iter([("chat", Arc::new(chat) as ArrayRef), ("info", Arc::new(info))]).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    // A key of mixed types becomes a JSON column.
    let mixed = format!("{}\n{}\n", json!({"p": spaced(PUZZLE)}), json!({"p": [PUZZLE]}));
    let folder = Folder::with(&[("t", &writer.into_inner().unwrap()), ("mixed", &mixed)]);
    for column in ["", "--column chat", "--column info.puzzle"] {
        assert_eq!(folder.run(&format!("t {column}")).ok(), format!("{SOLUTION}\n"));
    }
    assert_eq!(folder.run("verify t").ok(), "correct\n");
    folder.run("count mixed -o json.parquet").ok();
    assert_eq!(folder.run("json.parquet").ok(), format!("{SOLUTION}\n").repeat(2));
}

#[test]
fn free_text_gives_each_puzzle_and_skips_the_rest() {
    let text = format!("{PUZZLE}\nGivens: 17\n{SOLUTION}\nNext\n{}cut: {}\n", spaced(PUZZLE), &PUZZLE[1..]);
    let ran = run("--from text", &text);
    assert_eq!((ran.status, ran.out), (1, format!("{SOLUTION}\n{SOLUTION}\ninvalid\n")));
    assert!(ran.err.starts_with("in:14: "), "{}", ran.err);
    assert!(run("", &text).err.contains("in:2: no board here; --from text"));
    run("", "Dear diary\n").assert_refused("--from text");
    run("--from text", "Dear diary\n").assert_refused("no board found");
    run("--to text", PUZZLE).assert_refused("invalid value");
    let xml =
        format!("<?xml version=\"1.0\"?>\n<all>\n<game data=\"{PUZZLE}\"/><game data='{PUZZLE}'/>\n</all>\n");
    assert_eq!(run("", xml).ok(), format!("{SOLUTION}\n").repeat(2));
    assert_eq!(run("--from text", "Try\n.234\n3412\n2143\n4321\nnow").ok(), "1234341221434321\n");
}

#[test]
fn no_board_is_cut_where_free_text_is_shared_out() {
    for gap in ["Here is another one, which is much like the last.\n", "\n"] {
        let ran = run("dedupe --from text", format!("{}{gap}", spaced(PUZZLE)).repeat(1000));
        assert_eq!(ran.ok(), format!("{PUZZLE}\n"));
    }
}
