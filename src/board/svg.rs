//! A board as a picture.

use super::AnyBoard;
use crate::model::Symbols;

impl AnyBoard {
    /// The board as an SVG image, with clashes in red.
    pub fn to_svg(&self) -> String {
        let size = self.size();
        let length = size.side() * 30;
        let framed = length + 4;
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{framed}' height='{framed}' viewBox='-2 -2 {framed} {framed}' \
             font-family='sans-serif' font-size='20' text-anchor='middle'><rect width='{length}' height='{length}' fill='white'/>",
        );
        let stroke = |path: &str, is_edge: bool| {
            let width = if is_edge { 2.5 } else { 0.5 };
            format!("<path d='{path}' stroke='black' stroke-linecap='square' stroke-width='{width}'/>")
        };
        for line in 0..=size.side() {
            let [down, across] = [format!("M{} 0V{length}", line * 30), format!("M0 {}H{length}", line * 30)];
            svg += &match [size.box_columns(), size.box_rows()].map(|step| line.is_multiple_of(step)) {
                [is_side, is_top] if is_side == is_top => stroke(&(down + &across), is_side),
                [is_side, is_top] => stroke(&down, is_side) + &stroke(&across, is_top),
            };
        }
        let symbols = Symbols::standard(size);
        let clashing = self.clashing_cells();
        for (cell, &digit) in self.grid().digits().iter().enumerate().filter(|(_, digit)| **digit != 0) {
            let colour = if clashing[cell] { "red" } else { "black" };
            let [row, column, _] = size.place(cell);
            let [x, y] = [column * 30 + 15, row * 30 + 22];
            svg += &format!("<text x='{x}' y='{y}' fill='{colour}'>{}</text>", char::from(symbols.of(digit)));
        }
        svg + "</svg>"
    }
}
