//! Selects what a student's program and its compiler may read: the system, the toolchain, the
//! submission, and the paths that the teacher's flags name.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use itertools::Itertools;

use super::languages::get_toolchain;
use super::{BuildOptions, Language};
use crate::executor::process::Isolation;
use crate::util::files::{get_parent_directory, resolve_path};
use crate::util::parallel::lock_mutex;
use crate::util::pattern::get_regex;

const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_PROGRAM_DIRECTORIES: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
#[rustfmt::skip]
const SYSTEM_PATHS: [&str; 7] =
    ["/usr/share", "/nix/store", "/gnu/store", "/proc", "/sys", "/dev/random", "/dev/urandom"];
/// The entries of `/etc` that toolchains read. Others may hold credentials.
const CONFIGURATION_PATTERN: &str = r"^(ld\.|ld-|alternatives|clang|java|jvm|python|pypy|crypto-policies|localtime|passwd$|group$|nsswitch|os-release)";
/// The entries of an installation prefix that belong to a toolchain. The prefix may be a home
/// directory, so it is never readable as a whole.
const INSTALLATION_PATTERN: &str =
    r"^(s?bin|lib(32|64|exec|_pypy|-python)?|include|conf|jre|pyvenv\.cfg|\w+(-\w+)?-linux-\w+)$";
/// The variables that tell a toolchain where its files are, as environment modules set them.
#[rustfmt::skip]
const SEARCH_PATH_VARIABLES: [&str; 5] =
    ["LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// Matches the option that may precede a path in one argument, and a class path's wildcard.
const NON_PATH_PATTERN: &str = r"^(-[ILB]|-i(system|quote|dirafter|nclude)|@)|\*$";

/// Returns the isolation of a program in `language` whose own files are in `own_directories`.
pub fn create_isolation(
    language: Language,
    options: &BuildOptions,
    own_directories: &[&Path],
) -> Isolation {
    let toolchain_paths = locate_toolchain(language);
    let programs = toolchain_paths.iter().filter(|path| path.is_file());
    let program_directories = programs.map(|program| get_parent_directory(program));
    let search_path = program_directories.chain(SYSTEM_PROGRAM_DIRECTORIES.map(Path::new)).unique();
    let mut env = vec![
        ("PATH", env::join_paths(search_path).unwrap_or_default()),
        ("LANG", OsString::from("C.UTF-8")),
    ];

    let mut candidates = list_system_paths();
    candidates.extend(toolchain_paths.iter().flat_map(|path| list_installation(path)));
    candidates.extend(list_flag_paths(&options.flags));
    for name in SEARCH_PATH_VARIABLES {
        let Some(value) = env::var_os(name) else { continue };
        candidates.extend(env::split_paths(&value).filter(|path| path.is_absolute()));
        env.push((name, value));
    }

    let own_directories = own_directories.iter().flat_map(|path| resolve_path(path)).collect_vec();
    // The other submissions are in hidden directories beside this one, which this excludes too.
    let mut private_paths = BTreeSet::clone(&options.private_paths);
    private_paths.extend(own_directories.iter().cloned());
    let mut readable_paths = own_directories;
    for path in candidates.iter().flat_map(|path| resolve_path(path)).unique() {
        add_public_paths(path, &private_paths, &mut readable_paths);
    }
    Isolation { readable_paths, env }
}

/// Returns the result of [`super::interface::Toolchain::locate_installation`], which is cached.
fn locate_toolchain(language: Language) -> Vec<PathBuf> {
    static CACHE: Mutex<BTreeMap<Language, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
    let locate = || get_toolchain(language).locate_installation();
    lock_mutex(&CACHE).entry(language).or_insert_with(locate).clone()
}

fn list_system_paths() -> Vec<PathBuf> {
    let mut paths = list_matching_entries(Path::new("/etc"), CONFIGURATION_PATTERN);
    for prefix in SYSTEM_PREFIXES {
        paths.extend(list_matching_entries(Path::new(prefix), INSTALLATION_PATTERN));
    }
    paths.extend(SYSTEM_PATHS.map(PathBuf::from));
    paths
}

/// Returns `path`, a part of a toolchain, and the rest of its installation. A symbolic link and its
/// target may be in different installations, as in a virtual environment.
fn list_installation(path: &Path) -> Vec<PathBuf> {
    let is_top_directory = |ancestor: &&Path| {
        ["bin", "lib", "lib64", "libexec"].iter().any(|name| ancestor.ends_with(name))
    };
    let mut paths = vec![path.to_owned()];
    for member in [path.to_owned(), path.canonicalize().unwrap_or_default()] {
        if let Some(prefix) = member.ancestors().find(is_top_directory).and_then(Path::parent) {
            paths.extend(list_matching_entries(prefix, INSTALLATION_PATTERN));
        }
    }
    paths
}

/// Returns the existing paths in `flags`, such as `include` in `-Iinclude`.
pub fn list_flag_paths(flags: &[String]) -> Vec<PathBuf> {
    let values = flags.iter().filter(|flag| !flag.starts_with("-D"));
    let parts = values.flat_map(|flag| flag.split(['=', ',', ':']).chain([flag.as_str()]));
    let paths =
        parts.map(|part| PathBuf::from(&*get_regex(NON_PATH_PATTERN).replace_all(part, "")));
    paths.filter(|path| path.exists()).collect()
}

fn list_matching_entries(directory: &Path, name_pattern: &str) -> Vec<PathBuf> {
    let name_regex = get_regex(name_pattern);
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let matches = entries.filter(|entry| name_regex.is_match(&entry.file_name().to_string_lossy()));
    matches.map(|entry| entry.path()).collect()
}

/// Adds to `readable_paths` all of `path` but `private_paths`. Landlock can only allow a whole
/// directory, so one with a private path is replaced by its entries, except links and hidden ones.
fn add_public_paths(
    path: PathBuf,
    private_paths: &BTreeSet<PathBuf>,
    readable_paths: &mut Vec<PathBuf>,
) {
    let next_private = private_paths.range(path.clone()..).next();
    match next_private.filter(|private| private.starts_with(&path)) {
        None => readable_paths.push(path),
        Some(private) if *private == path => {}
        Some(_) => {
            for entry in list_matching_entries(&path, r"^[^.]") {
                if !entry.is_symlink() {
                    add_public_paths(entry, private_paths, readable_paths);
                }
            }
        }
    }
}
