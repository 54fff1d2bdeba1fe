//! One project's whole life, driven by upstream's own command line. `step` must agree with it throughout.

use crate::rig::Rig;
use serde_json::Value;

const ROADMAP: &str = "# Roadmap\n\n## v1.0 First\n\n## Phases\n\n";
const STATE: &str = "\
# Project State

## Current Position

Phase: 1
Plan: Not started
Status: Ready to plan
Last activity: 2026-03-04
";
const SUMMARY: &str = "---\nstatus: complete\n---\n# Summary\n\nIt is built.\n";

struct Project(Rig);

impl Project {
    fn upstream(&self, line: &str) -> Value {
        self.0.run(&format!("upstream-tools {line}")).json()
    }

    fn write(&self, name: &str, text: &str) {
        self.0.repo.write(&format!(".planning/{name}"), text);
    }

    /// The step that upstream's progress report leads to, as `KIND PHASE`.
    fn upstreams_step(&self) -> String {
        let progress = self.upstream("init progress");
        let phases = progress["phases"].as_array().unwrap();
        let Some(phase) = phases.iter().find(|phase| phase["status"] != "complete") else {
            let has_requirements = self.0.repo.has(".planning/REQUIREMENTS.md");
            let kind = if has_requirements { "close" } else { "new" };
            return format!("{kind}-milestone");
        };
        let count = |key: &str| phase[key].as_u64().unwrap();
        let kind = if count("plan_count") > count("summary_count") {
            "execute"
        } else if count("plan_count") == 0 || phase["verification_status"] == "gaps_found" {
            "plan"
        } else {
            "verify"
        };
        let number = phase["number"].as_str().unwrap().trim_start_matches('0');
        format!("{kind} {number}")
    }

    fn our_step(&self) -> String {
        let step = &self.0.repo.resume()["step"];
        let words = [&step["kind"], &step["phase"]].map(Value::as_str);
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Both before and after the stage's files are committed.
    #[track_caller]
    fn is_at(&self, step: &str) {
        assert_eq!(self.upstreams_step(), step, "upstream");
        assert_eq!(self.our_step(), step, "uncommitted");
        self.0.repo.commit("docs: take a step");
        assert_eq!(self.our_step(), step, "committed");
    }

    #[track_caller]
    fn plan(&self, phase: &str, plans: &[&str]) {
        for plan in plans {
            self.upstream(&format!("template fill plan --phase {phase} --plan {plan}"));
        }
        let count = plans.len();
        self.upstream(&format!(
            "state planned-phase --phase {phase} --plans {count}"
        ));
        self.is_at(&format!("execute {phase}"));
        self.upstream(&format!(
            "state begin-phase --phase {phase} --plans {count}"
        ));
    }

    fn file_of(&self, phase: &str, name: &str) -> String {
        let found = self.upstream(&format!("find-phase {phase}"));
        let text = |key: &str| found[key].as_str().unwrap();
        format!("{}/{}-{name}", text("directory"), text("phase_number"))
    }

    fn execute(&self, phase: &str, plan: &str) {
        let summary = self.file_of(phase, &format!("{plan}-SUMMARY.md"));
        self.0.repo.write(&summary, SUMMARY);
        self.upstream("state advance-plan");
        self.upstream(&format!("roadmap update-plan-progress {phase}"));
    }

    fn verify(&self, phase: &str, status: &str) {
        // Upstream tells a stale verification by its time, to the second.
        std::thread::sleep(std::time::Duration::from_millis(1100));
        let text = format!("---\nstatus: {status}\n---\n# Verification\n");
        self.0
            .repo
            .write(&self.file_of(phase, "VERIFICATION.md"), text);
        if status == "passed" {
            self.upstream(&format!("phase complete {phase}"));
        }
    }

    #[track_caller]
    fn run_phase_of_one_plan(&self, phase: &str) {
        self.is_at(&format!("plan {phase}"));
        self.plan(phase, &["01"]);
        self.execute(phase, "01");
        self.is_at(&format!("verify {phase}"));
        self.verify(phase, "passed");
    }
}

#[test]
fn the_step_agrees_with_upstream_at_every_stage() {
    let project = Project(Rig::new());
    project.write("PROJECT.md", "# Feed reader\n");
    project.write("REQUIREMENTS.md", "# Requirements\n");
    project.write("ROADMAP.md", ROADMAP);
    project.write("STATE.md", STATE);
    project.upstream("config-ensure-section");
    project.upstream("state milestone-switch --milestone v1.0 --name First");
    project.upstream("phase add Core");
    project.upstream("phase add Feed");
    project.is_at("plan 1");

    project.plan("1", &["01", "02"]);
    project.execute("1", "01");
    project.is_at("execute 1");
    project.execute("1", "02");
    project.is_at("verify 1");

    project.verify("1", "gaps_found");
    project.is_at("plan 1");
    project.plan("1", &["03"]);
    project.execute("1", "03");
    project.0.repo.commit("docs: close the gaps");
    // Upstream's report goes on naming the gaps, since its executor verifies again by itself.
    assert_eq!(project.our_step(), "verify 1");
    project.verify("1", "passed");
    project.is_at("plan 2");

    project.upstream("phase insert 1 Hotfix");
    project.run_phase_of_one_plan("1.1");
    project.run_phase_of_one_plan("2");
    project.is_at("close-milestone");

    project.upstream("milestone complete v1.0 --confirm");
    project.0.repo.remove(".planning/REQUIREMENTS.md");
    project.write("ROADMAP.md", "# Roadmap\n\n- ✅ **v1.0 First** - shipped\n");
    project.is_at("new-milestone");

    project.write("REQUIREMENTS.md", "# Requirements\n");
    project.write(
        "ROADMAP.md",
        "# Roadmap\n\n## v1.1 Second\n\n### Phase 3: Search\n",
    );
    project.upstream("state milestone-switch --milestone v1.1 --name Second");
    project.is_at("plan 3");
}
