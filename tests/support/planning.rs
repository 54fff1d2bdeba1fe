//! Small planning trees.

use super::Sandbox;

const PLAN: &str = "---\ndepends_on: []\n---\n<objective>\nBuild it.\n</objective>\n";

/// How far a plan has come.
#[derive(Clone, Copy)]
pub enum Progress {
    NotStarted,
    Complete,
    Halted,
}

impl Sandbox {
    /// A phase's folder, with a PLAN for each entry and a SUMMARY for each that was started.
    pub fn phase(&self, folder: &str, plans: &[Progress]) {
        let (phase, _name) = folder.split_once('-').unwrap();
        for (number, progress) in (1..).zip(plans) {
            let stem = format!(".planning/phases/{folder}/{phase}-{number:02}");
            self.write(&format!("{stem}-PLAN.md"), PLAN);
            let status = match progress {
                Progress::NotStarted => continue,
                Progress::Complete => "complete",
                Progress::Halted => "halted",
            };
            let summary = format!("---\nstatus: {status}\n---\n# Summary\n");
            self.write(&format!("{stem}-SUMMARY.md"), summary);
        }
    }

    /// A STATE.md that names this phase, and goes on with `rest`.
    pub fn state(&self, phase: &str, rest: &str) {
        let text = format!("# State\n\n## Current Position\n\nPhase: {phase}\n{rest}\n");
        self.write(".planning/STATE.md", text);
    }
}
