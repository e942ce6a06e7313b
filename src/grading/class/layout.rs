//! How each course site names the files in its download of a class.

use std::path::Path;

use regex_lite::Captures;

use crate::util::pattern::get_regex;

/// A naming scheme for the entries at the top of a class.
pub struct Layout {
    pub name: &'static str,
    /// Returns what an entry's name says, or `None` if the site would not give it that name.
    parser: fn(&str) -> Option<UploadName>,
    /// Whether the assignment's title precedes each student's name. Only the whole class shows where
    /// that ends.
    pub(super) has_title_prefix: bool,
}

impl Layout {
    pub(super) fn parse_name(&self, name: &str) -> Option<UploadName> {
        // macOS stores the attributes of each file in one whose name starts so.
        (self.parser)(name).filter(|_| !name.starts_with("._"))
    }
}

/// Each entry is one student's, and has that student's name.
pub const PLAIN_LAYOUT: Layout =
    Layout { name: "plain", parser: |_| None, has_title_prefix: false };

pub const LAYOUTS: &[Layout] = &[
    PLAIN_LAYOUT,
    Layout { name: "moodle", parser: parse_moodle_name, has_title_prefix: false },
    Layout { name: "canvas", parser: parse_canvas_name, has_title_prefix: false },
    Layout { name: "blackboard", parser: parse_blackboard_name, has_title_prefix: true },
];

/// The parts of the name of one entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UploadName {
    pub student: String,
    pub id: Option<String>,
    /// The entry's path among the student's files. It is empty for the student's directory.
    pub relative_path: String,
    /// `relative_path` without a suffix that the site may have added to a repeated name.
    pub unsuffixed_path: Option<String>,
    /// Whether the name has a mark that only the site adds, so that no student chose it.
    pub is_unmistakable: bool,
}

fn get_group(groups: &Captures, name: &str) -> Option<String> {
    groups.name(name).map(|group| group.as_str().into())
}

/// Parses `NAME_ID_assignsubmission_file_FILE`. Students without a group share a name with no ID.
fn parse_moodle_name(name: &str) -> Option<UploadName> {
    let pattern = r"^(?<student>.+?)(?:_(?<id>\d+))?_assignsubmission_[a-z]+_?(?<file>.*)$";
    let groups = get_regex(pattern).captures(name)?;
    Some(UploadName {
        student: groups["student"].into(),
        id: get_group(&groups, "id"),
        relative_path: groups["file"].into(),
        unsuffixed_path: None,
        is_unmistakable: true,
    })
}

/// Parses `NAME_[LATE_]ID_FILEID_FILE` or `[LATE_]anon_ID_FILEID_FILE`. A text entry or a link has no
/// file ID.
fn parse_canvas_name(name: &str) -> Option<UploadName> {
    const UPLOAD: &str = r"_(?:\d+_(?<file>.+)|(?<page>(?:text|link)\.\w+))$";
    const ANONYMOUS: &str = r"^(?i:late_)?(?<student>(?<mark>anon)_(?<id>[[:alnum:]]+))";
    const NAMED: &str = r"^(?<student>.+?)(?<mark>(?i:_late))?_(?<id>\d+)";
    const REPEATED: &str = r"^(.+?)-(?:[1-7]|(?<uuid>[0-9a-f]{8}(?:-[0-9a-f]+){4}))((?:\.\w+)*)$";

    let capture = |prefix| get_regex(&format!("{prefix}{UPLOAD}")).captures(name);
    let groups = capture(ANONYMOUS).or_else(|| capture(NAMED))?;
    let file = get_group(&groups, "file").or(get_group(&groups, "page"))?;
    let repeated = get_regex(REPEATED).captures(&file);
    let has_uuid = repeated.as_ref().is_some_and(|parts| parts.name("uuid").is_some());
    Some(UploadName {
        student: groups["student"].into(),
        id: get_group(&groups, "id"),
        unsuffixed_path: repeated.map(|parts| [&parts[1], &parts[3]].concat()),
        relative_path: file,
        is_unmistakable: has_uuid || groups.name("mark").or(groups.name("page")).is_some(),
    })
}

/// Parses `ASSIGNMENT_USER_attempt_TIME_FILE`, or the receipt `ASSIGNMENT_USER_attempt_TIME.txt`. Each
/// attempt gets a directory.
fn parse_blackboard_name(name: &str) -> Option<UploadName> {
    let pattern = r"^(?<student>.+?_.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:_(?<file>.+)|\.txt)$";
    let groups = get_regex(pattern).captures(name)?;
    let relative_path = match get_group(&groups, "file") {
        Some(file) => Path::new(&groups["time"]).join(file).display().to_string(),
        None => format!("{}.txt", &groups["time"]),
    };
    Some(UploadName {
        student: groups["student"].into(),
        relative_path,
        is_unmistakable: true,
        ..UploadName::default()
    })
}

/// Returns whether `name` can only be that of a student's upload, even if it starts with a dot.
pub fn is_unmistakable_name(name: &str) -> bool {
    let mut uploads = LAYOUTS.iter().filter_map(|layout| layout.parse_name(name));
    uploads.any(|upload| upload.is_unmistakable)
}
