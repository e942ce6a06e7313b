//! One student of a class, and that student's files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::layout::UploadName;
use super::listing::{Content, ListedEntry};
use super::programs::{SourceIndex, StudentFile};
use super::roster::Upload;

/// How many files of a student without a program are named.
const MAX_LISTED_FILES: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StudentIdentity {
    pub name: String,
    /// Whether a course site has named the student. Such a student is never one whom a file names alike.
    pub is_from_site: bool,
    /// The course site's ID.
    pub id: Option<String>,
    /// The student's directory or file in the class, or a path that stands for the student's files.
    pub path: PathBuf,
}

impl StudentIdentity {
    /// Returns the student who is known only by the directory or file at `path`.
    pub fn from_path(name: &str, path: &Path) -> StudentIdentity {
        StudentIdentity { name: name.into(), is_from_site: false, id: None, path: path.into() }
    }

    /// Returns the student whose upload at `upload_path` has `name`.
    pub(super) fn from_site(name: &UploadName, upload_path: &Path) -> StudentIdentity {
        let UploadName { student, id, .. } = name.clone();
        let label = match &id {
            Some(id) if *id != student && !student.ends_with(&format!("_{id}")) => {
                format!("{student}_{id}")
            }
            _ => student.clone(),
        };
        StudentIdentity {
            name: student,
            is_from_site: true,
            id,
            path: upload_path.with_file_name(label),
        }
    }
}

pub struct Student<'a> {
    pub identity: StudentIdentity,
    pub uploads: Vec<&'a Upload<'a>>,
    /// Each file, after its path among the student's files.
    pub files: Vec<(PathBuf, &'a ListedEntry)>,
}

impl Student<'_> {
    pub fn index_sources(&self) -> SourceIndex<'_> {
        let files = self.files.iter().filter_map(|(relative_path, entry)| {
            Some(StudentFile {
                relative_path,
                class_path: &entry.path,
                source: entry.get_source()?,
            })
        });
        SourceIndex::new(files.collect())
    }

    /// Returns whether each upload holds a program, so that each could be another student's.
    pub fn has_program_in_each_upload(&self) -> bool {
        let programs = self.index_sources().find_programs();
        let program_paths: HashSet<_> = programs.iter().map(|program| program.class_path).collect();
        let is_program = |entry: &&ListedEntry| program_paths.contains(entry.path.as_path());
        self.uploads.iter().all(|upload| upload.entries.iter().any(is_program))
    }

    /// Says that there is no program, and lists the files that there are.
    pub fn describe_missing_program(&self) -> String {
        let visible_files =
            self.files.iter().filter(|(path, _)| !path.to_string_lossy().starts_with('.'));
        let names = visible_files.map(|(path, entry)| match &entry.content {
            Content::Unreadable(reason) => format!("{} (cannot be read: {reason})", path.display()),
            _ => path.display().to_string(),
        });
        let names = names.collect_vec();
        if names.is_empty() {
            return "no file was handed in".into();
        }
        let ellipsis = if names.len() > MAX_LISTED_FILES { ", ..." } else { "" };
        let listed_names = names.iter().take(MAX_LISTED_FILES).join(", ");
        format!("no program was found among: {listed_names}{ellipsis}")
    }
}
