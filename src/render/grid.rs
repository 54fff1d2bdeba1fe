//! Cells in aligned columns. They are laid out as plain text and painted afterwards, so that
//! colour never changes a width.

use super::Layout;
use owo_colors::Style;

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
    space_after: u16,
}

impl Grid {
    /// Each column has one space before it, and `space_after` after it.
    pub fn new(space_after: u16) -> Self {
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
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        for parts in &self.lines {
            table.add_row(parts.iter().map(|(text, _)| text));
        }
        for column in table.column_iter_mut() {
            column.set_padding((1, self.space_after));
        }
        let aligned = table.lines().zip(&self.lines);
        let painted: Vec<String> = aligned
            .map(|(line, parts)| paint(line.trim_end(), parts, layout))
            .collect();
        painted.join("\n")
    }
}

/// `line` is `parts` in order, with spaces between them.
fn paint(line: &str, parts: &[(String, Style)], layout: &Layout) -> String {
    let mut painted = String::new();
    let mut rest = line;
    for (text, style) in parts {
        if let Some((spaces, after)) = rest.split_once(text.as_str()) {
            painted += spaces;
            painted += &layout.paint(text, *style);
            rest = after;
        }
    }
    painted + rest
}
