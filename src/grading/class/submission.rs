//! One program of a student, built in a temporary directory that holds no one else's files.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use super::StudentIdentity;
use super::programs::StudentFile;
use super::source_info::SourceInfo;
use crate::toolchain::{
    BinarySelector, BuildOptions, CompileError, Language, Program, decode_source,
};
use crate::util::cancellation::CancellationToken;
use crate::util::files::{create_temp_directory, get_parent_directory};

#[derive(Default)]
pub struct Submission {
    /// The path of the main source in the class.
    pub path: PathBuf,
    /// The student's label, and the program's path if the student has several.
    pub title: String,
    /// `None` for a file that the user named.
    pub student: Option<StudentIdentity>,
    /// Each file after its relative path, the main source first.
    pub(super) files: Vec<(PathBuf, SourceInfo)>,
    /// The other sources that the compiler must be given.
    pub(super) linked_paths: Vec<PathBuf>,
    pub(super) header_directories: BTreeSet<PathBuf>,
    /// The relative path of the manifest, if the program is in a crate.
    pub(super) cargo_manifest: Option<PathBuf>,
    temp_directory: OnceLock<TempDir>,
}

impl Submission {
    pub(super) fn new(
        main: StudentFile,
        title: String,
        student: Option<StudentIdentity>,
    ) -> Submission {
        let files = vec![(main.relative_path.into(), main.source.clone())];
        Submission { path: main.class_path.into(), title, student, files, ..Submission::default() }
    }

    /// Returns the file at `path` without the `other_solvers` beside it, if it would import one of them.
    pub fn isolate_file(path: &Path, other_solvers: &HashSet<&Path>) -> Option<Submission> {
        let read_file = |path: &Path| {
            let bytes = path.is_file().then(|| fs::read(path))?.ok()?;
            Some((PathBuf::from(path.file_name()?), SourceInfo::new(path, bytes)))
        };
        Language::from_path(path)?;
        let (name, source) = read_file(path)?;
        let imports = source.find_implicit_imports(path).into_iter();
        let (imported_solvers, helpers): (Vec<_>, _) =
            imports.partition(|import| other_solvers.contains(import.as_path()));
        let main = StudentFile { relative_path: &name, class_path: path, source: &source };
        let mut submission = Submission::new(main, name.display().to_string(), None);
        submission.files.extend(helpers.iter().filter_map(|helper| read_file(helper)));
        (!imported_solvers.is_empty()).then_some(submission)
    }

    pub fn language(&self) -> Option<Language> {
        self.files[0].1.language
    }

    /// Returns whether a command that is given `self.path` would build the same program.
    pub fn is_buildable_from_path(&self) -> bool {
        let (main_path, main_source) = &self.files[0];
        let is_own_file =
            |path: &PathBuf| self.files.iter().any(|(own_path, _)| path.ends_with(own_path));
        let main_directory = get_parent_directory(main_path);
        self.path.is_file()
            && (self.path.ends_with(main_path) || self.files.len() == 1)
            && self.linked_paths.is_empty()
            && self.cargo_manifest.is_none()
            && self.header_directories.iter().all(|directory| directory == main_directory)
            && main_source.find_implicit_imports(&self.path).iter().all(is_own_file)
    }

    pub fn build(
        &self,
        options: &BuildOptions,
        cancellation: CancellationToken,
    ) -> Result<Program> {
        let directory = self
            .write_files(options)
            .context("cannot copy the submission to a temporary directory; check TMPDIR")?;
        let mut options = options.clone();
        options.submission_directory = self.student.is_some().then(|| directory.into());
        let result = self.build_in_directory(directory, options, cancellation);
        result.map_err(|error| match error.downcast::<CompileError>() {
            Ok(CompileError { file, compiler_output }) => anyhow!(CompileError {
                file: self.restore_original_paths(&file),
                compiler_output: self.restore_original_paths(&compiler_output),
            }),
            Err(error) => anyhow!(self.restore_original_paths(&format!("{error:#}"))),
        })
    }

    /// Builds the main source with its helpers, or else without them, so that an unused scrap of code
    /// does not fail a whole program. The error is that of the first attempt.
    fn build_in_directory(
        &self,
        directory: &Path,
        mut options: BuildOptions,
        cancellation: CancellationToken,
    ) -> Result<Program> {
        let main_path = directory.join(&self.files[0].0);
        let header_directories = self.header_directories.iter().map(|path| directory.join(path));
        options
            .flags
            .extend(header_directories.map(|path| format!("-idirafter{}", path.display())));
        let build_alone = || Program::from_file(&main_path, &options, cancellation);

        let mut full_options = options.clone();
        let linked_paths = self.linked_paths.iter().map(|path| directory.join(path));
        let full_result = if let Some(manifest) = &self.cargo_manifest {
            // The teacher's flags are for rustc, and Cargo would reject them.
            full_options.flags.clear();
            let selector = BinarySelector::Source(&main_path);
            Program::from_crate(
                main_path.display().to_string(),
                &directory.join(manifest),
                selector,
                &full_options,
                cancellation,
            )
        } else if self.linked_paths.is_empty() {
            return build_alone();
        } else {
            match self.language() {
                Some(Language::Java) => {
                    full_options.flags.extend(linked_paths.map(|path| path.display().to_string()))
                }
                _ => full_options.extra_sources.extend(linked_paths),
            }
            Program::from_file(&main_path, &full_options, cancellation)
        };
        full_result.or_else(|error| build_alone().map_err(|_| error))
    }

    /// Writes the files to a temporary directory on the first call, and returns its path.
    fn write_files(&self, options: &BuildOptions) -> io::Result<&Path> {
        if let Some(temp_directory) = self.temp_directory.get() {
            return Ok(temp_directory.path());
        }
        let temp_directory = create_temp_directory()?;
        let has_encoding_flag = options.flags.iter().any(|flag| flag == "-encoding");
        for (index, (relative_path, source)) in self.files.iter().enumerate() {
            let path = temp_directory.path().join(relative_path);
            fs::create_dir_all(get_parent_directory(&path))?;
            // The toolchain decodes only the main source for javac.
            if index > 0 && source.language == Some(Language::Java) && !has_encoding_flag {
                fs::write(path, &*decode_source(&source.bytes, options.encoding).0)?;
            } else {
                fs::write(path, &source.bytes)?;
            }
        }
        Ok(self.temp_directory.get_or_init(|| temp_directory).path())
    }

    /// Returns `text` with the student's paths in place of those in the temporary directory.
    pub fn restore_original_paths(&self, text: &str) -> String {
        let Some(directory) = self.temp_directory.get().map(TempDir::path) else {
            return text.into();
        };
        // A path below the working directory is printed without it.
        let short_directory = directory.strip_prefix(env::current_dir().unwrap_or_default());
        let mut text = text.to_owned();
        for directory in [directory, short_directory.unwrap_or(directory)] {
            let directory = directory.display().to_string();
            text = text.replace(&format!("{directory}/"), "").replace(&directory, ".");
        }
        text
    }
}
