//! Tests the correct solvers against known answers and against each other.

use std::collections::HashSet;

use proptest::prelude::*;

use super::critical::count_critical_states;
use super::{astar, bfs, naive};
use crate::puzzle::case::testing::{
    arbitrary_case, create_proptest_config, get_curated_path, parse_board, read_curated_cases,
};
use crate::puzzle::case::{Case, Cell, Move, UNREACHABLE};
use crate::puzzle::format::format_answers;

const SOLVERS: [fn(&Case) -> i32; 3] = [naive::solve, bfs::solve, astar::solve];

/// Solves `diagram` with every solver, asserts that they agree, and returns the answer.
#[track_caller]
fn solve_diagram(diagram: &str) -> i32 {
    let [answer, other_answers @ ..] = SOLVERS.map(|solve| solve(&parse_board(diagram)));
    assert_eq!(other_answers, [answer; 2]);
    answer
}

#[test]
fn a_head_on_the_exit_needs_no_move() {
    assert_eq!(solve_diagram("12"), 0);
}

#[test]
fn a_snake_facing_the_exit_takes_the_shortest_path() {
    assert_eq!(solve_diagram("....123"), 4);
    assert_eq!(solve_diagram("... ... .12"), 3);
}

#[test]
fn a_snake_cannot_reverse() {
    assert_eq!(solve_diagram("..21."), UNREACHABLE);
}

#[test]
fn the_tail_blocks_the_head() {
    assert_eq!(solve_diagram("41 32"), UNREACHABLE);
    assert_eq!(solve_diagram("21 .."), 3);
}

#[test]
fn stones_can_make_the_exit_unreachable() {
    assert_eq!(solve_diagram(".#. #.. .12"), UNREACHABLE);
}

#[test]
fn turning_around_needs_a_loop_longer_than_the_snake() {
    assert_eq!(solve_diagram("321.. ###.."), 8);
    assert_eq!(solve_diagram("4321.. ####.."), UNREACHABLE);
}

#[test]
fn solvers_match_the_stored_answers_of_every_curated_file() {
    let paths = get_curated_path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let input_paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "in")).collect();
    assert!(!input_paths.is_empty());
    for path in input_paths {
        let cases = read_curated_cases(path.file_name().unwrap().to_str().unwrap());
        let expected_output = std::fs::read(path.with_extension("ans")).unwrap();
        for solve in SOLVERS {
            let actual: Vec<i32> = cases.iter().map(solve).collect();
            assert_eq!(format_answers(&actual), expected_output, "{}", path.display());
        }
    }
}

#[test]
fn bfs_counts_visited_states() {
    assert_eq!(bfs::search_all(&read_curated_cases("hard.in")[6]).state_count, 626_422);
    assert_eq!(bfs::search_all(&parse_board("..12")).state_count, 3);
    assert_eq!(bfs::search_all(&parse_board("12")).state_count, 1);
}

#[test]
fn astar_stops_once_the_head_is_nearest_to_the_exit() {
    assert_eq!(astar::count_expansions(&parse_board("..... ..123 ....4")), 0);
    assert_eq!(astar::count_expansions(&parse_board("21 ..")), 2);
}

#[test]
fn critical_states_lie_on_every_shortest_route() {
    assert_eq!(count_critical_states(&parse_board("....123")), 4);
    // The two routes around the stone share no state.
    assert_eq!(count_critical_states(&parse_board(".... .#.. ..12")), 0);
    // They merge once the head and the tail have both passed the junction.
    assert_eq!(count_critical_states(&parse_board("...... ##.#.# ##..12")), 2);
    assert_eq!(count_critical_states(&parse_board("..21.")), 0);
}

/// Counts the critical states by listing the states of all shortest routes, level by level.
fn count_critical_states_naively(case: &Case) -> usize {
    let mut level = HashSet::from([case.clone()]);
    let mut critical_count = 0;
    for remaining_moves in (0..astar::solve(case)).rev() {
        let successors = level.iter().flat_map(|state| Move::ALL.map(|step| state.after(step)));
        level = successors.flatten().filter(|next| astar::solve(next) == remaining_moves).collect();
        critical_count += usize::from(level.len() == 1);
    }
    critical_count
}

/// Maps `answer` to a cost that orders [`UNREACHABLE`] after every move count.
fn to_cost(answer: i32) -> i32 {
    if answer == UNREACHABLE { i32::MAX } else { answer }
}

proptest! {
    #![proptest_config(create_proptest_config(400))]

    #[test]
    fn the_solvers_agree(case in prop_oneof![9 => arbitrary_case(9), 1 => arbitrary_case(20)]) {
        prop_assert_eq!(SOLVERS.map(|solve| solve(&case)), [naive::solve(&case); 3]);
    }

    #[test]
    fn the_critical_count_matches_a_naive_count(case in arbitrary_case(8)) {
        prop_assert_eq!(count_critical_states(&case), count_critical_states_naively(&case));
    }

    #[test]
    fn transposing_preserves_the_answer(case in arbitrary_case(20)) {
        let transposed = case.map_cells(case.cols(), case.rows(), |cell| Some(cell.to_transposed())).unwrap();
        prop_assert_eq!(astar::solve(&transposed), astar::solve(&case));
    }

    #[test]
    fn adding_a_stone_never_decreases_the_answer(case in arbitrary_case(8), cell_index: prop::sample::Index) {
        let mut with_new_stone = case.clone();
        with_new_stone.toggle_stone(*cell_index.get(&case.open_cells().to_vec()));
        prop_assert!(to_cost(astar::solve(&with_new_stone)) >= to_cost(astar::solve(&case)));
    }

    #[test]
    fn every_route_is_legal_and_optimal(case in arbitrary_case(20)) {
        let route = astar::route(&case);
        prop_assert_eq!(route.as_ref().map_or(UNREACHABLE, |route| route.len() as i32), astar::solve(&case));
        if let Some(route) = route {
            let final_state = route.iter().try_fold(case, |state, &direction| state.after(direction));
            prop_assert_eq!(final_state.map(|state| state.head()), Some(Cell::EXIT));
        }
    }
}

#[test]
fn a_route_must_be_legal_and_end_on_the_exit() {
    use Move::{Down, Left, Up};
    let case = parse_board("21 ..");
    assert!(case.is_solved_by(&[Down, Left, Up]));
    for invalid_route in [&[Left][..], &[Down, Left], &[Up, Left, Down]] {
        assert!(!case.is_solved_by(invalid_route));
    }
}
