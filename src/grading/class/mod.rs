//! Finds the students of a class, as a course site exports it, and the programs of each.

mod detection;
mod layout;
mod listing;
mod programs;
mod roster;
mod source_info;
mod student;
mod submission;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
pub use layout::{LAYOUTS, Layout};
pub use listing::ClassReader;
use listing::{Content, ListedEntry};
use roster::{Roster, Upload};
use student::Student;
pub use student::StudentIdentity;
pub use submission::Submission;

use crate::util::text::pluralize;

/// A row of the class's results.
pub enum ClassEntry {
    Submitted(Box<Submission>),
    /// A student who submitted no program.
    Missing {
        student: StudentIdentity,
        reason: String,
    },
}

/// Returns an entry for each program in the directory or archive `root`, and for each student who has
/// none. Without `layout`, the layout is detected.
pub fn discover_class(
    root: &Path,
    layout: Option<&'static Layout>,
    reader: &mut ClassReader,
) -> Result<Vec<ClassEntry>> {
    let entries = reader.list_entries(root)?;
    let entries = entries.iter().collect_vec();
    let whole_class = create_single_student(root, &entries);
    if layout.is_none() && is_project(&whole_class) {
        (reader.on_notice)(&format!("{}: one student's project.", root.display()));
        return Ok(create_rows(&whole_class));
    }

    let mut unused_paths = Vec::new();
    let mut uploads = Upload::group_entries(root, &entries);
    while let Some(wrapper) = find_wrapper(&uploads) {
        let siblings = uploads.iter().filter(|upload| !upload.is_submission());
        unused_paths.extend(siblings.map(|upload| upload.top_entry.path.as_path()));
        uploads = Upload::group_entries(&wrapper.top_entry.path, &wrapper.entries);
    }
    let layout = match layout {
        Some(layout) => layout,
        None => detection::detect_layout(&uploads)
            .with_context(|| format!("cannot tell who the students of {} are", root.display()))?,
    };
    let roster = Roster::new(&uploads, layout);
    let unused_names =
        unused_paths.iter().chain(&roster.unused_paths).map(|path| path.display()).collect_vec();
    if !unused_names.is_empty() {
        let count = pluralize(unused_names.len(), "file");
        (reader.on_notice)(&format!(
            "Skipped {count} of no student: {}",
            unused_names.iter().format(", ")
        ));
    }
    ensure!(
        !roster.students.is_empty(),
        "{} holds no source file; name executables one by one, and give test data with --data",
        root.display()
    );
    let count = pluralize(roster.students.len(), "student");
    (reader.on_notice)(&format!("{}: {count}, in the layout {}.", root.display(), layout.name));
    Ok(roster.students.iter().flat_map(create_rows).collect())
}

fn create_rows(student: &Student) -> Vec<ClassEntry> {
    let submissions = student.index_sources().create_submissions(&student.identity);
    if submissions.is_empty() {
        let reason = student.describe_missing_program();
        return vec![ClassEntry::Missing { student: student.identity.clone(), reason }];
    }
    submissions.into_iter().map(|submission| ClassEntry::Submitted(submission.into())).collect()
}

/// Returns `directory` as one student, with those of `entries` that are files below it.
fn create_single_student<'a>(directory: &Path, entries: &[&'a ListedEntry]) -> Student<'a> {
    let files = entries.iter().filter(|entry| !matches!(entry.content, Content::Directory));
    let files =
        files.filter_map(|&entry| Some((entry.path.strip_prefix(directory).ok()?.into(), entry)));
    let name = directory.file_name().unwrap_or("submission".as_ref()).to_string_lossy();
    let identity = StudentIdentity::from_path(&name, directory);
    Student { identity, uploads: Vec::new(), files: files.collect() }
}

/// Returns whether `directory` is one program with its helpers, and therefore not a class.
fn is_project(directory: &Student) -> bool {
    let sources = directory.index_sources();
    let [program] = sources.find_programs()[..] else { return false };
    is_top_level(program.relative_path)
        && (program.is_named_main() || !sources.find_dependencies(program).is_empty())
}

fn is_top_level(relative_path: &Path) -> bool {
    relative_path.starts_with("src") || relative_path.iter().count() == 1
}

/// Returns the only directory among `uploads`, if that is not one student's but contains the class.
fn find_wrapper<'a, 'b>(uploads: &'a [Upload<'b>]) -> Option<&'a Upload<'b>> {
    let is_from_site = |upload: &Upload| layout::is_unmistakable_name(&upload.name);
    let candidates = uploads.iter().filter(|upload| upload.is_submission() || is_from_site(upload));
    let upload = candidates.exactly_one().ok().filter(|upload| !is_from_site(upload))?;

    let path = &upload.top_entry.path;
    let children = Upload::group_entries(path, &upload.entries);
    let contents = create_single_student(path, &upload.entries);
    let programs = contents.index_sources().find_programs();
    let has_other_students = children.iter().filter(|child| child.is_submission()).count() > 1
        && !programs.iter().any(|program| is_top_level(program.relative_path));
    (programs.len() > 1 || has_other_students || children.iter().any(is_from_site))
        .then_some(upload)
}
