//! File utilities: path resolution, atomic writes and overwrite protection.

mod atomic;
mod guard;
mod kind;
mod manifest;

use std::ffi::OsString;
use std::io;
use std::path::{self, Component, Path, PathBuf};

pub use atomic::AtomicFile;
pub use guard::OverwriteGuard;
pub use kind::{FileKind, OutputFormat, SNIFF_LENGTH};
pub use manifest::{EditPolicy, OutputManifest};

/// The maximum nesting of symbolic links, equal to Linux's limit.
const MAX_SYMLINK_DEPTH: u32 = 40;

/// Returns the error context for a failed write to `path`.
pub fn format_write_error(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Returns the error context for a failed read of `path`.
pub fn format_read_error(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// Returns the directory that contains `path`, which is `.` for a bare file name.
pub fn get_parent_directory(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.is_empty()).unwrap_or(Path::new("."))
}

/// Returns `path` as an absolute path with every `..` and symbolic link resolved. Unlike
/// [`Path::canonicalize`], this does not require the file to exist.
pub fn resolve_path(path: &Path) -> io::Result<PathBuf> {
    resolve_symlinks(&path::absolute(path)?, MAX_SYMLINK_DEPTH)
}

/// Returns the resolved `path` relative to the current directory. It starts with `..` if it is outside.
pub fn get_relative_path(path: &Path) -> io::Result<PathBuf> {
    let (path, directory) = (resolve_path(path)?, std::env::current_dir()?);
    let common_count =
        path.iter().zip(&directory).take_while(|(left, right)| left == right).count();
    let parents = directory.iter().skip(common_count).map(|_| "..".as_ref());
    Ok(parents.chain(path.iter().skip(common_count)).collect())
}

fn resolve_symlinks(path: &Path, max_depth: u32) -> io::Result<PathBuf> {
    let mut resolved_path = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = resolved_path.pop(),
            _ => resolved_path.push(component),
        }
        if let Ok(target) = resolved_path.read_link()
            && !is_descriptor_path(&resolved_path)
        {
            if max_depth == 0 {
                return Err(io::Error::other("the symbolic links form a loop"));
            }
            resolved_path = resolve_symlinks(
                &get_parent_directory(&resolved_path).join(target),
                max_depth - 1,
            )?;
        }
    }
    Ok(resolved_path)
}

/// Returns whether `resolved_path` names an open file descriptor, as `/dev/stdout` does.
fn is_descriptor_path(resolved_path: &Path) -> bool {
    Path::new("/dev/fd").canonicalize().is_ok_and(|descriptor_directory| {
        get_parent_directory(resolved_path) == descriptor_directory
    })
}

/// Returns `path` as a command-line argument. A leading `-` would make it an option, and a leading `@`
/// a file of options for a compiler. The path `-` itself stays, as it denotes standard input.
pub fn as_argument(path: &Path) -> OsString {
    let is_ambiguous = path != "-" && path.to_string_lossy().starts_with(['-', '@']);
    if is_ambiguous { Path::new(".").join(path).into() } else { path.into() }
}

/// Creates a temporary directory with an absolute path, even if `TMPDIR` is relative.
pub fn create_temp_directory() -> io::Result<tempfile::TempDir> {
    tempfile::tempdir_in(path::absolute(std::env::temp_dir())?)
}
