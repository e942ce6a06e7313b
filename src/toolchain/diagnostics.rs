//! Crash reports, and the mapping from locations in tool output to the user's source files.

use std::env;
use std::path::PathBuf;

use super::source::SourceFile;
use crate::executor::process::Sandbox;
use crate::executor::{Diagnostic, DiagnosticMessage, ExitKind, SourceLocation};
use crate::util::files::get_parent_directory;

pub const STACK_OVERFLOW_MESSAGE: &str =
    "the stack overflows: recursion goes too deep, or a local array is too large";

/// Substrings of the paths of files that belong to a toolchain or to holedox.
#[rustfmt::skip]
const LIBRARY_PATH_MARKERS: &[&str] = &[
    "/usr/include/", "/usr/lib/", "/include/c++/", "/lib/gcc/", "/lib/clang/", "/sysroot/", ".sdk/",
    "/libsanitizer/", "/compiler-rt/", "/sysdeps/", "/old-judges/", "/holedox-prelude.h",
    "/holedox_runner.py",
    "/lib/python", "/lib64/python", "/lib/pypy", "-packages/", "<frozen ", "<builtin>", "<string>",
    "/rustc/", "/rustlib/", "/.cargo/",
];

/// The cause of a crash, as parsed from the program's stderr.
pub struct CrashReport {
    pub exit_kind: ExitKind,
    pub diagnostic: Diagnostic,
}

impl CrashReport {
    /// Creates a report from `trace`, the stack frames in the user's code, innermost first. The
    /// first frame is the location, and the next frame on a different line is the caller.
    pub fn new(
        exit_kind: ExitKind,
        trace: impl IntoIterator<Item = SourceLocation>,
        message: impl Into<DiagnosticMessage>,
    ) -> CrashReport {
        let mut frames = trace.into_iter();
        let location = frames.next();
        let caller = frames.find(|frame| Some(frame) != location.as_ref());
        let diagnostic = Diagnostic { location, caller, message: message.into() };
        CrashReport { exit_kind, diagnostic }
    }
}

/// Returns whether `path` belongs to a toolchain or to holedox, and not to the user.
pub fn is_library_path(path: &str) -> bool {
    LIBRARY_PATH_MARKERS.iter().any(|marker| path.contains(marker))
}

/// Maps the file names and line numbers in tool output to locations in the user's files.
#[derive(Clone, Default)]
pub struct SourceLocator {
    /// `None` unless holedox built the program from a source file.
    main_source: Option<MainSource>,
    /// The directory that relative paths in the messages of a crate start from.
    crate_root: PathBuf,
    /// A program can print any path, so only the files that it may read are quoted.
    sandbox: Sandbox,
}

/// The source file that a program was built from.
#[derive(Clone)]
struct MainSource {
    source: SourceFile,
    /// The directory of the temporary copies of `source`.
    copy_directory: PathBuf,
}

impl SourceLocator {
    pub fn new(source: SourceFile, copy_directory: PathBuf, sandbox: Sandbox) -> SourceLocator {
        let main_source = Some(MainSource { source, copy_directory });
        SourceLocator { main_source, crate_root: PathBuf::new(), sandbox }
    }

    pub fn for_crate(crate_root: PathBuf, sandbox: Sandbox) -> SourceLocator {
        SourceLocator { main_source: None, crate_root, sandbox }
    }

    /// Returns the location of `line` in `file`, both as a tool printed them. Returns `None` if
    /// `file` belongs to a library or `line` is not a positive number.
    pub fn resolve_location(&self, file: &str, line: &str) -> Option<SourceLocation> {
        let line = line.parse().ok().filter(|&line| line > 0)?;
        let mut path = self.crate_root.join(file);
        let mut encoding = None;

        if let Some(MainSource { source, copy_directory }) = &self.main_source {
            let file_name = path.file_name()?;
            if source.path.file_name()?.to_string_lossy() == file_name.to_string_lossy()
                || copy_directory.join(file_name).is_file()
            {
                return Some(source.get_location(line));
            }
            path = resolve_sibling_path(source, path);
            encoding = Some(source.encoding);
        }
        if is_library_path(file) {
            return None;
        }

        let current_directory = env::current_dir().unwrap_or_default();
        let path = path.strip_prefix(current_directory).or(path.strip_prefix(".")).unwrap_or(&path);
        if self.sandbox.allows_reading(path)
            && path.is_file()
            && let Ok(source) = SourceFile::read(path, encoding)
        {
            return Some(source.get_location(line));
        }
        Some(SourceLocation { file: path.display().to_string(), line, text: String::new() })
    }
}

/// Returns the user's path for `path`, another file of the program whose main file is `source`.
fn resolve_sibling_path(source: &SourceFile, mut path: PathBuf) -> PathBuf {
    let source_directory = get_parent_directory(&source.path);
    if let Some(patched_path) = &source.patched_path
        && let Ok(relative_path) = path.strip_prefix(get_parent_directory(patched_path))
    {
        path = source_directory.join(relative_path);
    }
    // Java prints file names without their directory.
    if path.is_file() { path } else { source_directory.join(path) }
}
