//! The temporary working directory of a test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use super::{CommandOutput, HOLEDOX_PATH, run_command};

/// A temporary directory, removed on drop. Every `path` parameter is relative to it.
pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> TestDirectory {
        TestDirectory(tempfile::tempdir().unwrap())
    }

    /// Returns `path` as an absolute path.
    pub fn get_path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes `content` to `path`, and creates the parent directories.
    pub fn write_file(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let absolute_path = self.get_path(path);
        fs::create_dir_all(absolute_path.parent().unwrap()).unwrap();
        fs::write(absolute_path, content).unwrap();
        self
    }

    pub fn read_file(&self, path: &str) -> String {
        fs::read_to_string(self.get_path(path)).unwrap()
    }

    /// Returns the relative path and the content of every regular file below `path`, sorted by name.
    pub fn read_files(&self, path: &str) -> Vec<(String, Vec<u8>)> {
        let root = self.get_path(path);
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten() {
            if entry.file_type().is_file() {
                let relative_path = entry.path().strip_prefix(&root).unwrap();
                files.push((relative_path.display().to_string(), fs::read(entry.path()).unwrap()));
            }
        }
        files
    }

    /// Returns a command that runs holedox in this directory. `arguments` is split as by a shell.
    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = Command::new(HOLEDOX_PATH);
        let mut arguments = shell_words::split(arguments).unwrap();
        // Only Linux has the sandbox, which these commands require.
        if !cfg!(target_os = "linux")
            && arguments.first().is_some_and(|name| name == "judge" || name == "fix")
        {
            arguments.insert(1, "--no-sandbox".into());
        }
        command.args(arguments);
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs holedox with `arguments` in this directory.
    #[track_caller]
    pub fn run_holedox(&self, arguments: &str) -> CommandOutput {
        run_command(&mut self.create_command(arguments))
    }

    /// Runs `script` with bash in this directory, with holedox on `PATH`.
    #[track_caller]
    pub fn run_shell(&self, script: &str) -> CommandOutput {
        let binary_directory = Path::new(HOLEDOX_PATH).parent().unwrap();
        let search_path = format!("{}:{}", binary_directory.display(), env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", script]);
        run_command(command.env("PATH", search_path).current_dir(&self.0))
    }
}
