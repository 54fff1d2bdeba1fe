use crate::support::*;

#[test]
fn open_items_and_decisions_carry_over() {
    let repo = Sandbox::new();
    repo.gsd("pause -m first --human 'Approve the deploy' --decision 'Use SQLite' --goal Old --tried Polling");
    repo.gsd("pause --deferred 'Rename the flag' --decision 'Drop Redis' --decision 'Use SQLite' --goal New");
    let report = repo.resume();
    report.shows("Approve the deploy", "blocking", "PENDING (human)");
    report.shows("Rename the flag", "deferred", "Deferred");
    let notes = "# HANDOFF — project\n\n## Goal\n\nNew\n\n## Decisions\n\n- Use SQLite\n- Drop Redis\n\n## Tried and failed\n\n- Polling";
    assert_eq!(report.0["notes"], notes);
    assert_eq!(files_under(&repo.path(".planning/handoffs")).len(), 2);
}

#[test]
fn a_closed_item_stays_for_one_more_pause_and_then_lives_in_the_history() {
    let repo = Sandbox::new();
    let id = repo.add("next 'Write the parser'");
    repo.gsd(&format!("done {} --commit HEAD", &id[..3]));
    repo.gsd("pause");
    repo.resume()
        .shows("Write the parser", "done", "Done (commit ");
    repo.gsd("pause");
    assert!(repo.resume().rows().is_empty());
    repo.gsd(&format!("log {id}")).says("next ").says("done ");
    repo.gsd("log").says(&format!("- {id}  done"));
}

#[test]
fn one_text_is_one_item_and_adding_it_again_reopens_it() {
    let repo = Sandbox::new();
    let id = repo.add("blocking 'Get the key'");
    repo.gsd(&format!("drop {id} --why 'not needed'"));
    repo.resume()
        .shows("Get the key", "done", "Dropped (not needed)");
    assert_eq!(repo.add("Blocked ' Get  the key'"), id);
    assert_eq!(repo.resume().ranks(), ["blocking"]);
    repo.gsd(&format!("pause --done {id}"));
    repo.gsd(&format!("edit {id} --item 'Get the new key' --human"));
    assert_eq!(
        repo.resume().shows("new key", "blocking", "human")["id"],
        id
    );
    let longer = repo.add("next 'Get the key'");
    assert!(
        longer.len() == 5 && longer.starts_with(&id),
        "different texts never share an id"
    );
}

#[test]
fn input_as_yaml_or_json_updates_by_id_or_text() {
    let repo = Sandbox::new();
    let yaml = "session_note: 'a: b'\nin_flight:\n- status: In Progress\n  item: fix #12\n  context: 1.10\ndecisions:\n- Use X: it is faster\n";
    repo.run_with("gsd pause --from -", yaml).exits(0);
    repo.run_with("gsd pause --from -", format!("```yaml\n{yaml}```\n"))
        .exits(0);
    let report = repo.resume();
    assert_eq!(
        report.shows("fix #12", "next", "In progress")["context"],
        "1.10"
    );
    assert!(
        report.0["notes"]
            .as_str()
            .unwrap()
            .contains("- Use X: it is faster")
    );
    let id = report.id("fix #12");
    repo.write("../in.json", format!("{{\n\t\"in_flight\": [{{\"id\": \"{id}\", \"status\": \"deferred\", \"context\": \"\\ud83d\\ude00 \\/\"}}]\n}}"));
    repo.gsd("pause --from ../in.json");
    assert_eq!(
        repo.resume().shows("fix #12", "deferred", "")["context"],
        "😀 /"
    );
}

#[test]
fn bad_input_names_the_place_and_the_mend_and_changes_nothing() {
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Keep");
    let before = repo.read(HANDOFF);
    for (input, place, mend) in [
        (
            "in_flihgt: []",
            "standard input:1",
            "did you mean `in_flight`?",
        ),
        (
            "in_flight:\n  - status: blokcing\n    item: x",
            "standard input:2",
            "did you mean `blocking`?",
        ),
        (
            "in_flight:\n  - status: next\n    itme: x",
            "standard input:3",
            "did you mean `item`?",
        ),
        (
            "in_flight:\n  - {status: next, item: ok}\n  - {id: zzzz, status: done}",
            "standard input:3",
            "gsd resume",
        ),
        ("goal: x\nsession_note: a: b", "standard input:2", "quotes"),
        ("goal: x\ngoal: y", "standard input:2", "remove one"),
        (
            "goal:\u{a0}x\nsession_note: y",
            "standard input:",
            "no-break spaces",
        ),
        ("", "empty", "session_note"),
    ] {
        repo.run_with("gsd pause --from -", input)
            .exits(2)
            .says(place)
            .says(mend);
    }
    repo.run("gsd pause --from nowhere.yaml")
        .exits(2)
        .says("nowhere.yaml")
        .says("help:");
    for line in ["done zzzz", "drop zzzz --why x", "edit zzzz"] {
        repo.run(&format!("gsd {line}"))
            .exits(2)
            .says("HANDOFF.md: no item has the id `zzzz`")
            .says("help:");
    }
    repo.run("gsd add urgent x")
        .exits(2)
        .says("use one of: blocking");
    repo.run("gsd add next ' '").exits(2).says("empty");
    assert_eq!(repo.read(HANDOFF), before);
    assert_eq!(files_under(&repo.path(".planning/handoffs")).len(), 1);
}

