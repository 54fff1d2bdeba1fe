//! What the first page shows of the report, as plain values for its template.

use crate::base::error::Result;
use crate::base::evidence::Evidence;
use crate::project::Project;
use crate::report::Report;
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
        let report = Report::build(project, false)?;
        let notes = report.prose();
        let rows = report.rows.into_iter().map(|row| TodayRow {
            mark: row.mark(),
            id: row.id,
            priority: row.priority,
            item: row.item,
            status: row.status,
            context: row.context,
            evidence: row.evidence,
            action: row.action,
        });
        Ok(Self {
            header: report.header,
            session_note: report.session_note,
            rows: rows.collect(),
            next: report.next,
            warnings: report.warnings.iter().map(ToString::to_string).collect(),
            notes,
        })
    }
}
