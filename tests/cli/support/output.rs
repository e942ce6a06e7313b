//! The output of a finished command, and assertions on it.

use itertools::Itertools;
use serde_json::Value;

#[derive(Debug)]
pub struct CommandOutput {
    /// `None` if a signal terminated the process.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> Self {
        assert_eq!(self.exit_code, Some(expected), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr contains `expected`. Any run of whitespace equals one space.
    #[track_caller]
    pub fn assert_output_contains(self, expected: &str) -> Self {
        let actual = format!("{}\n{}", self.stdout, self.stderr);
        let is_present = collapse_whitespace(&actual).contains(&collapse_whitespace(expected));
        assert!(is_present, "the output does not contain {expected:?}:\n{actual}");
        self
    }

    /// Asserts that stdout does not contain `unexpected`.
    #[track_caller]
    pub fn assert_stdout_excludes(self, unexpected: &str) -> Self {
        let stdout = &self.stdout;
        assert!(!stdout.contains(unexpected), "stdout contains {unexpected:?}:\n{stdout}");
        self
    }

    /// Parses stdout as JSON.
    #[track_caller]
    pub fn parse_json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("stdout is not JSON: {error}\n{}{}", self.stdout, self.stderr),
        }
    }

    /// Asserts that a `--json` run exited with code 1 and exactly one finding, and returns it.
    #[track_caller]
    pub fn get_only_finding(self) -> Value {
        let mut findings = self.assert_exit_code(1).parse_json()["findings"].take();
        assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
        findings[0].take()
    }

    /// Returns the command on the first `Replay` line of a text report.
    #[track_caller]
    pub fn get_replay_command(&self) -> &str {
        match self.stdout.lines().find_map(|line| line.strip_prefix("Replay ")) {
            Some(command) => command.trim(),
            None => panic!("stdout has no Replay line:\n{}", self.stdout),
        }
    }
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().join(" ")
}