#[test]
fn dirty_files_get_an_item_which_closes_itself() {
    let repo = Sandbox::new();
    repo.write("app.txt", "edited\n");
    repo.gsd("pause").says("Uncommitted: app.txt");
    repo.write("new/file.txt", "new\n");
    repo.gsd("pause");
    repo.resume().shows(
        "app.txt and new/file.txt",
        "uncommitted",
        "Needs commit (2 files)",
    );
    repo.gsd("pause --uncommitted 'The new parser'");
    assert_eq!(repo.resume().ranks(), ["uncommitted"]);
    let commit = repo.commit("Add the parser");
    repo.resume().shows("The new parser", "done", &commit[..8]);
    repo.gsd("pause");
    assert!(repo.read(HANDOFF).contains("status: done"));
    repo.write("third.txt", "more");
    repo.gsd("pause --uncommitted 'The new parser'");
    assert_eq!(
        repo.resume()
            .shows("The new parser", "uncommitted", "1 file")["evidence"][0]["path"],
        "third.txt"
    );
}

#[test]
fn works_with_no_commit_with_no_git_and_from_a_subfolder() {
    for (repo, rows) in [(Sandbox::initialised(""), 2), (Sandbox::without_git(), 1)] {
        repo.write("src/deep/a.txt", "a");
        repo.gsd("resume").says("No handoff");
        assert!(!repo.path(".planning").exists());
        repo.gsd("pause --blocking Wait");
        repo.at("src/deep").gsd("pause -m 'from below'");
        assert!(!repo.path("src/deep/.planning").exists());
        assert_eq!(repo.at("src").resume().rows().len(), rows);
    }
    let repo = Sandbox::new();
    repo.write("src/a.txt", "a");
    repo.write("../.planning/STATE.md", "outside the work tree");
    repo.at("src").add("uncommitted Work --file a.txt");
    assert!(repo.read(HANDOFF).contains("- src/a.txt"));
}

#[test]
fn details_that_do_not_resolve_only_warn() {
    let repo = Sandbox::new();
    repo.gsd("add done Fix --commit deadbeef")
        .says("warning: there is no commit `deadbeef`");
    repo.gsd("add background Job --pid 4000000")
        .says("warning: no process");
    assert_eq!(repo.resume().rows().len(), 2);
}

#[test]
fn tokens_are_masked() {
    let repo = Sandbox::new();
    let token = format!("ghp_{}", "a1B2".repeat(9));
    repo.gsd(&format!("pause -m 'use {token}' --next 'call with {token}' --decision 'postgres://app:hunter2@db/x' --deferred 'task-runner-for-the-risk-assessment-pipeline'")).says("[masked]");
    let written: String = files_under(&repo.path(".planning"))
        .iter()
        .map(|file| std::fs::read_to_string(file).unwrap())
        .collect();
    assert!(!written.contains(&token) && !written.contains("hunter2"));
    assert!(written.contains("task-runner-for-the-risk-assessment-pipeline"));
}

#[test]
fn the_oldest_prose_moves_to_the_history_with_a_pointer() {
    let repo = Sandbox::new();
    for round in 0..3 {
        let decisions: String = (0..60)
            .map(|n| format!("- decision {round}.{n}\n"))
            .collect();
        repo.run_with(
            "gsd pause --from - --blocking Stay",
            format!("goal: Ship\nopen_questions: [Why]\ndecisions:\n{decisions}"),
        )
        .exits(0);
    }
    let notes = repo.resume().0["notes"].as_str().unwrap().to_owned();
    assert!(
        notes.lines().count() <= 120 && notes.lines().count() > 110,
        "{notes}"
    );
    assert!(
        ["Ship", "Why", "decision 2.0", "decision 2.59"]
            .iter()
            .all(|kept| notes.contains(kept))
            && !notes.contains("decision 0.0")
    );
    let mut reachable = notes.clone();
    let mut text = notes;
    while let Some(file) = text
        .split_once("Older notes are in `")
        .map(|(_, rest)| rest.split('`').next().unwrap().to_owned())
    {
        text = repo.read(&file);
        reachable += &text;
    }
    assert!(
        (0..60).all(|n| (0..3).all(|round| reachable.contains(&format!("decision {round}.{n}\n"))))
    );
}

#[test]
fn dry_run_writes_nothing_and_commit_takes_only_the_handoff() {
    let repo = Sandbox::new();
    repo.write("staged.txt", "x");
    repo.git("add staged.txt");
    repo.gsd("pause --dry-run --next Step").says("item: Step");
    assert!(
        !repo.path(".planning").exists()
            && !repo.path(".git/gsd").exists()
            && repo.git("for-each-ref refs/gsd").is_empty()
    );
    repo.gsd("pause --commit --next Step");
    let committed = repo.git("show --name-only --format=");
    assert!(
        committed.lines().count() == 2
            && committed.lines().all(|path| path.starts_with(".planning/")),
        "{committed}"
    );
    assert_eq!(repo.git("status --porcelain"), "A  staged.txt");
    repo.gsd("pause").says("--commit");
}

#[test]
fn works_when_git_ignores_the_planning_folder() {
    let repo = Sandbox::new();
    repo.commit_file(".gitignore", ".planning/\n", "Ignore");
    repo.gsd("pause --blocking Wait --commit")
        .says("git ignores");
    assert_eq!(repo.resume().ranks(), ["blocking"]);
}

#[test]
fn a_misspelt_setting_warns_and_the_project_overlays_the_user() {
    let repo = Sandbox::new();
    repo.write(
        "../home/config/config.toml",
        "[drift]\nred_files = 0\nred_sesions = 3\n",
    );
    repo.gsd("pause")
        .says("config.toml:3: unknown setting `drift.red_sesions`")
        .says("`drift.red_sessions`");
    repo.write("a.txt", "a");
    assert_eq!(repo.resume().0["drift"]["red"], true);
    repo.write(".planning/gsd.toml", "\u{feff}[Drift]\r\nred-files = 5\r\n");
    assert_eq!(repo.resume().0["drift"]["red"], false);
}
