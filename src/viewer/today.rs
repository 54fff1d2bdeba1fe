//! What the first page shows of the report, as plain values for its template.

use crate::base::error::Result;
use crate::base::evidence::Evidence;
use crate::ops::resume;
use crate::project::Project;
use crate::render::{notes, words};
use crate::report::Listing;
use crate::rules::Priority;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Today {
    header: String,
    session_note: Option<String>,
    rows: Vec<TodayRow>,
    next: Option<String>,
    warnings: Vec<String>,
    /// Markdown.
    pub notes: String,
}

#[derive(Serialize)]
struct TodayRow {
    id: String,
    /// Its name is also the row's class in the style sheet.
    priority: Priority,
    mark: &'static str,
    item: String,
    status: String,
    context: Option<String>,
    evidence: Vec<Evidence>,
    action: Option<String>,
}

impl Today {
    pub fn read(project: &Project) -> Result<Self> {
        let report = resume::report(project, Listing::Folded)?;
        let header = words::header(&report);
        let notes = notes::of(&report);
        let rows = report.rows.into_iter().map(|row| TodayRow {
            mark: words::mark(&row),
            status: words::status(&row),
            id: row.id,
            priority: row.priority,
            item: row.text,
            context: row.context,
            evidence: row.evidence,
            action: row.action,
        });
        Ok(Self {
            header,
            session_note: report.session_note,
            rows: rows.collect(),
            next: report.next.text,
            warnings: report.warnings.iter().map(ToString::to_string).collect(),
            notes,
        })
    }
}
