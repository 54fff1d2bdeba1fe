//! Trees that are laid out oddly, and trees that cannot be read.

use crate::support::*;

const SHIPPED_LOGIN: &str =
    "<details>\n<summary>v1.0 - SHIPPED</summary>\n\n- [x] Phase 1: Login\n\n</details>\n";

fn with_roadmap(roadmap: &str) -> Sandbox {
    let repo = Sandbox::without_git();
    repo.write(".planning/ROADMAP.md", roadmap);
    repo
}

#[track_caller]
fn assert_next(repo: &Sandbox, text: &str) {
    let report = repo.resume();
    assert_holds(report.is_calm()["next"].as_str().unwrap(), text);
}

#[test]
fn a_stray_summary_finishes_no_plan() {
    let repo = Sandbox::without_git();
    repo.phase("01-cart", &[Complete, NotStarted]);
    repo.write(".planning/phases/01-cart/01-CLEANUP-SUMMARY.md", "# Done\n");
    assert_next(&repo, "01-02");
}

#[test]
fn a_plan_that_retires_itself_is_not_run() {
    let repo = Sandbox::without_git();
    repo.phase("01-cart", &[NotStarted, NotStarted]);
    repo.write(
        ".planning/phases/01-cart/01-01-PLAN.md",
        "# Plan\r\n\r\nRetired. See plan 2.\r\n",
    );
    assert_next(&repo, "01-02");
}

#[test]
fn a_shipped_phase_says_nothing_of_the_one_that_has_its_number_now() {
    let repo = with_roadmap(&format!("{SHIPPED_LOGIN}- [ ] **Phase 1: Cart**\n"));
    repo.phase("01-login", &[Complete]);
    repo.state("1", "Status: Ready to plan");
    repo.resume()
        .shows("Plan phase 1: Cart", "next", "Not planned");
    repo.phase("01-cart", &[NotStarted]);
    assert_next(&repo, "01-cart/01-01");
}

#[test]
fn an_archived_roadmap_shows_that_a_folder_is_an_old_one() {
    let repo = with_roadmap("- [ ] **Phase 1: Cart**\n");
    repo.write(
        ".planning/milestones/v1.0-ROADMAP.md",
        "### Phase 1: Login\n",
    );
    repo.phase("01-login", &[Complete]);
    repo.state("1", "Status: Ready to plan");
    repo.resume()
        .shows("Plan phase 1: Cart", "next", "Not planned");
}

#[test]
fn odd_ids_and_folder_names_lead_to_their_plans() {
    for (heading, folder, id) in [
        ("Phase B7: Pay", "B7-pay", "B7"),
        ("Phase P0.3: Pay", "P0.3-pay", "P0.3"),
        ("Phase 3: Pay", "phase-03-pay", "3"),
        ("Phase 3: Pay", "phase3_pay", "3"),
        ("[CK.02] 03: Pay", "CK.02-03-pay", "3"),
    ] {
        let repo = with_roadmap(&format!("### {heading}\n"));
        let plan = format!("phases/{folder}/{id}-01-PLAN.md");
        repo.write(&format!(".planning/{plan}"), "Build it.\n");
        repo.state(id, "Status: Ready to execute");
        assert_next(&repo, &plan);
        repo.gsd("resume").omits("warning");
    }
}

#[test]
fn a_milestones_own_folder_is_live_until_the_milestone_is_archived() {
    let repo = with_roadmap("- [ ] Phase 8: Maps\n");
    repo.write(
        ".planning/milestones/v2.0-phases/08-maps/08-01-PLAN.md",
        "Build it.\n",
    );
    repo.state("8", "Milestone: v2.0");
    assert_next(&repo, "08-01");
    repo.write(".planning/milestones/v2.0-ROADMAP.md", "Archived.\n");
    repo.gsd("resume --all").omits("08-01");
}

#[test]
fn a_backlog_phase_is_current_only_while_it_has_plans_to_run() {
    let repo = Sandbox::without_git();
    repo.phase("01-cart", &[NotStarted]);
    repo.phase("999.2-themes", &[NotStarted]);
    repo.state("999.2", "Status: Ready to execute");
    assert_next(&repo, "999.2-01");
    repo.phase("999.2-themes", &[Complete]);
    assert_next(&repo, "01-cart/01-01");
}

#[test]
fn a_complete_uat_with_a_failed_test_is_open() {
    let repo = Sandbox::without_git();
    repo.phase("01-cart", &[Complete]);
    let uat = "---\nstatus: complete\n---\n### 1. Pays\nresult: issue\n";
    repo.write(".planning/phases/01-cart/01-UAT.md", uat);
    repo.gsd("resume").prints("01-UAT.md");
}

#[test]
fn a_blocker_is_not_lost_to_its_first_word() {
    let repo = Sandbox::without_git();
    repo.state(
        "1",
        "### Blockers\n- ~12 tests failing\n- Nothing deploys since Monday",
    );
    repo.gsd("resume --all")
        .prints("~12 tests failing")
        .prints("Nothing deploys");
}

#[test]
fn what_cannot_be_read_is_named_in_a_warning() {
    for (path, text, named) in [
        (".gsd/STATE.md", "Active slice: S01\n", ".gsd/"),
        (".planning/STATE.md", "## Tila\nVaihe: 2\n", "STATE.md"),
        (".planning/ROADMAP.md", "### Phase IV: Pay\n", "Phase IV"),
        (".planning/phases/payments/PLAN.md", "Pay.\n", "payments"),
    ] {
        let repo = Sandbox::without_git();
        repo.write(path, text);
        repo.gsd("resume").complains(named);
    }
}

#[test]
fn the_workstream_that_a_session_chose_is_followed_in_that_session_only() {
    let repo = Sandbox::without_git();
    repo.write(".planning/workstreams/api/STATE.md", "Phase: 1\n");
    repo.write(".planning/workstreams/web/STATE.md", "Phase: 2\n");
    repo.write(".planning/active-workstream", "api\n");
    let planning = dunce::canonicalize(repo.path(".planning")).unwrap();
    let digest = sha1_smol::Sha1::from(planning.to_str().unwrap())
        .digest()
        .to_string();
    let sessions = format!("temp/gsd-workstream-sessions/{}", &digest[..16]);
    repo.write(&format!("{sessions}/claude-code-session-id-one"), "web\n");

    let resume = |session| {
        repo.run(&format!(
            "TMPDIR=temp TEMP=temp CLAUDE_CODE_SESSION_ID={session} gsd resume"
        ))
    };
    resume("one").prints("web · phase 2");
    resume("two").prints("api · phase 1");
}
