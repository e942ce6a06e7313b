//! Assigns each file of a class to exactly one student, or lists it as unused.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::layout::{Layout, UploadName};
use super::listing::{Content, ListedEntry};
use super::student::{Student, StudentIdentity};

/// An entry at the top of a class, with everything below it.
pub struct Upload<'a> {
    pub name: String,
    pub top_entry: &'a ListedEntry,
    /// `top_entry` and those below it.
    pub entries: Vec<&'a ListedEntry>,
}

impl<'a> Upload<'a> {
    /// Groups those of `entries` that are below `directory` by their first component there.
    pub fn group_entries(directory: &Path, entries: &[&'a ListedEntry]) -> Vec<Upload<'a>> {
        let get_name = |entry: &ListedEntry| {
            Some(
                entry
                    .path
                    .strip_prefix(directory)
                    .ok()?
                    .iter()
                    .next()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        let mut groups = entries.iter().copied().into_group_map_by(|entry| get_name(entry));
        let top_entries = entries.iter().filter(|entry| entry.path.parent() == Some(directory));
        let create_upload = |&top_entry| {
            let name = get_name(top_entry);
            Some(Upload { entries: groups.remove(&name)?, name: name?, top_entry })
        };
        top_entries.filter_map(create_upload).collect()
    }

    /// Returns whether the upload is a student's even if no site has named it.
    pub fn is_submission(&self) -> bool {
        match &self.top_entry.content {
            Content::Source(source) => source.language.is_some(),
            Content::Directory | Content::Unreadable(_) => true,
            Content::Other => false,
        }
    }
}

pub struct Roster<'a> {
    pub students: Vec<Student<'a>>,
    pub unused_paths: Vec<&'a Path>,
}

impl<'a> Roster<'a> {
    /// Reads `uploads` by `layout`. A submission whose name does not fit is a student of its own.
    pub fn new(uploads: &'a [Upload<'a>], layout: &Layout) -> Roster<'a> {
        let mut names = uploads.iter().map(|upload| layout.parse_name(&upload.name)).collect_vec();
        if layout.has_title_prefix {
            remove_title_prefix(&mut names.iter_mut().flatten().collect_vec());
        }

        let mut unused_paths = Vec::new();
        let mut groups: Vec<(StudentIdentity, Vec<(&Upload, UploadName)>)> = Vec::new();
        let mut group_indices = HashMap::new();
        let stem_counts =
            uploads.iter().filter(|upload| upload.is_submission()).counts_by(get_stem);
        for (upload, name) in uploads.iter().zip(names) {
            let path = &upload.top_entry.path;
            if let Some(name) = name {
                let index = *group_indices
                    .entry((name.student.clone(), name.id.clone()))
                    .or_insert(groups.len());
                if index == groups.len() {
                    groups.push((StudentIdentity::from_site(&name, path), Vec::new()));
                }
                groups[index].1.push((upload, name));
            } else if upload.is_submission() {
                let stem = get_stem(upload);
                let name = if stem_counts[stem] == 1 { stem } else { &upload.name };
                let identity = StudentIdentity::from_path(name, path);
                let is_directory = matches!(upload.top_entry.content, Content::Directory);
                let relative_path = if is_directory { String::new() } else { upload.name.clone() };
                groups.push((
                    identity,
                    vec![(upload, UploadName { relative_path, ..UploadName::default() })],
                ));
            } else {
                unused_paths.push(path.as_path());
            }
        }
        let students =
            groups.into_iter().map(|(identity, group)| assemble_student(identity, &group));
        Roster { students: students.collect(), unused_paths }
    }
}

/// Returns the name of `upload` without the extension of a source or an archive.
fn get_stem<'a>(upload: &'a Upload) -> &'a str {
    let is_file = matches!(upload.top_entry.content, Content::Source(_))
        || upload.name.to_lowercase().ends_with(".zip");
    upload.name.rsplit_once('.').filter(|_| is_file).map_or(&upload.name, |(stem, _)| stem)
}

/// Removes the words that all of `names` start with. The rest is a user name, which is also the ID.
fn remove_title_prefix(names: &mut [&mut UploadName]) {
    let Some(first_name) = names.first().map(|name| name.student.clone()) else { return };
    let prefixes = first_name.rmatch_indices('_').map(|(offset, _)| &first_name[..=offset]);
    let mut shared_prefixes =
        prefixes.filter(|prefix| names.iter().all(|name| name.student.starts_with(prefix)));
    let prefix_length = shared_prefixes.next().map_or(0, str::len);
    for name in names {
        name.student.drain(..prefix_length);
        name.id = Some(name.student.clone());
    }
}

/// Gives each file of a student's uploads a distinct path.
fn assemble_student<'a>(
    identity: StudentIdentity,
    group: &[(&'a Upload<'a>, UploadName)],
) -> Student<'a> {
    let sources =
        group.iter().flat_map(|(upload, _)| &upload.entries).filter_map(|entry| entry.get_source());
    let used_names: HashSet<_> = sources.flat_map(|source| &source.used_names).collect();
    let exact_names: HashSet<_> = group.iter().map(|(_, name)| &name.relative_path).collect();

    let mut claimed_paths = PathClaims::default();
    let mut files = Vec::new();
    // Of the uploads that compete for a path, the latest gets it.
    for (index, (upload, name)) in group.iter().enumerate().rev() {
        // A suffix is the student's own if a source uses the whole name.
        let unsuffixed_path = name.unsuffixed_path.iter().filter(|path| {
            !used_names.contains(&name.relative_path) && !exact_names.contains(path)
        });
        let fallback_path = format!("~{index}/{}", name.relative_path);
        for base in unsuffixed_path.chain([&name.relative_path, &fallback_path]) {
            let new_files = list_files(upload, Path::new(base));
            if claimed_paths.try_claim(&new_files) || *base == fallback_path {
                files.push(new_files);
                break;
            }
        }
    }
    let files = files.into_iter().rev().flatten().collect();
    Student { identity, uploads: group.iter().map(|&(upload, _)| upload).collect(), files }
}

/// Returns the files of `upload`, each with its path if the upload is at `base`.
fn list_files<'a>(upload: &Upload<'a>, base: &Path) -> Vec<(PathBuf, &'a ListedEntry)> {
    // What remains of a name after its prefix may be `..`.
    let base: PathBuf =
        base.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let files = upload.entries.iter().filter(|entry| !matches!(entry.content, Content::Directory));
    let get_path = |entry: &ListedEntry| {
        let inner_path = entry.path.strip_prefix(&upload.top_entry.path).unwrap_or(&entry.path);
        let path: PathBuf = base.iter().chain(inner_path).collect();
        if path.is_empty() { upload.name.clone().into() } else { path }
    };
    files.map(|&entry| (get_path(entry), entry)).collect()
}

/// The paths that a student's files have taken.
#[derive(Default)]
struct PathClaims(HashSet<PathBuf>);

impl PathClaims {
    /// Claims the paths of all `files`, or returns false if one is taken.
    fn try_claim(&mut self, files: &[(PathBuf, &ListedEntry)]) -> bool {
        let is_free = files.iter().all(|(path, _)| !self.0.contains(path));
        if is_free {
            self.0.extend(files.iter().map(|(path, _)| path.clone()));
        }
        is_free
    }
}
