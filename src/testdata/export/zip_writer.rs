//! Writes a package as a zip archive.

use std::collections::HashSet;
use std::io::{Cursor, Write};

use anyhow::{Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::Package;

/// Returns `package` as a zip archive in which every name starts with `member_prefix`. The result also
/// has the other members of `old_archive`, unless that is empty.
pub fn build_archive(
    package: &Package,
    member_prefix: &str,
    old_archive: &[u8],
) -> Result<Vec<u8>> {
    // The timestamp and host system are fixed, so that a seed always gives the same bytes.
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::DEFAULT)
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let mut new_names = HashSet::new();
    for (name, content) in package {
        let name = format!("{member_prefix}{name}");
        writer.start_file(&name, options)?;
        writer.write_all(content)?;
        new_names.insert(name);
    }
    if !old_archive.is_empty() {
        let mut archive = ZipArchive::new(Cursor::new(old_archive))?;
        ensure!(
            !archive.has_duplicate_names(),
            "two members have the same name, and one would be lost"
        );
        writer.set_raw_comment(archive.comment().into())?;
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index)?;
            if !new_names.contains(member.name()?.replace('\\', "/").trim_start_matches("./")) {
                writer.raw_copy_file(member)?;
            }
        }
    }
    Ok(writer.finish()?.into_inner())
}
