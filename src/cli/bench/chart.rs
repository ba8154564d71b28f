//! A report as an SVG bar chart: a panel for each set, in which the fastest bar has the full width.

use super::render::{compact, machine_line};
use super::report::{Report, Scope, SetReport};

const PANEL_WIDTH: usize = 420;
const LABEL_WIDTH: usize = 140;
const BAR_WIDTH: f64 = 210.0;
const ROW_HEIGHT: usize = 20;
const TOP: usize = 60;

fn escape(text: &str) -> String {
    text.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn text(x: usize, y: usize, attributes: &str, content: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\"{attributes}>{}</text>\n", escape(content))
}

/// The whole processes if any were timed, or else everything.
fn bars(set: &SetReport) -> Vec<(String, f64)> {
    let raced = set.timings.iter().any(|timing| timing.scope == Scope::Process);
    let shown = set.timings.iter().filter(|timing| !raced || timing.scope == Scope::Process);
    let bars = shown.filter_map(|timing| {
        let (subject, goal) = (timing.subject(), timing.goal.name());
        let label = match timing.scope {
            Scope::Process => subject.to_owned(),
            Scope::Kernel => format!("{} kernel, {goal}", timing.instruction_set.as_ref()?),
            Scope::EndToEnd => format!("file -j {}, {goal}", timing.threads?),
        };
        Some((label, timing.boards_per_second?.median))
    });
    bars.collect()
}

pub fn svg(report: &Report) -> String {
    let panels: Vec<_> = report.sets.iter().map(|set| (&set.name, bars(set))).collect();
    let panel_height = (panels.iter().map(|(_, bars)| bars.len()).max().unwrap_or(0) + 2) * ROW_HEIGHT;
    let (width, height) = (2 * PANEL_WIDTH, TOP + panels.len().div_ceil(2) * panel_height);
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#24292f\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    svg += &text(
        12,
        24,
        " font-size=\"16\" font-weight=\"bold\"",
        "Boards solved in a second (longer is better)",
    );
    svg += &text(12, 42, " fill=\"#57606a\"", &machine_line(report));
    for (index, (name, bars)) in panels.iter().enumerate() {
        let (x, y) = (index % 2 * PANEL_WIDTH + LABEL_WIDTH, TOP + index / 2 * panel_height);
        svg += &text(x, y + 14, " font-weight=\"bold\"", name);
        let fastest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
        for (row, (label, rate)) in bars.iter().enumerate() {
            let (y, length) = (y + (row + 1) * ROW_HEIGHT, (rate / fastest * BAR_WIDTH).ceil() as usize);
            let ours = ["ninefold", "kernel,", "file -j"].iter().any(|part| label.contains(part));
            let colour = if ours { "#0969da" } else { "#8c959f" };
            svg += &text(x - 6, y + 12, " text-anchor=\"end\"", &label.chars().take(22).collect::<String>());
            svg +=
                &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{length}\" height=\"15\" fill=\"{colour}\"/>\n");
            svg += &text(x + length + 5, y + 12, "", &compact(*rate));
        }
    }
    svg + "</svg>\n"
}
