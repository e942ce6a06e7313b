//! Stores each finding on disk as `HASH.in`, `HASH.ans` and `HASH.json`, named by its content hash.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::puzzle::case::Case;
use crate::puzzle::format::{format_answers, input_text, read_cases, split_output_lines};
use crate::puzzle::solvers::{astar, naive};
use crate::util::files::{AtomicFile, format_read_error, format_write_error};
use crate::util::text::format_hex;

/// Increment this only when an older release would misread an entry. A new field is compatible.
const FORMAT_VERSION: u64 = 1;
/// The number of hexadecimal digits of SHA-256 in a file name.
const HASH_LENGTH: usize = 16;
const MAX_ENTRIES_PER_HASH: u8 = 9;

/// The description of a finding in `HASH.json`. No value in it is ever executed.
#[derive(Serialize)]
pub struct EntryMetadata<'a> {
    pub solver: &'a str,
    pub verdict: &'a str,
    pub id: Option<String>,
    pub cause: Option<&'a str>,
    pub flaky: bool,
    pub built_with: Option<&'a str>,
    /// The solver's output.
    pub printed: String,
    pub causes: Vec<&'a str>,
    /// The diagnostic from a sanitizer or a language runtime, with its source location.
    pub evidence: Option<String>,
    /// Whether the limits apply to the whole file rather than to each case.
    pub judged_whole: bool,
}

#[derive(Serialize)]
struct VersionedMetadata<'a> {
    format: u64,
    holedox: &'static str,
    #[serde(flatten)]
    metadata: &'a EntryMetadata<'a>,
}

/// A stored entry that has been validated.
#[derive(Default)]
pub struct CorpusEntry {
    pub verdict: Option<String>,
    pub cause: Option<String>,
    pub id: Option<String>,
    pub cases: Vec<Case>,
    /// See [`EntryMetadata::judged_whole`].
    pub is_judged_whole: bool,
}

/// Hashes `cases` in the judge's exact layout, so the hash does not depend on a file's line endings.
fn compute_hash(cases: &[Case]) -> String {
    format_hex(&Sha256::digest(input_text(cases))[..HASH_LENGTH / 2])
}

/// Saves a finding in `directory`, and returns the path of its `.in` file.
///
/// Existing files are never modified. A valid entry with the same `cases` is reused. If that entry
/// is damaged, or lacks a required `judged_whole`, the next name is tried: `HASH-2`, `HASH-3`, ...
pub fn save_entry(
    directory: &Path,
    cases: &[Case],
    answers: &[i32],
    metadata: &EntryMetadata,
) -> Result<PathBuf> {
    fs::create_dir_all(directory).with_context(|| format_write_error(directory))?;
    let hash = compute_hash(cases);
    for number in 1..=MAX_ENTRIES_PER_HASH {
        let name = if number == 1 { format!("{hash}.in") } else { format!("{hash}-{number}.in") };
        let input_path = directory.join(name);
        write_missing_files(&input_path, cases, answers, metadata)?;
        if let Ok(entry) = load_entry(&input_path)
            && (entry.is_judged_whole || !metadata.judged_whole)
        {
            return Ok(input_path);
        }
    }
    bail!("{} holds {MAX_ENTRIES_PER_HASH} unusable entries named {hash}", directory.display())
}

/// Writes those files of the entry at `input_path` that do not exist.
fn write_missing_files(
    input_path: &Path,
    cases: &[Case],
    answers: &[i32],
    metadata: &EntryMetadata,
) -> Result<()> {
    let versioned_metadata =
        VersionedMetadata { format: FORMAT_VERSION, holedox: env!("CARGO_PKG_VERSION"), metadata };
    let json = serde_json::to_string_pretty(&versioned_metadata)? + "\n";
    // Readers discover an entry by its `.in` file, so that file is committed last.
    let contents = [
        ("json", json.into_bytes()),
        ("ans", format_answers(answers)),
        ("in", input_text(cases).into_bytes()),
    ];
    let mut pending_files = Vec::new();
    for (extension, bytes) in contents {
        let path = input_path.with_extension(extension);
        if path.symlink_metadata().is_err() {
            pending_files.push(AtomicFile::with_content(&path, &bytes)?);
        }
    }
    pending_files.into_iter().try_for_each(AtomicFile::commit)
}

