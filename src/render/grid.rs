//! Cells in aligned columns. They are laid out as plain text and painted afterwards, so that
//! colour never changes a width.

use super::Layout;
use owo_colors::Style;
use unicode_width::UnicodeWidthStr;

/// In a pipe a wider cell sticks out, so that one huge text does not pad every other row.
const WIDEST_ALIGNED: usize = 400;

/// Lines of text, each with its style.
pub(super) struct Cell(Vec<(String, Style)>);

impl Cell {
    pub fn of(text: &str, style: Style) -> Self {
        let mut cell = Self(Vec::new());
        cell.add(text, style);
        cell
    }

    pub fn add(&mut self, text: &str, style: Style) {
        self.0
            .extend(text.split('\n').map(|line| (line.to_owned(), style)));
    }
}

pub(super) struct Grid {
    /// Each line of output, as its part of every column.
    lines: Vec<Vec<(String, Style)>>,
    space_after: usize,
}

impl Grid {
    /// Each column has one space before it, and `space_after` after it.
    pub fn new(space_after: usize) -> Self {
        Self {
            lines: Vec::new(),
            space_after,
        }
    }

    pub fn add_row(&mut self, cells: Vec<Cell>) {
        let height = cells.iter().map(|cell| cell.0.len()).max().unwrap_or(0);
        for index in 0..height {
            let parts = cells
                .iter()
                .map(|cell| cell.0.get(index).cloned().unwrap_or_default());
            self.lines.push(parts.collect());
        }
    }

    pub fn render(&self, layout: &Layout) -> String {
        let widths = self.column_widths(layout.width.unwrap_or(WIDEST_ALIGNED).max(WIDEST_ALIGNED));
        let mut lines = Vec::new();
        for parts in &self.lines {
            let mut line = String::new();
            for ((text, style), width) in parts.iter().zip(&widths) {
                let padding = width.saturating_sub(text.width()) + self.space_after;
                line += &format!(" {}{}", layout.paint(text, *style), " ".repeat(padding));
            }
            lines.push(line.trim_end().to_owned());
        }
        lines.join("\n")
    }

    fn column_widths(&self, limit: usize) -> Vec<usize> {
        let width_of = |column: usize| {
            let cells = self.lines.iter().filter_map(|parts| parts.get(column));
            let widths = cells.map(|(text, _)| text.width());
            widths.filter(|width| *width <= limit).fold(1, usize::max)
        };
        (0..self.lines.first().map_or(0, Vec::len))
            .map(width_of)
            .collect()
    }
}
