//! Tests of the shrinker with pure predicates, most of which assert the exact minimum.

use std::collections::HashMap;
use std::slice;

use proptest::prelude::*;

use super::{Predicate, ShrinkCandidate, Shrinker, shift_away_from_exit};
use crate::puzzle::case::testing::{arbitrary_case, create_proptest_config, parse_board};
use crate::puzzle::case::{Case, Cell};
use crate::puzzle::solvers::astar;

impl<F: FnMut(&[Case]) -> bool> Predicate for F {
    fn find_first_failing(
        &mut self,
        mut candidates: &mut (dyn Iterator<Item = ShrinkCandidate> + Send),
    ) -> Option<ShrinkCandidate> {
        (&mut candidates).find(|candidate| self(&candidate.cases))
    }
}

/// Shrinks `input`. Like the real predicate, this calls `fails` at most once for each candidate.
fn shrink_input(input: &[Case], mut fails: impl FnMut(&[Case]) -> bool) -> Vec<Case> {
    assert!(fails(input));
    let mut cache = HashMap::new();
    let mut predicate =
        |cases: &[Case]| *cache.entry(cases.to_vec()).or_insert_with(|| fails(cases));
    Shrinker::new().shrink_input(input.to_vec(), &mut predicate)
}

/// Shrinks the single case that `board` draws.
fn shrink_board(board: &str, fails: impl Fn(&Case) -> bool) -> Case {
    let mut cases = shrink_input(&[parse_board(board)], |cases| fails(&cases[0]));
    assert_eq!(cases.len(), 1);
    cases.remove(0)
}

fn try_tiny_cases(input: Vec<Case>, mut fails: impl FnMut(&[Case]) -> bool) -> Vec<Case> {
    Shrinker::new().try_tiny_cases(input, &mut fails)
}

fn create_large_case() -> Case {
    parse_board("...#.. .#.... ..#.#. .321.. .456#.")
}

#[test]
fn unconditional_failure_shrinks_to_minimal_case() {
    assert_eq!(shrink_input(&vec![create_large_case(); 2], |_| true), [parse_board(".12")]);
}

#[test]
fn only_what_the_failure_needs_is_kept() {
    let input = [parse_board("21."), create_large_case(), parse_board("12")];
    let has_stone =
        |cases: &[Case]| cases.iter().any(|case| case.stones().contains(&Cell::new(2, 2)));
    assert_eq!(shrink_input(&input, has_stone), [parse_board(".. 1# 2.")]);

    let shrunk = shrink_board("..... .123. .....", |case| astar::solve(case) == 2);
    assert_eq!(shrunk, parse_board("... .12"));

    let shrunk = shrink_board("123 654", |case| case.snake().contains(&Cell::new(2, 1)));
    assert_eq!(shrunk.snake().len(), 2);
}

#[test]
fn interior_rows_and_columns_are_removed() {
    let fails = |case: &Case| case.stones().len() == 1 && case.snake().contains(&Cell::EXIT);
    assert_eq!(shrink_board("12.....#", fails), parse_board("12#"));
    assert_eq!(shrink_board("1 2 . . . . #", fails), parse_board("1 2 #"));
}

#[test]
fn snake_is_shortened_from_either_end() {
    let needs_head = |case: &Case| case.cols() == 5 && case.head() == Cell::EXIT;
    assert_eq!(shrink_board("12345", needs_head), parse_board("12..."));
    let needs_tail = |case: &Case| case.cols() == 5 && case.snake().contains(&Cell::new(1, 5));
    assert_eq!(shrink_board("12345", needs_tail), parse_board("...12"));
}

#[test]
fn large_board_is_cropped_at_any_edge_in_few_attempts() {
    let row = ".".repeat(20);
    let input = [parse_board(&format!("{}{}12", format!("{row} ").repeat(19), &row[2..]))];
    for (min_size, max_attempt_count) in [(1, 10), (20, 200)] {
        let mut attempt_count = 0;
        let shrunk = shrink_input(&input, |cases| {
            attempt_count += 1;
            let case = &cases[0];
            case.rows() >= min_size && case.cols() >= min_size && case.head() != Cell::EXIT
        });
        assert_eq!(shrunk[0].rows(), min_size);
        assert!(attempt_count < max_attempt_count, "{attempt_count}");
    }
}

#[test]
fn stones_are_sorted_in_row_major_order() {
    let mut case = parse_board("12. ..#");
    case.toggle_stone(Cell::new(1, 3));
    let fails = |cases: &[Case]| cases[0].stones().len() == 2 && cases[0].rows() == 2;
    assert_eq!(shrink_input(&[case], fails), [parse_board(".12# ...#")]);
}

#[test]
fn failure_that_needs_many_cases_shrinks_to_minimal_cases_in_few_attempts() {
    let mut attempt_count = 0;
    let shrunk = shrink_input(&vec![create_large_case(); 700], |cases| {
        attempt_count += 1;
        cases.len() >= 256
    });
    assert_eq!(shrunk, vec![parse_board(".12"); 256]);
    assert!(attempt_count < 100, "{attempt_count}");
}

