//! Distinguishes a student's programs from the helpers and tests beside them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use itertools::Itertools;

use super::source_info::SourceInfo;
use super::{StudentIdentity, Submission};
use crate::toolchain::{CARGO_MANIFEST_NAME, Language};
use crate::util::files::get_parent_directory;
use crate::util::pattern::get_regex;

const TEST_PATH_PATTERN: &str = r"((^|[^a-zA-Z])t|T)ests?([^a-z]|$)";
/// The entries of a crate whose `main` is not that of a solver.
const AUXILIARY_CARGO_TARGETS: [&str; 4] = ["build.rs", "benches", "examples", "tests"];
/// Matches the name that an archive member gets if a later member replaces it.
const REPLACED_NAME_PATTERN: &str = r"~\d+\.\w+$";

#[derive(Clone, Copy)]
pub struct StudentFile<'a> {
    /// The path among the student's files.
    pub relative_path: &'a Path,
    pub class_path: &'a Path,
    pub source: &'a SourceInfo,
}

impl<'a> StudentFile<'a> {
    pub fn is_named_main(&self) -> bool {
        self.relative_path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
    }

    fn get_directory(&self) -> &'a Path {
        self.relative_path.parent().unwrap_or(Path::new(""))
    }
}

/// Files by their relative paths, so that those below one directory are adjacent.
type FileTree<'a> = BTreeMap<&'a Path, StudentFile<'a>>;

fn list_files_below<'a>(tree: &FileTree<'a>, directory: &'a Path) -> Vec<StudentFile<'a>> {
    let files = tree.range(directory..).take_while(|(path, _)| path.starts_with(directory));
    files.map(|(_, &file)| file).collect()
}

/// The sources and headers of one student.
pub struct SourceIndex<'a> {
    files: Vec<StudentFile<'a>>,
    tree: FileTree<'a>,
    trees_by_name: HashMap<&'a OsStr, FileTree<'a>>,
}

