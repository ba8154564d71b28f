//! A board as a picture.

use super::Board;
use crate::model::Cell;

impl Board {
    /// The board as an SVG image, with clashes in red.
    pub fn to_svg(&self) -> String {
        let mut svg = String::from(
            "<svg xmlns='http://www.w3.org/2000/svg' width='274' height='274' viewBox='-2 -2 274 274' font-family='sans-serif' \
             font-size='20' text-anchor='middle'><rect width='270' height='270' fill='white'/>",
        );
        for (at, width) in (0..=9).map(|line| (line * 30, if line % 3 == 0 { 2.5 } else { 0.5 })) {
            svg += &format!(
                "<path d='M{at} 0V270M0 {at}H270' stroke='black' stroke-linecap='square' stroke-width='{width}'/>"
            );
        }
        let clashes = self.clashes();
        for (cell, digit) in Cell::all().filter_map(|cell| Some((cell, self.get(cell)?))) {
            let colour =
                if clashes.iter().any(|clash| clash.cells.contains(&cell)) { "red" } else { "black" };
            let x = u32::from(cell.column()) * 30 - 15;
            let y = u32::from(cell.row()) * 30 - 8;
            svg += &format!("<text x='{x}' y='{y}' fill='{colour}'>{digit}</text>");
        }
        svg + "</svg>"
    }
}