#[test]
fn tiny_case_is_found_where_no_step_leads_to_it() {
    let failing_cases = [create_large_case(), parse_board(".1 #2")];
    let fails = |cases: &[Case]| cases.iter().any(|case| failing_cases.contains(case));
    for case_count in [1, 2] {
        let input = vec![create_large_case(); case_count];
        assert_eq!(try_tiny_cases(input, fails), [parse_board(".1 #2")]);
    }
}

#[test]
fn tiny_cases_run_individually_for_one_case_and_together_for_several() {
    let shrunk = try_tiny_cases(vec![create_large_case(); 2], |cases| cases.len() >= 2);
    assert_eq!(shrunk, vec![parse_board(".12"); 2]);
    let shrunk = try_tiny_cases(vec![create_large_case()], |cases| cases.len() == 1);
    assert_eq!(shrunk, [parse_board(".12")]);
}

#[test]
fn no_step_moves_a_snake_onto_the_exit() {
    assert_eq!(try_tiny_cases(vec![create_large_case()], |_| true), [parse_board(".12")]);
    assert_eq!(shrink_board("..12", |_| true), parse_board(".12"));
    assert_eq!(try_tiny_cases(vec![parse_board("21")], |_| true), [parse_board(".12")]);
}

#[test]
fn snake_leaves_the_exit_along_its_route_or_by_a_new_row_or_column() {
    let shifted: Vec<Case> = shift_away_from_exit(&parse_board("21#")).collect();
    assert_eq!(shifted, [".21#", "... 21#", ".... .21#"].map(parse_board));

    let shrunk = shrink_board("4321#", |case| case.stones().len() == 1 && case.snake().len() == 4);
    assert_eq!(shrunk, parse_board(".4321#"));

    let shrunk = shrink_board("21. ... ...", |case| case.rows() == 3 && case.cols() == 3);
    assert!(!shrunk.starts_on_exit());
}

#[test]
fn failure_that_needs_only_a_long_snake_shrinks_to_a_strip() {
    let shrunk = shrink_board("...# 1234 8765", |case| case.snake().len() == 8);
    assert_eq!(shrunk, parse_board(".12345678"));
}

/// Consumes every candidate before it tests one, like parallel workers that run ahead.
struct EagerPredicate<F>(F);

impl<F: FnMut(&[Case]) -> bool> Predicate for EagerPredicate<F> {
    fn find_first_failing(
        &mut self,
        candidates: &mut (dyn Iterator<Item = ShrinkCandidate> + Send),
    ) -> Option<ShrinkCandidate> {
        self.0.find_first_failing(&mut candidates.collect::<Vec<_>>().into_iter())
    }
}

/// Lists the single steps that define a minimal case for users, independently of the passes:
/// removing one stone, row or column, or one end of the snake.
fn list_single_steps(case: &Case) -> Vec<Case> {
    let rows = case.rows();
    let cols = case.cols();
    let remove_line = |coordinate: u8, removed: u8| {
        (coordinate != removed).then(|| coordinate - u8::from(coordinate > removed))
    };
    let mut steps = Vec::new();
    for &stone in case.stones() {
        steps.extend(case.map_cells(rows, cols, |cell| (cell != stone).then_some(cell)));
    }
    for row in 1..=rows {
        let map_cell = |cell: Cell| Some(Cell::new(remove_line(cell.row, row)?, cell.col));
        steps.extend(case.map_cells(rows - 1, cols, map_cell));
    }
    for col in 1..=cols {
        let map_cell = |cell: Cell| Some(Cell::new(cell.row, remove_line(cell.col, col)?));
        steps.extend(case.map_cells(rows, cols - 1, map_cell));
    }
    let snake = case.snake();
    steps.extend(case.with_snake(&snake[1..]));
    steps.extend(case.with_snake(&snake[..snake.len() - 1]));
    steps
}

proptest! {
    #![proptest_config(create_proptest_config(300))]

    #[test]
    fn consuming_untested_candidates_does_not_change_the_result(case in arbitrary_case(6)) {
        let classify = |case: &Case| (case.area() as usize + case.stones().len()) % 3;
        let fails = |cases: &[Case]| classify(&cases[0]) == classify(&case);
        let actual = Shrinker::new().shrink_input(vec![case.clone()], &mut EagerPredicate(fails));
        prop_assert_eq!(actual, shrink_input(slice::from_ref(&case), fails));
    }

    #[test]
    fn result_is_valid_failing_and_locally_minimal(case in arbitrary_case(12), modulus in 2..6) {
        let classify = |case: &Case| {
            let residue = (astar::solve(case) + case.stones().len() as i32).rem_euclid(modulus);
            (residue, case.rows().min(3))
        };
        let fails = |candidate: &Case| classify(candidate) == classify(&case);
        let cases = shrink_input(slice::from_ref(&case), |cases| fails(&cases[0]));
        let [shrunk] = &cases[..] else { panic!("expected one case, found {}", cases.len()) };
        prop_assert!(fails(shrunk));

        let validated = Case::new(shrunk.rows(), shrunk.cols(), shrunk.snake(), shrunk.stones());
        prop_assert_eq!(&validated.unwrap(), shrunk);

        for simpler in list_single_steps(shrunk) {
            let moves_onto_exit = simpler.starts_on_exit() && !shrunk.starts_on_exit();
            prop_assert!(!fails(&simpler) || moves_onto_exit);
        }
    }
}
