//! `gsd statusline`.

use crate::support::*;

fn paused() -> Sandbox {
    let repo = Sandbox::new();
    repo.gsd("pause --blocking Wait");
    repo
}

#[test]
fn no_drift_is_green() {
    paused()
        .run_with("gsd statusline", "{}")
        .prints("gsd 🔴1 · \x1b[32mno drift");
}

#[test]
fn many_changed_files_are_red_once_the_cache_has_aged() {
    let repo = paused();
    repo.run_with("gsd statusline", "{}").omits("high drift");
    for number in 0..21 {
        repo.write(&format!("{number}.txt"), "x");
    }
    repo.run_with("GSD_NOW=2099-01-01 gsd statusline", "{}")
        .prints("\x1b[31mhigh drift: 21 files");
}

#[test]
fn another_status_line_comes_first_and_no_color_is_honoured() {
    paused()
        .run_with("NO_COLOR=1 gsd statusline --with 'echo mine'", "{}")
        .prints("mine │ gsd")
        .omits("\x1b");
}
