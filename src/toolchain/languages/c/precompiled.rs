//! Caches precompiled headers between runs, in the user's cache directory.
//!
//! A cache entry is a directory named by two hashes: one of the command and the header's text, and
//! one of the paths, sizes and modification times of the included files. The precompiled file in an
//! entry is created atomically.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};
use std::{env, thread};

use crate::executor::process::{ProcessSpec, Sandbox};
use crate::executor::{ExitKind, MIB};
use crate::toolchain::build::{run_compiler, split_arguments};
use crate::toolchain::diagnostics::is_library_path;
use crate::toolchain::source::SourceFile;
use crate::util::cancellation::CancellationToken;
use crate::util::files::get_parent_directory;
use crate::util::log::log_event;
use crate::util::pattern::{capture_groups, get_regex};

const HEADER_NAME: &str = "holedox-prelude.h";
/// GCC and Clang both look for this file beside a header that is passed with `-include`.
const PRECOMPILED_NAME: &str = "holedox-prelude.h.gch";
const MAX_CACHE_SIZE: u64 = 1024 * MIB;
/// The assumed size of an incomplete entry. It exceeds that of GCC's entire C++20 library.
const MAX_ENTRY_SIZE: u64 = 200 * MIB;
/// An entry that is still incomplete at this age is assumed to have no running compiler.
const INCOMPLETE_ENTRY_TIMEOUT: Duration = Duration::from_secs(300);
/// Runs the compiler command `$@` and renames its output to `$0`. After a failure or Ctrl-C, it
/// removes the entry.
const PRECOMPILE_SCRIPT: &str =
    r#"trap : INT HUP TERM; "$@" -c -o "$0.$$" && mv "$0.$$" "$0" || rm -r "${0%/*}""#;

/// Returns the header names in the `#include <...>` lines at the start of `source`. Only comments
/// and blank lines may precede them, since anything else could change their meaning.
pub fn find_leading_includes(source: &SourceFile) -> Vec<String> {
    let include_regex = get_regex(r"^\s*#\s*include\s*<([\w./+]+)>\s*$");
    // A trailing backslash can make the next line part of a comment, so the search ends there.
    let line_count =
        source.text.lines().take_while(|line| !line.trim_end().ends_with('\\')).count();
    let code = source.strip_comments();
    code.lines()
        .take(line_count)
        .filter(|line| !line.trim().is_empty())
        .map_while(|line| capture_groups(include_regex, line))
        .map(|[name]| name.into())
        .collect()
}

/// Text that precedes a source, and can be compiled separately as a precompiled header.
pub struct Prelude<'a> {
    pub text: &'a str,
    /// The compiler and its flags.
    pub command: Vec<OsString>,
    pub temp_directory: &'a Path,
    pub sandbox: &'a Sandbox,
    pub cancellation: CancellationToken<'a>,
}

impl Prelude<'_> {
    /// Returns the header to pass with `-include`, if the cache contains its precompiled form.
    pub fn find_cached_header(&self) -> Option<PathBuf> {
        let cache_directory = get_cache_directory()?;
        let key = self.compute_key();
        // Most misses are detected by the key alone, without running the preprocessor.
        let mut entries = fs::read_dir(&cache_directory).into_iter().flatten().flatten();
        let has_key = entries.any(|entry| entry.file_name().to_string_lossy().starts_with(&key));
        let entry_name = if has_key { self.compute_entry_name() } else { None };
        let header = entry_name.and_then(|name| use_entry(&cache_directory.join(name)));
        log_cache_lookup(&cache_directory, &key, header.as_deref());
        header
    }

    /// Starts a low-priority compiler that fills the cache for later runs, or returns `None`. Nothing
    /// waits for it, because precompiling takes longer than many runs of holedox.
    pub fn precompile_in_background(&self) -> Option<()> {
        // A process caches the headers of only one source, so that grading many submissions does not
        // evict the whole cache.
        static FIRST_BUILD_DIRECTORY: OnceLock<PathBuf> = OnceLock::new();
        if FIRST_BUILD_DIRECTORY.get_or_init(|| self.temp_directory.into()) != self.temp_directory {
            return None;
        }
        let entry = create_entry(&get_cache_directory()?, &self.compute_entry_name()?)?;
        let mut compiler = Command::new("nice")
            .arg("-n19")
            .args(self.prepare_precompilation(&entry)?)
            .env("TMPDIR", &entry)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        log_event!(?entry, "precompiling header in the background");
        thread::spawn(move || compiler.wait());
        Some(())
    }

    /// Returns the header to pass with `-include`, and precompiles it first if necessary: in the
    /// cache if possible, and otherwise in the temporary directory.
    pub fn precompile_and_wait(&self) -> Option<PathBuf> {
        let entry_name = self.compute_entry_name()?;
        get_cache_directory()
            .and_then(|cache_directory| self.precompile_into(&cache_directory, &entry_name))
            .or_else(|| self.precompile_into(&self.temp_directory.join("headers"), &entry_name))
    }

    /// Returns the header of the entry `entry_name` in `cache_directory`, which is built if missing.
    fn precompile_into(&self, cache_directory: &Path, entry_name: &str) -> Option<PathBuf> {
        let cached_header = use_entry(&cache_directory.join(entry_name));
        log_cache_lookup(cache_directory, entry_name, cached_header.as_deref());
        if cached_header.is_some() {
            return cached_header;
        }
        let entry = create_entry(cache_directory, entry_name)?;
        let command = self.prepare_precompilation(&entry)?;
        _ = run_compiler(
            &ProcessSpec::for_compiler(&command, self.temp_directory, self.sandbox),
            self.cancellation,
        );
        let header = use_entry(&entry);
        if header.is_none() {
            _ = fs::remove_dir_all(entry);
        }
        header
    }

    /// Returns the first part of the entry's name.
    fn compute_key(&self) -> String {
        compute_hash((&self.command, self.text))
    }

    /// Returns the name of the cache entry, or `None` if the prelude is empty or includes a file
    /// outside the toolchain, which might not be safe to include twice. The included files also
    /// identify the compiler, since each compiler has headers of its own.
    fn compute_entry_name(&self) -> Option<String> {
        if self.text.is_empty() {
            return None;
        }
        let mut file_stamps = Vec::new();
        for path in self.list_included_files()? {
            if !is_library_path(&path) {
                return None;
            }
            let metadata = fs::metadata(&path).ok()?;
            file_stamps.push((path, metadata.len(), metadata.modified().ok()?));
        }
        Some(format!("{}-{}", self.compute_key(), compute_hash(file_stamps)))
    }

    /// Runs the preprocessor, and returns the paths of all files that the prelude includes.
    fn list_included_files(&self) -> Option<Vec<String>> {
        let header_path = self.temp_directory.join(self.compute_key());
        fs::write(&header_path, self.text).ok()?;
        let command = [&self.command[..], &["-M".into(), header_path.into()]].concat();
        let result = run_compiler(
            &ProcessSpec::for_compiler(&command, self.temp_directory, self.sandbox),
            self.cancellation,
        )
        .ok()?;
        if result.exit_kind != ExitKind::Success {
            return None;
        }
        // The output is a make rule, which starts with its target and the header itself.
        let make_rule = shell_words::split(str::from_utf8(&result.stdout).ok()?).ok()?;
        Some(make_rule.into_iter().skip(2).collect())
    }

    /// Writes the header to the directory `entry`, and returns the command that precompiles it.
    fn prepare_precompilation(&self, entry: &Path) -> Option<Vec<OsString>> {
        let header_path = entry.join(HEADER_NAME);
        fs::write(&header_path, self.text).ok()?;
        let mut command = split_arguments("sh -c");
        command.extend([PRECOMPILE_SCRIPT.into(), entry.join(PRECOMPILED_NAME).into()]);
        command.extend_from_slice(&self.command);
        command.push(header_path.into());
        Some(command)
    }
}

