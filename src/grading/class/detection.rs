//! Chooses the one layout that the whole class is consistent with.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::layout::{LAYOUTS, Layout, PLAIN_LAYOUT, UploadName};
use super::roster::{Roster, Upload};

/// How well a site's layout explains the names in a class.
enum Fit {
    Impossible,
    /// The class may be from the site, or plain, and the two would be graded differently. Holds the
    /// reason.
    Ambiguous(String),
    /// The names have the site's pattern, and nothing contradicts it.
    Plausible,
    /// Only the site gives such names.
    Certain,
}

/// Returns the layout of the class whose top-level entries are `uploads`, or an error if it has two
/// readings.
pub fn detect_layout(uploads: &[Upload]) -> Result<&'static Layout> {
    let fits = LAYOUTS.iter().map(|layout| (layout, measure_fit(layout, uploads))).collect_vec();
    let mut certain_layouts = fits.iter().filter(|(_, fit)| matches!(fit, Fit::Certain));
    match (certain_layouts.next(), certain_layouts.next()) {
        (Some((layout, _)), None) => return Ok(layout),
        (Some((first, _)), Some((second, _))) => {
            bail!(
                "the names fit two sites; pass --layout {} or --layout {}",
                first.name,
                second.name
            )
        }
        _ => {}
    }
    let mut detected_layout = &PLAIN_LAYOUT;
    for (layout, fit) in fits {
        match fit {
            Fit::Ambiguous(reason) => bail!(
                "{reason}; pass --layout {} if the names come from that site, or else --layout plain",
                layout.name
            ),
            Fit::Plausible => detected_layout = layout,
            Fit::Impossible | Fit::Certain => {}
        }
    }
    Ok(detected_layout)
}

fn measure_fit(layout: &Layout, uploads: &[Upload]) -> Fit {
    let names = uploads.iter().filter_map(|upload| layout.parse_name(&upload.name)).collect_vec();
    let is_certain = names.iter().all(|name| name.is_unmistakable);
    if names.is_empty() || !(is_certain || is_consistent(&names)) {
        return Fit::Impossible;
    }
    let roster = Roster::new(uploads, layout);
    let joined_students =
        roster.students.iter().filter(|student| student.uploads.len() > 1).collect_vec();

    let is_foreign =
        |upload: &&Upload| upload.is_submission() && layout.parse_name(&upload.name).is_none();
    if let Some(foreign_upload) = uploads.iter().find(is_foreign) {
        if joined_students.is_empty() {
            return Fit::Impossible;
        }
        return Fit::Ambiguous(format!(
            "{} is not named like the other files",
            foreign_upload.name
        ));
    }
    if is_certain {
        return Fit::Certain;
    }

    let has_mark = names.iter().any(|name| name.is_unmistakable);
    let has_one_name = names.iter().map(|name| &name.student).all_equal();
    // A file that is no program by itself shows that the files of a student belong together.
    let joins_only_programs =
        joined_students.iter().all(|student| student.has_program_in_each_upload());
    match joined_students.first() {
        _ if has_mark => Fit::Plausible,
        // That name is the assignment's, as in `hw_1001_1_a.cpp`.
        None if has_one_name => Fit::Impossible,
        Some(student) if joins_only_programs => Fit::Ambiguous(format!(
            "{} and {} may be from one student or from two",
            student.uploads[0].name, student.uploads[1].name
        )),
        _ => Fit::Plausible,
    }
}

/// Returns whether a site could have given `names`: each ID has one name, no two files collide, and
/// without a mark of the site, the class has more than one student.
fn is_consistent(names: &[UploadName]) -> bool {
    let students = names.iter().map(|name| (&name.id, &name.student)).unique().collect_vec();
    students.iter().map(|(id, _)| id).all_unique()
        && names.iter().map(|name| (&name.id, &name.relative_path)).all_unique()
        && (students.len() > 1 || names.iter().any(|name| name.is_unmistakable))
}
