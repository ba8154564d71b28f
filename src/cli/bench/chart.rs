//! A report as an SVG bar chart: a panel for each set, in which the fastest bar has the full width.
//!
//! The viewer chooses the font, so the type is monospaced: only then is the room for a label known. The
//! background is opaque, to read on a page of any colour.

use super::render::{compact, machine_line};
use super::report::{Report, Scope, SetReport, Timing};

/// The pixels of a character. Monospaced fonts take up to 0.602 of their size, which is 12.
const CHARACTER: f64 = 7.3;
const LINE_HEIGHT: usize = 15;
const GAP: usize = 5;
const MARGIN: usize = 12;
const BAR_WIDTH: usize = 200;
/// The most room for a bar's label. A longer one is wrapped.
const LABEL_WIDTH: usize = 240;

/// The most pixels that a text takes. A character beyond ASCII may be twice as wide.
fn width(text: &str) -> usize {
    let columns: usize = text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
    (columns as f64 * CHARACTER).ceil() as usize
}

/// Lines that fit in `room`, broken after a space or a folder where that is enough.
fn wrap(text: &str, room: usize) -> Vec<String> {
    let words = text.split_inclusive([' ', '/', '\\']);
    let pieces = words.flat_map(|word| word.split_inclusive(move |_| width(word) > room));
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut() {
            Some(line) if width(line) + width(piece) <= room => line.push_str(piece),
            _ => lines.push(piece.to_owned()),
        }
    }
    lines
}

fn escape(text: &str) -> String {
    let is_not_xml = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_not_xml, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

struct Bar {
    label: String,
    rate: Option<f64>,
    colour: &'static str,
}

impl Bar {
    fn of(timing: &Timing) -> Bar {
        let (subject, goal) = (timing.subject(), timing.goal.name());
        let label = match (timing.scope, &timing.instruction_set, timing.threads) {
            (Scope::Kernel, Some(simd), _) => format!("{subject}, {goal}, {simd}"),
            (Scope::EndToEnd, _, Some(1)) => format!("{subject}, {goal}, 1 thread"),
            (Scope::EndToEnd, _, Some(threads)) => format!("{subject}, {goal}, {threads} threads"),
            _ => subject.to_owned(),
        };
        let colour = if timing.solver.starts_with("ninefold") { "#0969da" } else { "#8c959f" };
        Bar { label, rate: timing.boards_per_second.map(|rate| rate.median), colour }
    }

    fn value(&self) -> String {
        self.rate.map_or("not timed".to_owned(), compact)
    }
}

/// The whole processes if any were timed, or else everything.
fn bars(set: &SetReport) -> Vec<Bar> {
    set.timings
        .iter()
        .filter(|timing| !set.is_raced() || timing.scope == Scope::Process)
        .map(Bar::of)
        .collect()
}

/// The elements so far, and the widths of a panel's parts.
struct Chart {
    elements: String,
    label_width: usize,
    panel_width: usize,
}

impl Chart {
    /// Writes a text from `top` down, and gives its bottom.
    fn text(&mut self, x: usize, top: usize, room: usize, attributes: &str, text: &str) -> usize {
        wrap(text, room).iter().fold(top, |top, line| {
            let (y, line) = (top + LINE_HEIGHT - 3, escape(line));
            self.elements += &format!("<text x=\"{x}\" y=\"{y}\"{attributes}>{line}</text>\n");
            top + LINE_HEIGHT
        })
    }

    /// Draws a panel from `top` down, and gives its bottom.
    fn panel(&mut self, left: usize, top: usize, name: &str, bars: &[Bar]) -> usize {
        let fastest = bars.iter().filter_map(|bar| bar.rate).fold(0.0, f64::max);
        let x = left + self.label_width + GAP;
        let mut bottom = self.text(left, top, self.panel_width, " font-weight=\"bold\"", name);
        for bar in bars {
            let y = bottom + GAP;
            let length = bar.rate.map_or(0, |rate| (rate / fastest * BAR_WIDTH as f64).ceil() as usize);
            let label_bottom = self.text(x - GAP, y, LABEL_WIDTH, " text-anchor=\"end\"", &bar.label);
            self.elements += &format!(
                "<rect x=\"{x}\" y=\"{y}\" width=\"{length}\" height=\"{LINE_HEIGHT}\" fill=\"{}\"/>\n",
                bar.colour
            );
            bottom = label_bottom.max(self.text(x + length + GAP, y, BAR_WIDTH, "", &bar.value()));
        }
        bottom
    }
}

pub fn svg(report: &Report) -> String {
    let panels: Vec<_> = report.sets.iter().map(|set| (&set.name, bars(set))).collect();
    let all = || panels.iter().flat_map(|(_, bars)| bars);
    let label_width = all().map(|bar| width(&bar.label)).max().unwrap_or(0).min(LABEL_WIDTH);
    let value_width = all().map(|bar| width(&bar.value())).max().unwrap_or(0);
    let panel_width = label_width + GAP + BAR_WIDTH + GAP + value_width;
    let step = panel_width + 2 * MARGIN;
    let width = panels.len().clamp(1, 2) * step;

    let mut chart = Chart { elements: String::new(), label_width, panel_width };
    let room = width - 2 * MARGIN;
    let mut bottom = chart.text(MARGIN, MARGIN, room, " font-weight=\"bold\"", "boards/s (longer is better)");
    bottom = chart.text(MARGIN, bottom + GAP, room, " fill=\"#57606a\"", &machine_line(report));
    for pair in panels.chunks(2) {
        let top = bottom + LINE_HEIGHT;
        for (column, (name, bars)) in pair.iter().enumerate() {
            bottom = bottom.max(chart.panel(MARGIN + column * step, top, name, bars));
        }
    }
    let height = bottom + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Menlo, Consolas, DejaVu Sans Mono, monospace\" font-size=\"12\" fill=\"#24292f\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}</svg>\n",
        chart.elements
    )
}
