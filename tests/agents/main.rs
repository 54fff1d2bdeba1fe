//! The real agents from npm, each with an emptied environment, a scratch home, a dummy key and a mock API.
//! Run with `npm install --prefix tests/agents && cargo test --test agents`; it needs Linux and tmux.
#![cfg(target_os = "linux")]

#[path = "../support/mod.rs"]
mod support;

mod automatic;
mod claude;
mod mock;
mod others;

use mock::Mock;
use std::path::PathBuf;
use std::process::Command;
use support::*;

fn package(path: &str) -> PathBuf {
    let found = source("tests/agents/node_modules").join(path);
    assert!(
        found.exists(),
        "{} is missing; run `npm install --prefix tests/agents`",
        found.display()
    );
    found
}

fn processor() -> &'static str {
    if cfg!(target_arch = "aarch64") {
        "arm64"
    } else {
        "x64"
    }
}

struct Rig {
    repo: Sandbox,
    mock: Mock,
}

impl Rig {
    fn new() -> Self {
        let repo = Sandbox::new();
        std::fs::create_dir(repo.home.join("bin")).unwrap();
        // By its own path, since a version manager's shim needs the real home.
        let node = Run::of(Command::new("node").args(["-p", "process.execPath"]), b"").stdout;
        for (name, program) in [
            ("node", node.trim().into()),
            (
                "claude",
                package(&format!(
                    "@anthropic-ai/claude-code-linux-{}/claude",
                    processor()
                )),
            ),
            (
                "opencode",
                package(&format!("opencode-linux-{}/bin/opencode", processor())),
            ),
            ("codex", package(".bin/codex")),
            ("gemini", package(".bin/gemini")),
            ("upstream", package(".bin/gsd-core")),
        ] {
            std::os::unix::fs::symlink(program, repo.home.join("bin").join(name)).unwrap();
        }
        Self {
            repo,
            mock: Mock::start(),
        }
    }

    fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = self.repo.command(&words[0]);
        // The mock is the proxy too, and refuses: nothing that an agent tries leaves loopback.
        let to_mock = [
            "ANTHROPIC_BASE_URL",
            "GOOGLE_GEMINI_BASE_URL",
            "HTTPS_PROXY",
            "HTTP_PROXY",
        ];
        let switches = [
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_AUTOUPDATER",
            "OPENCODE_DISABLE_MODELS_FETCH",
            "OPENCODE_DISABLE_AUTOUPDATE",
        ];
        command
            .args(&words[1..])
            .envs(to_mock.map(|name| (name, &self.mock.url)))
            .envs(switches.map(|name| (name, "1")));
        command.envs(
            ["ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OPENAI_API_KEY"]
                .map(|name| (name, "dummy-key")),
        );
        command.envs([
            ("NO_PROXY", "127.0.0.1"),
            ("LANG", "C.UTF-8"),
            ("SHELL", "/bin/bash"),
        ]);
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(&format!("timeout 120 {line}")), b"").exits(0)
    }
}
