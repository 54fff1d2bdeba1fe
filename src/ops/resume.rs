//! Checks the handoff against the project. Neither operation changes a file.

use crate::base::error::Result;
use crate::facts::Facts;
use crate::facts::drift::{self, Drift};
use crate::memory;
use crate::project::Project;
use crate::report::{Listing, Report};

pub(crate) fn report(project: &Project, listing: Listing) -> Result<Report> {
    Ok(Report::of(Facts::gather(project)?, listing))
}

/// The drift alone, which is much cheaper than the report.
pub(crate) fn drift(project: &Project) -> Result<Drift> {
    project.start_status();
    Ok(drift::measure(project, &memory::load(project)?))
}