/// Removes the entry at `input_path`. An entry that cannot be removed remains valid.
pub fn remove_entry(input_path: &Path) {
    _ = ["in", "ans", "json"]
        .iter()
        .try_for_each(|extension| fs::remove_file(input_path.with_extension(extension)));
}

/// Lists the `.in` files in `directory`, sorted by name. Pipes and subdirectories are skipped.
pub fn list_inputs(directory: &Path) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    let listing = walkdir::WalkDir::new(directory).min_depth(1).max_depth(1).sort_by_file_name();
    let is_input = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "in") && !is_special_file(path)
    };
    listing.into_iter().filter_map(move |result| match result {
        Ok(directory_entry) => Some(directory_entry.into_path()).filter(is_input).map(Ok),
        Err(error) => Some(Err(anyhow!("{error}"))),
    })
}

/// Returns whether `path` exists but is not a regular file.
fn is_special_file(path: &Path) -> bool {
    !path.is_file() && path.exists()
}

/// Returns the hash in the file name of `input_path`, if its stem is `HASH` or `HASH-NUMBER`.
fn parse_file_name_hash(input_path: &Path) -> Option<&str> {
    let stem = input_path.file_stem()?.to_str()?;
    let (hash, number) = stem.split_once('-').unwrap_or((stem, "1"));
    let is_hash = hash.len() == HASH_LENGTH && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_hash && number.parse::<u8>().is_ok()).then_some(hash)
}

/// Returns whether `input_path` is named by a hash and has a `.json` file. Any other input, such as
/// a `.in` file that was copied out of a corpus, is treated as a plain file.
pub fn is_entry(input_path: &Path) -> bool {
    parse_file_name_hash(input_path).is_some()
        && input_path.with_extension("json").symlink_metadata().is_ok()
}

/// Loads the entry at `input_path`, and validates its format version, hash and answers.
pub fn load_entry(input_path: &Path) -> Result<CorpusEntry> {
    let describe_damage = || format!("the corpus entry {} is damaged", input_path.display());
    let metadata = read_metadata(input_path).with_context(describe_damage)?;
    let version = metadata["format"]
        .as_u64()
        .context("the .json file has no format version")
        .with_context(describe_damage)?;
    ensure!(
        version <= FORMAT_VERSION,
        "the corpus entry {} has format {version}, but this holedox reads only up to \
         {FORMAT_VERSION}; upgrade holedox",
        input_path.display()
    );
    let cases = read_validated_cases(input_path).with_context(describe_damage)?;
    let [verdict, cause, id] =
        ["verdict", "cause", "id"].map(|key| metadata[key].as_str().map(String::from));
    Ok(CorpusEntry { verdict, cause, id, cases, is_judged_whole: metadata["judged_whole"] == true })
}

fn read_regular_file(path: &Path) -> Result<Vec<u8>> {
    // Opening a named pipe would block indefinitely.
    ensure!(!is_special_file(path), "{} is not a regular file", path.display());
    fs::read(path).with_context(|| format_read_error(path))
}

fn read_metadata(input_path: &Path) -> Result<serde_json::Value> {
    let bytes = read_regular_file(&input_path.with_extension("json"))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    serde_json::from_str(&text).context("the .json file is not valid JSON")
}

/// Reads the cases at `input_path`, and checks them against the file name and the `.ans` file.
fn read_validated_cases(input_path: &Path) -> Result<Vec<Case>> {
    let cases = read_cases(read_regular_file(input_path)?.as_slice())?;
    let actual_hash = compute_hash(&cases);
    let expected_hash = parse_file_name_hash(input_path).context("the file name has no hash")?;
    ensure!(
        actual_hash == expected_hash,
        "content hash {actual_hash} does not match the hash {expected_hash} in the file name"
    );
    let stored_output = read_regular_file(&input_path.with_extension("ans"))?;
    let matches_oracle = |solve: fn(&Case) -> i32| {
        let answers: Vec<i32> = cases.iter().map(solve).collect();
        split_output_lines(&stored_output).eq(split_output_lines(&format_answers(&answers)))
    };
    // The entry may be a finding against `astar`, so it is rejected only if `naive` disagrees too.
    ensure!(
        matches_oracle(astar::solve) || matches_oracle(naive::solve),
        "the .ans file does not contain the correct answers"
    );
    Ok(cases)
}
