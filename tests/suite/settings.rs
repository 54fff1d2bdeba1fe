//! The user's and the project's settings.

use crate::support::*;

const ONE_RIGHT_ONE_MISSPELT: &str = "[drift]\nred_files = 0\nred_sesions = 3\n";

#[test]
fn a_misspelt_setting_warns() {
    let repo = Sandbox::new();
    repo.write_user_settings(ONE_RIGHT_ONE_MISSPELT);
    repo.gsd("pause")
        .complains("config.toml:3: unknown setting `drift.red_sesions`")
        .complains("did you mean `drift.red_sessions`?");
}

#[test]
fn the_project_overlays_the_user() {
    let repo = Sandbox::new();
    repo.write_user_settings(ONE_RIGHT_ONE_MISSPELT);
    repo.gsd("pause");
    repo.write("a.txt", "a");
    assert_eq!(repo.resume()["drift"]["red"], true);
    repo.write(".planning/gsd.toml", "\u{feff}[Drift]\r\nred-files = 5\r\n");
    assert_eq!(repo.resume()["drift"]["red"], false);
}
