//! The report for a terminal.

use crate::base::text::{self, one_line};
use crate::report::{Report, Row};
use crate::rules::Priority;
use comfy_table::{Table, presets};
use owo_colors::{OwoColorize, Style};
use unicode_width::UnicodeWidthStr;

/// Below this width the status goes under the item instead of beside it.
const NARROW: usize = 72;
const MAX_EVIDENCE_LINES: usize = 40;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// `None` keeps each row on one line, for pipes.
    pub width: Option<usize>,
    pub color: bool,
    /// Show each row's context, evidence and action.
    pub details: bool,
    /// On a screen, long items and prose are cut so that the table stays in sight.
    pub brief: bool,
}

impl Layout {
    pub fn paint(&self, text: &str, style: Style) -> String {
        if self.color {
            text.lines()
                .map(|line| line.style(style).to_string())
                .collect::<Vec<_>>()
                .join("\n")
        } else {
            text.to_owned()
        }
    }

    fn wrap(&self, text: &str, width: Option<usize>) -> String {
        let options = |width: usize| {
            textwrap::Options::new(width.max(12))
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        };
        // Breaking only at spaces keeps paths and commands whole; text without spaces is still cut to fit.
        width.map_or_else(
            || text.to_owned(),
            |width| {
                textwrap::fill(
                    text,
                    options(width).word_separator(textwrap::WordSeparator::AsciiSpace),
                )
            },
        )
    }
}

fn status_style(priority: Priority) -> Style {
    match priority {
        Priority::Contradiction => Style::new().red().bold(),
        Priority::Blocking => Style::new().red(),
        Priority::Uncommitted => Style::new().yellow(),
        Priority::Next => Style::new().green(),
        Priority::Background => Style::new().blue(),
        Priority::Deferred | Priority::Done => Style::new().dimmed(),
    }
}

pub(crate) fn render(report: &Report, layout: &Layout) -> String {
    let line =
        |text: &str, style: Style| layout.paint(&layout.wrap(&one_line(text), layout.width), style);
    let header = if report.drift.red {
        Style::new().red()
    } else {
        Style::new().dimmed()
    };
    let mut blocks = vec![
        [line(&report.header, header)]
            .into_iter()
            .chain(
                report
                    .session_note
                    .iter()
                    .map(|note| line(note, Style::new().bold())),
            )
            .collect::<Vec<_>>()
            .join("\n"),
    ];
    blocks.push(if report.rows.is_empty() {
        "Nothing is in flight.".into()
    } else {
        rows(&report.rows, layout)
    });
    blocks.extend(
        report
            .next
            .iter()
            .map(|next| line(&format!("Next: {next}"), Style::new().bold())),
    );
    let prose = report.prose();
    let shown = if layout.brief { 16 } else { usize::MAX };
    if !prose.is_empty() {
        let style = |text: &str| {
            if text.starts_with('#') {
                Style::new().bold()
            } else {
                Style::new()
            }
        };
        let mut lines: Vec<String> = prose
            .lines()
            .take(shown)
            .map(|text| layout.paint(&layout.wrap(text, layout.width), style(text)))
            .collect();
        let hidden = prose.lines().count() - lines.len();
        lines.extend((hidden > 0).then(|| {
            line(
                &format!(
                    "… {} more of notes: gsd resume --all",
                    text::count(hidden, "line")
                ),
                Style::new().dimmed(),
            )
        }));
        blocks.push(lines.join("\n"));
    }
    blocks.join("\n\n") + "\n"
}

pub(crate) fn rows(rows: &[Row], layout: &Layout) -> String {
    let is_narrow = layout.width.is_some_and(|width| width < NARROW);
    let widest = |cell: fn(&Row) -> &str, least: usize| {
        rows.iter()
            .map(|row| one_line(cell(row)).width())
            .max()
            .unwrap_or(0)
            .max(least)
    };
    let id_width = widest(|row| &row.id, 2);
    let (status_width, item_width) = match layout.width {
        None => (None, None),
        Some(width) if is_narrow => (
            Some(width.saturating_sub(id_width + 5)),
            Some(width.saturating_sub(id_width + 5)),
        ),
        Some(width) => {
            let room = width.saturating_sub(" Priority".len() + id_width + 6);
            let status = widest(|row| &row.status, 6).min((room / 3).max(22));
            (Some(status), Some(room.saturating_sub(status)))
        }
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    if !is_narrow {
        table.set_header(
            ["Priority", "ID", "Item", "Status"]
                .map(|title| layout.paint(title, Style::new().underline())),
        );
    }
    for row in rows {
        let text = if layout.brief {
            text::shorten(&row.item, 200)
        } else {
            one_line(&row.item)
        };
        let status = layout.paint(
            &layout.wrap(&one_line(&row.status), status_width),
            status_style(row.priority),
        );
        let mut item = vec![layout.wrap(&text, item_width)];
        item.extend(is_narrow.then(|| status.clone()));
        item.extend(
            details(row)
                .iter()
                .filter(|_| layout.details)
                .map(|detail| {
                    layout.paint(&layout.wrap(detail, item_width), Style::new().dimmed())
                }),
        );
        let cells = [
            row.mark().to_owned(),
            layout.paint(&one_line(&row.id), Style::new().cyan()),
            item.join("\n"),
            status,
        ];
        table.add_row(
            cells
                .into_iter()
                .take(if is_narrow { 3 } else { 4 })
                .collect::<Vec<_>>(),
        );
    }
    let last = table.column_count() - 1;
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((1, u16::from(!is_narrow && at < last)));
    }
    table.trim_fmt()
}

fn details(row: &Row) -> Vec<String> {
    let evidence = row.evidence.iter().take(MAX_EVIDENCE_LINES).map(|at| {
        format!(
            "· {} {}",
            at.place(),
            text::shorten(at.text.as_deref().unwrap_or_default(), 140)
        )
    });
    let more = row
        .evidence
        .len()
        .checked_sub(MAX_EVIDENCE_LINES)
        .filter(|more| *more > 0)
        .map(|more| format!("· and {more} more, in --format json"));
    let lines = row
        .context
        .clone()
        .into_iter()
        .chain(evidence)
        .chain(more)
        .chain(row.action.iter().map(|action| format!("→ {action}")));
    lines.map(|line| one_line(&line)).collect()
}
