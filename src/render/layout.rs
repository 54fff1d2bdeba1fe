//! What the terminal can show: its width and its colours.

use owo_colors::{OwoColorize, Style};
use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};

const NARROWEST_COLUMN: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// `None` keeps each row on one line, for pipes.
    pub width: Option<usize>,
    pub color: bool,
    /// A person is looking at it, so long text may be cut to keep the table in sight.
    pub is_screen: bool,
}

impl Layout {
    /// Each line is painted by itself, so that a pager can start anywhere.
    pub(super) fn paint(&self, text: &str, style: Style) -> String {
        if !self.color {
            return text.to_owned();
        }
        let lines: Vec<String> = text
            .lines()
            .map(|line| line.style(style).to_string())
            .collect();
        lines.join("\n")
    }

    /// Wrapped to the whole width, and painted.
    pub(super) fn paragraph(&self, text: &str, style: Style) -> String {
        self.paint(&wrap(text, self.width), style)
    }
}

/// Breaks only at spaces, which keeps paths and commands whole. Text with none is still cut to fit.
pub(super) fn wrap(text: &str, width: Option<usize>) -> String {
    let Some(width) = width else {
        return text.to_owned();
    };
    let options = Options::new(width.max(NARROWEST_COLUMN))
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .wrap_algorithm(WrapAlgorithm::FirstFit);
    textwrap::fill(text, options)
}
