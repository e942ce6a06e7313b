//! Pairs answer files with inputs by their paths.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex_lite::Regex;

use super::InputFile;
use super::store::get_number_regex;

/// An answer file that does not belong to exactly one input.
pub struct UnpairedFile {
    pub path: PathBuf,
    /// Up to two inputs that it might belong to.
    pub candidate_inputs: Vec<PathBuf>,
}

/// Adds each of `answer_files` to the one of `inputs` that it belongs to, and returns the rest.
///
/// Two paths below `root` belong together if they differ only in the extension, or else only in words
/// that occur on one side alone, such as `input` and `output`. Their numbers must always be equal.
pub fn pair_answer_files(
    root: &Path,
    inputs: &mut [InputFile],
    answer_files: Vec<PathBuf>,
) -> Vec<UnpairedFile> {
    let matcher = PathMatcher { root, number_regex: get_number_regex() };
    let remaining_files = matcher.pair_by_stem(inputs, answer_files);
    matcher.pair_by_shared_words(inputs, remaining_files)
}

/// Compares paths by the numbers and words in their part below `root`.
struct PathMatcher<'a> {
    root: &'a Path,
    number_regex: &'static Regex,
}

impl PathMatcher<'_> {
    /// Pairs the paths that differ only in the extension. Returns the remaining `answer_files`.
    fn pair_by_stem(&self, inputs: &mut [InputFile], answer_files: Vec<PathBuf>) -> Vec<PathBuf> {
        let get_key = |path: &Path| (self.extract_numbers(path), path.with_extension(""));
        let mut inputs_by_key = inputs.iter_mut().into_group_map_by(|input| get_key(&input.path));
        let mut remaining_files = Vec::new();
        for path in answer_files {
            match inputs_by_key.get_mut(&get_key(&path)).map(Vec::as_mut_slice) {
                Some([input]) => input.answer_files.push(path),
                _ => remaining_files.push(path),
            }
        }
        remaining_files
    }

    /// Pairs `answer_files` with the `inputs` that have none yet, comparing only the numbers and the
    /// words that occur on both sides.
    fn pair_by_shared_words(
        &self,
        inputs: &mut [InputFile],
        answer_files: Vec<PathBuf>,
    ) -> Vec<UnpairedFile> {
        let get_words = |path: &Path| split_words(&self.get_relative_name(path));
        let unpaired_inputs =
            inputs.iter_mut().filter(|input| input.answer_files.is_empty()).collect_vec();
        let input_words: HashSet<_> =
            unpaired_inputs.iter().flat_map(|input| get_words(&input.path)).collect();
        let answer_words = answer_files.iter().flat_map(|path| get_words(path));
        let shared_words: BTreeSet<_> =
            answer_words.filter(|word| input_words.contains(word)).collect();

        let get_key = |path: &Path| (self.extract_numbers(path), &get_words(path) & &shared_words);
        let mut inputs_by_key =
            unpaired_inputs.into_iter().into_group_map_by(|input| get_key(&input.path));
        let mut unpaired_files = Vec::new();
        for path in answer_files {
            let candidates = inputs_by_key.entry(get_key(&path)).or_default();
            if let [input] = &mut candidates[..]
                && !self.are_different_tests(&input.path, &path)
            {
                input.answer_files.push(path);
            } else {
                let candidate_inputs =
                    candidates.iter().take(2).map(|input| input.path.clone()).collect();
                unpaired_files.push(UnpairedFile { path, candidate_inputs });
            }
        }
        unpaired_files
    }

    /// Returns whether `input_path` and `answer_path` name different tests, as `a.in` and `b.out` do.
    ///
    /// There the extensions already give the roles, so `a` and `b` must be test names. That does not
    /// follow if the name repeats the role, as in `input.in`.
    fn are_different_tests(&self, input_path: &Path, answer_path: &Path) -> bool {
        let input_name = self.get_relative_name(input_path);
        let answer_name = self.get_relative_name(answer_path);
        let input_prefix = Path::new(&*input_name).file_prefix().unwrap_or_default();
        let answer_prefix = Path::new(&*answer_name).file_prefix().unwrap_or_default();
        input_name.ends_with(".in")
            && !self.number_regex.is_match(&input_name)
            && input_prefix != answer_prefix
            && !split_words(&input_prefix.to_string_lossy()).contains("input")
    }

    /// Returns the numbers in the relative name of `path`, without leading zeros.
    fn extract_numbers(&self, path: &Path) -> Vec<String> {
        let name = self.get_relative_name(path);
        let numbers = self.number_regex.find_iter(&name);
        numbers.map(|number| number.as_str().trim_start_matches('0').into()).collect()
    }

    fn get_relative_name<'a>(&self, path: &'a Path) -> Cow<'a, str> {
        path.strip_prefix(self.root).unwrap_or(path).to_string_lossy()
    }
}

/// Returns the words of `name` in lower case: `in/caseB1.txt` has `in`, `case`, `b` and `txt`.
fn split_words(name: &str) -> BTreeSet<String> {
    let is_same_word = |previous: &char, next: &char| {
        let is_camel_case_boundary = previous.is_lowercase() && next.is_uppercase();
        previous.is_alphabetic() && next.is_alphabetic() && !is_camel_case_boundary
    };
    let characters = name.chars().collect_vec();
    let words = characters.chunk_by(is_same_word).filter(|chunk| chunk[0].is_alphabetic());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}
