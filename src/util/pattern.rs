//! Regular expressions that are compiled once.

use std::collections::BTreeMap;
use std::sync::Mutex;

use regex_lite::Regex;

use super::parallel::lock_mutex;

/// Returns the compiled `pattern`, which must be valid. Compiled patterns are cached.
pub fn get_regex(pattern: &str) -> &'static Regex {
    static CACHE: Mutex<BTreeMap<String, &Regex>> = Mutex::new(BTreeMap::new());
    let mut cache = lock_mutex(&CACHE);
    if let Some(regex) = cache.get(pattern) {
        return regex;
    }
    let regex = Box::leak(Box::new(Regex::new(pattern).expect("the pattern is valid")));
    cache.insert(pattern.into(), regex);
    regex
}

/// Returns the first `N` capture groups of the first match of `regex` in `text`. A group that did not
/// participate is empty.
pub fn capture_groups<'a, const N: usize>(regex: &Regex, text: &'a str) -> Option<[&'a str; N]> {
    let groups = regex.captures(text)?;
    Some(std::array::from_fn(|index| groups.get(index + 1).map_or("", |group| group.as_str())))
}