impl<'a> SourceIndex<'a> {
    pub fn new(files: Vec<StudentFile<'a>>) -> SourceIndex<'a> {
        let mut trees_by_name = HashMap::<_, FileTree>::new();
        for &file in &files {
            let name = file.relative_path.file_name().unwrap_or_default();
            trees_by_name.entry(name).or_default().insert(file.relative_path, file);
        }
        let tree = files.iter().map(|&file| (file.relative_path, file)).collect();
        SourceIndex { files, tree, trees_by_name }
    }

    /// Returns the files that `user` may mean by `name`: the one beside it, or else those below its
    /// directory, or else the only one.
    fn resolve_name(&self, user: StudentFile<'a>, name: &str) -> Vec<StudentFile<'a>> {
        let Some(tree) = self.trees_by_name.get(OsStr::new(name)) else { return Vec::new() };
        match tree.get(user.get_directory().join(name).as_path()) {
            Some(&sibling) => vec![sibling],
            None if tree.len() == 1 => tree.values().copied().collect(),
            None => list_files_below(tree, user.get_directory()),
        }
    }

    /// Returns the files that `start` uses, directly or through others.
    pub fn find_dependencies(&self, start: StudentFile<'a>) -> HashSet<&'a Path> {
        let mut dependencies = HashSet::new();
        let mut resolved_names = HashSet::new();
        let mut pending_files = vec![start];
        while let Some(user) = pending_files.pop() {
            for name in &user.source.used_names {
                if !resolved_names.insert((user.get_directory(), name)) {
                    continue;
                }
                for file in self.resolve_name(user, name) {
                    let is_usable = file.relative_path != start.relative_path
                        && user.source.can_use(file.source);
                    if is_usable && dependencies.insert(file.relative_path) {
                        pending_files.push(file);
                    }
                }
            }
        }
        dependencies
    }

    fn is_test(&self, file: StudentFile<'a>) -> bool {
        let uses_other_file = |name: &String| {
            self.resolve_name(file, name).iter().any(|other| {
                other.relative_path != file.relative_path && file.source.can_use(other.source)
            })
        };
        let is_auxiliary_target = self.find_crate_root(file).is_some_and(|root| {
            AUXILIARY_CARGO_TARGETS
                .iter()
                .any(|name| file.relative_path.starts_with(root.join(name)))
        });
        is_auxiliary_target
            || (get_regex(TEST_PATH_PATTERN).is_match(&file.relative_path.to_string_lossy())
                && file.source.used_names.iter().any(uses_other_file))
    }

    /// Returns the outermost directory with a Cargo manifest that contains the Rust source `file`.
    fn find_crate_root(&self, file: StudentFile<'a>) -> Option<&'a Path> {
        let has_manifest = |directory: &&Path| {
            self.tree.contains_key(directory.join(CARGO_MANIFEST_NAME).as_path())
        };
        let is_rust = file.source.language == Some(Language::Rust);
        is_rust.then(|| file.relative_path.ancestors().filter(has_manifest).last())?
    }

    /// Returns the sources that have a `main`, and are neither tests nor part of another program.
    pub fn find_programs(&self) -> Vec<StudentFile<'a>> {
        let mut programs = self.files.clone();
        programs.retain(|file| file.source.language.is_some());
        // A lone source is left to its compiler, which can say what it lacks.
        if programs.len() > 1 {
            programs.retain(|file| file.source.has_main || file.is_named_main());
        }
        if !programs.iter().all(|&file| self.is_test(file)) {
            programs.retain(|&file| !self.is_test(file));
        }

        let dependencies: HashMap<_, _> = programs
            .iter()
            .map(|&file| (file.relative_path, self.find_dependencies(file)))
            .collect();
        let mut library_paths = HashSet::new();
        for (user, used_paths) in &dependencies {
            // Of two files that use each other, either may be the one to run.
            let is_mutual =
                |used: &Path| dependencies.get(used).is_some_and(|back| back.contains(user));
            library_paths.extend(used_paths.iter().copied().filter(|used| !is_mutual(used)));
        }
        programs.retain(|file| !library_paths.contains(file.relative_path));
        programs
    }

    /// Returns a submission for each program of `student`.
    pub fn create_submissions(&self, student: &StudentIdentity) -> Vec<Submission> {
        let programs = self.find_programs();
        let program_paths: HashSet<_> = programs.iter().map(|file| file.relative_path).collect();
        let program_directories: HashSet<_> =
            program_paths.iter().flat_map(|path| path.ancestors()).collect();
        // A helper serves the programs below the nearest directory that has one.
        let helpers =
            self.files.iter().copied().filter(|file| !program_paths.contains(file.relative_path));
        let helpers_by_directory = helpers.into_group_map_by(|file| {
            file.relative_path.ancestors().find(|directory| program_directories.contains(directory))
        });

        let label =
            student.path.file_name().map_or(student.name.as_str().into(), OsStr::to_string_lossy);
        let create_submission = |&program: &StudentFile<'a>| {
            let title = match programs.len() {
                1 => label.to_string(),
                _ => format!("{label}-{}", program.relative_path.display()),
            };
            let directories = program.relative_path.ancestors();
            let helpers =
                directories.filter_map(|directory| helpers_by_directory.get(&Some(directory)));
            let mut submission = Submission::new(program, title, Some(student.clone()));
            self.add_files(&mut submission, program, helpers.flatten().copied());
            submission
        };
        programs.iter().map(create_submission).collect()
    }

    /// Adds to `submission` the files that `program` uses, and the `helpers` that serve it.
    fn add_files(
        &self,
        submission: &mut Submission,
        program: StudentFile<'a>,
        helpers: impl Iterator<Item = StudentFile<'a>>,
    ) {
        let dependencies = self.find_dependencies(program);
        let crate_root = self.find_crate_root(program);
        submission.cargo_manifest = crate_root.map(|root| root.join(CARGO_MANIFEST_NAME));
        let crate_files =
            crate_root.into_iter().flat_map(|root| list_files_below(&self.tree, root));
        let used_files = dependencies.iter().sorted().map(|path| self.tree[path]);
        let files =
            helpers.chain(used_files).chain(crate_files).unique_by(|file| file.relative_path);

        let is_program_a_test = self.is_test(program);
        let mut header_names = HashSet::new();
        for file in files.filter(|file| file.relative_path != program.relative_path) {
            let path = file.relative_path;
            submission.files.push((path.into(), file.source.clone()));
            let is_used = dependencies.contains(path);
            let is_replaced = get_regex(REPLACED_NAME_PATTERN).is_match(&path.to_string_lossy());
            if !is_used && (is_replaced || (self.is_test(file) && !is_program_a_test)) {
                continue;
            }
            match (program.source.language, file.source.language) {
                // A compiler takes the first header of each name, so a later directory would add nothing.
                (Some(Language::C | Language::Cpp), None)
                    if header_names.insert(path.file_name()) =>
                {
                    submission.header_directories.insert(get_parent_directory(path).into());
                }
                // A source that is included is already compiled.
                (Some(Language::C | Language::Cpp), Some(Language::C))
                | (Some(Language::Cpp), Some(Language::Cpp))
                    if !is_used =>
                {
                    submission.linked_paths.push(path.into());
                }
                (Some(Language::Java), Some(Language::Java)) => {
                    submission.linked_paths.push(path.into())
                }
                _ => {}
            }
        }
    }
}
