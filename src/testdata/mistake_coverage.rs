//! Determines which known mistakes a set of test files rejects.

use super::TestFile;
use crate::diagnosis::{MISTAKES, Mistake};
use crate::puzzle::format::push_answer;
use crate::util::parallel;

/// Returns each known mistake with the index of the first of `files` that it fails, if any.
///
/// With `exit_free`, omits the mistakes that need a snake on the exit. Calls `on_progress` after each
/// mistake.
pub fn find_first_failing_files(
    files: &[TestFile],
    exit_free: bool,
    on_progress: &(dyn Fn() + Sync),
) -> Vec<(&'static Mistake, Option<usize>)> {
    let is_detectable = |mistake: &&Mistake| !(exit_free && mistake.needs_snake_on_exit());
    let mistakes: Vec<&Mistake> = MISTAKES.iter().filter(is_detectable).collect();
    parallel::map_slice(parallel::get_core_count(), &mistakes, |&mistake| {
        let file_index = files.iter().position(|file| rejects_mistake(file, mistake));
        on_progress();
        (mistake, file_index)
    })
}

/// Returns whether a solver with `mistake` prints incorrect output for `file`.
fn rejects_mistake(file: &TestFile, mistake: &Mistake) -> bool {
    let mut solver = mistake.create_solver();
    for (case_number, (case, &answer)) in (1..).zip(file.cases.iter().zip(&file.answers)) {
        let mut actual = Vec::new();
        solver.print_answer(case, &mut actual);
        let mut expected = Vec::new();
        push_answer(&mut expected, case_number, answer);
        // A judge ignores trailing whitespace after the last case.
        let is_last_case = case_number as usize == file.cases.len();
        let is_correct = if is_last_case {
            actual.trim_ascii_end() == expected.trim_ascii_end()
        } else {
            actual == expected
        };
        if !is_correct {
            return true;
        }
    }
    false
}
