//! The suite itself: no file is left out, and the assertions can fail.

use crate::support::*;

#[test]
fn every_test_file_is_part_of_the_suite() {
    let suite = source("tests/suite");
    for file in files_under(&suite) {
        let module = match file.file_name().unwrap().to_str().unwrap() {
            "main.rs" => continue,
            "mod.rs" => file.parent().unwrap(),
            _ => &file,
        };
        let parent = if module.parent().unwrap() == suite {
            module.with_file_name("main.rs")
        } else {
            module.with_file_name("mod.rs")
        };
        let declaration = format!("mod {};", module.file_stem().unwrap().display());
        assert_holds(&std::fs::read_to_string(parent).unwrap(), &declaration);
    }
}

fn finished() -> Run {
    Run {
        code: 0,
        stdout: "10 files checked\n".into(),
        stderr: "warning: late\n".into(),
    }
}

#[test]
#[should_panic(expected = "no `0 files` on stdout")]
fn a_match_does_not_begin_inside_a_number() {
    finished().prints("0 files");
}

#[test]
#[should_panic(expected = "no `10 file` on stdout")]
fn a_match_does_not_end_inside_a_word() {
    finished().prints("10 file");
}

#[test]
#[should_panic(expected = "no `warning` on stdout")]
fn prints_does_not_read_stderr() {
    finished().prints("warning");
}

#[test]
#[should_panic(expected = "no `10 files` on stderr")]
fn complains_does_not_read_stdout() {
    finished().complains("10 files");
}
