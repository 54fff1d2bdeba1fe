//! What scripts rely on: typed row states, rule ids, and failures as JSON.

use crate::support::*;
use serde_json::Value;

fn manual(page: &str) -> String {
    std::fs::read_to_string(source(&format!("docs/{page}.md"))).unwrap()
}

/// The values of an enum in a schema, whether or not they have descriptions.
fn values_of(schema: &str, name: &str) -> Vec<String> {
    let schema = Sandbox::without_git()
        .gsd(&format!("schema {schema}"))
        .json();
    let definition = &schema["$defs"][name];
    let values: Vec<&Value> = match definition["enum"].as_array() {
        Some(values) => values.iter().collect(),
        None => definition["oneOf"]
            .as_array()
            .unwrap()
            .iter()
            .map(|value| &value["const"])
            .collect(),
    };
    assert!(values.len() > 5);
    values
        .iter()
        .map(|value| value.as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_manual_has_every_state_rule_and_kind_of_error() {
    for value in [
        values_of("resume", "StateName"),
        values_of("resume", "RuleId"),
    ]
    .concat()
    {
        assert_holds(&manual("rules"), &format!("`{value}`"));
    }
    for kind in values_of("failure", "ErrorKind") {
        assert_holds(&manual("commands"), &format!("`{kind}`"));
    }
}

#[test]
fn each_rule_has_a_file_of_its_name() {
    for rule in values_of("resume", "RuleId") {
        assert!(
            source(&format!("src/rules/{}.rs", rule.replace('-', "_"))).is_file(),
            "{rule}"
        );
    }
}

#[test]
fn rows_have_a_state() {
    let repo = Sandbox::new();
    repo.add("blocking Approve --human");
    repo.add("blocking Stuck");
    repo.add("deferred Later");
    repo.add("done Invented --commit 0123abc");
    repo.add("done Real --commit HEAD");
    let report = repo.resume();
    let states =
        ["Approve", "Stuck", "Later", "Invented", "Real"].map(|item| &report.row(item)["state"]);
    assert_eq!(
        states,
        [
            "needs_person",
            "blocked",
            "deferred",
            "no_such_commit",
            "done"
        ]
    );
}

#[test]
fn a_failure_is_json_with_its_kind_place_and_fix() {
    let repo = Sandbox::new();
    let run = repo.run_with("gsd pause --from - --format json", "goal: a\ndecisons: b\n");
    let failure = run
        .exits(2)
        .complains("error: standard input:2: unknown key")
        .json();
    let expected = serde_json::json!({
        "kind": "invalid",
        "message": "unknown key `decisons`",
        "file": "standard input",
        "line": 2,
        "hint": "did you mean `decisions`?",
    });
    assert_eq!(failure["error"], expected);
    jsonschema::validate(&repo.gsd("schema failure").json(), &failure).unwrap();
}

#[test]
fn each_failure_has_its_own_kind() {
    let repo = Sandbox::without_git();
    let kinds = [
        ("done zzzz", "not_found"),
        ("resume --bogus", "usage"),
        ("recover", "git"),
    ];
    for (command, kind) in kinds {
        let failure = repo
            .run(&format!("gsd {command} --format=json"))
            .exits(2)
            .json();
        assert_eq!(failure["error"]["kind"], kind, "{command}");
    }
}

#[test]
fn a_failure_after_a_result_is_part_of_the_same_document() {
    let repo = Sandbox::new();
    repo.write("app.txt", "paused\n");
    repo.gsd("pause");
    repo.write("app.txt", "newer\n");
    let result = repo
        .run("gsd recover app.txt --format json")
        .exits(2)
        .json();
    assert_eq!(result["skipped"][0], "app.txt");
    assert_eq!(result["error"]["kind"], "refused");
}

#[test]
fn a_failure_in_text_leaves_standard_output_empty() {
    assert_eq!(Sandbox::new().run("gsd done zzzz").exits(2).stdout, "");
}