/// Removes the cache entry that contains `header`.
pub fn remove_cache_entry(header: &Path) {
    _ = fs::remove_dir_all(get_parent_directory(header));
}

/// Returns the directory of the cache entries, or `None` if the cache is disabled.
pub fn get_cache_directory() -> Option<PathBuf> {
    let root = match env::var_os("HOLEDOX_CACHE") {
        Some(value) if value.is_empty() => return None,
        Some(value) => PathBuf::from(value),
        None => dirs::cache_dir()?.join("holedox"),
    };
    Some(path::absolute(root).ok()?.join("headers"))
}

fn log_cache_lookup(cache_directory: &Path, key: &str, header: Option<&Path>) {
    let outcome = if header.is_some() { "hit" } else { "miss" };
    log_event!(?cache_directory, key, "precompiled header cache {outcome}");
}

fn compute_hash(value: impl Hash) -> String {
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(value))
}

/// Returns the header in the directory `entry` if it is precompiled, and records the time of use as
/// the directory's modification time.
fn use_entry(entry: &Path) -> Option<PathBuf> {
    if !entry.join(PRECOMPILED_NAME).is_file() {
        return None;
    }
    _ = File::open(entry).and_then(|directory| directory.set_modified(SystemTime::now()));
    Some(entry.join(HEADER_NAME))
}

/// Creates the empty entry `name` in `cache_directory`. Returns `None` if it already exists, since
/// another process may be filling it.
fn create_entry(cache_directory: &Path, name: &str) -> Option<PathBuf> {
    fs::create_dir_all(cache_directory).ok()?;
    evict_entries(cache_directory)?;
    let entry = cache_directory.join(name);
    fs::create_dir(&entry).ok()?;
    Some(entry)
}

/// Removes abandoned entries, and the least recently used ones until a new entry fits. Returns
/// `None` if `cache_directory` cannot be read.
fn evict_entries(cache_directory: &Path) -> Option<()> {
    let name_regex = get_regex("^[0-9a-f]{16}-[0-9a-f]{16}$");
    let mut entries = Vec::new();
    for entry in fs::read_dir(cache_directory).ok()?.flatten() {
        if name_regex.is_match(&entry.file_name().to_string_lossy())
            && let Ok(last_used) = entry.metadata().and_then(|metadata| metadata.modified())
        {
            entries.push((last_used, entry.path()));
        }
    }
    entries.sort_by_key(|&(last_used, _)| Reverse(last_used));

    let mut total_size = MAX_ENTRY_SIZE;
    for (last_used, entry) in entries {
        let size = fs::metadata(entry.join(PRECOMPILED_NAME)).map(|metadata| metadata.len()).ok();
        let is_abandoned =
            size.is_none() && last_used.elapsed().is_ok_and(|age| age > INCOMPLETE_ENTRY_TIMEOUT);
        if !is_abandoned {
            total_size += size.unwrap_or(MAX_ENTRY_SIZE);
        }
        if is_abandoned || total_size > MAX_CACHE_SIZE {
            _ = fs::remove_dir_all(entry);
        }
    }
    Some(())
}
