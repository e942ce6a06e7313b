//! Tests of the public API, used as a dependent crate uses it.

use holedox::{Case, CaseError, Cell, Fuzzer};

#[test]
fn correct_solver_passes() {
    let solve_by_route =
        |case: &Case| holedox::route(case).map_or(holedox::UNREACHABLE, |route| route.len() as i32);
    Fuzzer::new().check(solve_by_route).unwrap();
}

#[test]
fn incorrect_solver_fails_with_shrunk_case_and_reproducible_id() {
    let solve_with_cap = |case: &Case| holedox::solve(case).min(4);
    let failure = Fuzzer::new().check(solve_with_cap).unwrap_err();
    let id = failure.id().unwrap();
    assert!(holedox::solve(&id.case()) > 4);
    assert_eq!(holedox::solve(&failure.cases()[0]), 5);
    assert_eq!(failure.cause(), None);

    let message = format!("{failure:?}");
    assert!(message.contains(&id.to_string()), "{message}");
    assert!(message.contains("Answer: 5 moves"), "{message}");
    assert!(!message.contains('\x1b'), "{message}");
}

#[test]
fn panic_is_reported_as_runtime_error_with_its_message() {
    let solve_or_panic = |case: &Case| {
        assert!(case.rows() < 3, "too many rows");
        holedox::solve(case)
    };
    let failure = Fuzzer::new().check(solve_or_panic).unwrap_err();
    assert_eq!(failure.cases()[0].rows(), 3);
    assert_eq!(failure.cases()[0].cols(), 1);

    let message = failure.to_string();
    assert!(message.contains("runtime-error"), "{message}");
    assert!(message.contains("too many rows"), "{message}");
}

#[test]
fn exit_free_excludes_cases_with_snake_on_exit() {
    let solve_unless_on_exit =
        |case: &Case| if case.snake().contains(&Cell::EXIT) { 999 } else { holedox::solve(case) };
    let message = Fuzzer::new().cases(50).check(solve_unless_on_exit).unwrap_err().to_string();
    assert!(message.contains("needs the snake to start on the exit"), "{message}");
    Fuzzer::new().cases(50).exit_free().check(solve_unless_on_exit).unwrap();
}

#[test]
fn invalid_case_is_rejected_and_out_of_range_cell_is_not_open() {
    let snake = [Cell::new(1, 2), Cell::new(1, 3)];
    assert_eq!(Case::new(1, 3, &snake[..1], &[]), Err(CaseError::Length(1)));
    assert_eq!(Case::new(1, 3, &snake, &[Cell::EXIT]), Err(CaseError::StoneOnExit));
    let case = Case::new(1, 3, &snake, &[]).unwrap();
    assert!(Cell::new(0, 0).neighbours().into_iter().all(|cell| !case.is_open(cell)));
}
