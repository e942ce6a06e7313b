//! Tests case IDs, the families and the exhaustive enumeration.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};
use sha2::{Digest, Sha256};

use super::*;
use crate::puzzle::case::testing::read_curated_cases;
use crate::puzzle::case::{Case, Cell, UNREACHABLE};
use crate::puzzle::format::input_text;
use crate::puzzle::solvers::critical::count_critical_states;
use crate::puzzle::solvers::{astar, bfs};
use crate::util::cancellation::CancellationToken;
use crate::util::text::format_hex;

fn generate_cases(plan: &GenerationPlan, count: u64) -> Vec<Case> {
    (0..count).map(|index| plan.get_case_id(index).case()).collect()
}

fn hash_cases(cases: &[Case]) -> String {
    format_hex(&Sha256::digest(input_text(cases))[..6])
}

/// These IDs are released. If this test fails, fix the generator and do not change the fixture.
#[test]
fn released_ids_give_the_same_cases() {
    for line in include_str!("../../tests/fixtures/ids-g1.txt").lines() {
        let (last_id, count, expected_hash) = line.split_whitespace().collect_tuple().unwrap();
        let last_id: CaseId = last_id.parse().unwrap();
        let indices = last_id.index + 1 - count.parse::<u64>().unwrap()..=last_id.index;
        let cases = indices.map(|index| CaseId { index, ..last_id }.case()).collect_vec();
        assert_eq!(hash_cases(&cases), expected_hash, "{last_id}");
    }
}

#[test]
fn default_mix_is_stable_and_mostly_solvable() {
    let cases = generate_cases(&GenerationPlan::new(1), 5000);
    assert_eq!(hash_cases(&cases), "81a6d8c5d695");
    assert!(cases[..8].iter().all(|case| case.area() <= 100));
    assert!(cases.iter().any(|case| !case.stones().is_sorted()));
    let answers = cases.iter().map(astar::solve).collect_vec();
    for chunk in answers.chunks(1000) {
        assert!(chunk.iter().filter(|&&answer| answer == UNREACHABLE).count() < 250);
    }
}

#[test]
fn every_family_respects_the_bounds() {
    let sides = ["1", "2", "3", "1..3", "9", "8..20", "20"]
        .map(|text| SizeRange::SIDES.parse_within(text).unwrap());
    let lengths = ["2", "3..5", "8"].map(|text| SizeRange::LENGTHS.parse_within(text).unwrap());
    let is_within = |range: SizeRange, value: u8| range.narrow_to(value, value).is_some();
    for (seed, (rows, cols, length, exit_free)) in
        (0..).zip(iproduct!(sides, sides, lengths, [false, true]))
    {
        let Ok(bounds) = Bounds { rows, cols, length, exit_free }.validate() else { continue };
        for family in FAMILIES {
            let plan = GenerationPlan {
                families: vec![family],
                bounds,
                steps: 1 + seed,
                ..GenerationPlan::new(seed)
            };
            let case_count = if family.is_expensive { 2 } else { 60 };
            for index in 0..case_count {
                let id = plan.get_case_id(index);
                let case = id.case();
                assert_eq!(id.to_string().parse::<CaseId>().unwrap(), id);
                assert!(is_within(rows, case.rows()) && is_within(cols, case.cols()), "{id}");
                assert!(
                    is_within(length, case.snake().len() as u8)
                        && !(exit_free && case.starts_on_exit()),
                    "{id}"
                );
            }
        }
    }
}

#[test]
fn edges_family_covers_every_edge_case() {
    let families = vec![Family::from_name("edges").unwrap()];
    let cases = generate_cases(&GenerationPlan { families, ..GenerationPlan::new(1) }, 200);
    let predicates: [fn(&Case) -> bool; 7] = [
        |case| case.rows() == 1,
        |case| case.cols() == 1,
        |case| case.area() == 400 && astar::solve(case) > 20,
        |case| case.stones().len() >= 392,
        |case| case.head() == Cell::EXIT,
        |case| case.snake()[1..].contains(&Cell::EXIT),
        |case| case.area() > 9 && Cell::EXIT.neighbours().iter().all(|&cell| !case.is_open(cell)),
    ];
    assert_eq!(predicates.map(|predicate| cases.iter().any(predicate)), [true; 7]);
}

#[test]
fn longest_family_finds_an_answer_above_the_cell_count() {
    let id: CaseId = "g1-longest-1-0-s300000".parse().unwrap();
    assert!(astar::solve(&id.case()) > 478);
}

#[test]
fn bottleneck_family_has_many_states_and_many_critical_states() {
    let families = vec![Family::from_name("bottleneck").unwrap()];
    let cases = generate_cases(&GenerationPlan { families, ..GenerationPlan::new(1) }, 100);
    let has_both = |case: &&Case| {
        bfs::search_all(case).state_count >= 50_000 && count_critical_states(case) >= 50
    };
    assert!(cases.iter().filter(has_both).count() >= 30);
    assert_eq!(cases.iter().map(|case| case.snake().len()).unique().count(), 7);
}

/// Selects `count` cases with the seed, bounds and criteria of the ID `g1-FAMILY-7-0-{suffix}`.
fn select_by_suffix(
    family: &str,
    suffix: &str,
    count: usize,
    jobs: usize,
) -> Result<Vec<Case>, String> {
    let id: CaseId = format!("g1-{family}-7-0-{suffix}").parse().unwrap();
    assert_eq!(id.to_string(), format!("g1-{family}-7-0-{suffix}"));
    let CaseId { family, bounds, criteria, .. } = id;
    let plan =
        GenerationPlan { families: vec![family], bounds, criteria, ..GenerationPlan::new(7) };
    let jobs = NonZeroUsize::new(jobs).unwrap();
    select_cases(&plan, 0, count, jobs, CancellationToken::NEVER, |_| {})
        .map_err(|error| error.to_string())
}

#[test]
fn selected_cases_meet_the_criteria_for_any_job_count() {
    const ANY_STATES: RangeInclusive<u32> = 0..=u32::MAX;
    for (family, suffix, answers, state_counts) in [
        ("tuned", "m0", 0..=0, ANY_STATES),
        ("tuned", "m0..1-x", 1..=1, ANY_STATES),
        ("tuned", "m200..205", 200..=205, ANY_STATES),
        ("tuned", "m450", 450..=450, ANY_STATES),
        ("tuned", "r6-c6-m25..", 25..=i32::MAX, ANY_STATES),
        ("tuned", "u-v100000..", -1..=-1, 100_000..=u32::MAX),
        ("tuned", "l5-m40..42-v1000..1005-x", 40..=42, 1000..=1005),
        ("maze", "m50", 50..=50, ANY_STATES),
    ] {
        let cases = select_by_suffix(family, suffix, 6, 3).unwrap();
        assert_eq!(cases, select_by_suffix(family, suffix, 6, 1).unwrap());
        assert_eq!(cases.iter().unique().count(), 6);
        for case in &cases {
            let bfs::SearchResult { answer, state_count } = bfs::search_all(case);
            assert!(answers.contains(&answer) && state_counts.contains(&state_count), "{suffix}");
            assert!(!(suffix.ends_with("-x") && case.starts_on_exit()), "{suffix}");
        }
    }
}

#[test]
fn a_named_family_is_sampled_but_never_modified() {
    let cases = select_by_suffix("open", "m30..", 20, 2).unwrap();
    assert!(cases.iter().all(|case| case.stones().is_empty()));
}

#[test]
fn selection_reports_when_the_distinct_cases_run_out() {
    // The snake faces the exit from the second or the third cell, and in the first the last may be a stone.
    assert_eq!(select_by_suffix("tuned", "r1-c4-l2-m1..", 3, 2).unwrap().len(), 3);
    let error = select_by_suffix("tuned", "r1-c4-l2-m1..", 4, 2).unwrap_err();
    assert!(error.contains("only 3 distinct cases"), "{error}");
}

#[test]
fn invalid_ids_are_rejected() {
    for text in [
        "",
        "g2-maze-1-1",
        "g1-maze-1",
        "g1-maze-1-1-r21",
        "g1-maze-1-1-r1-c1",
        "g1-longest-1-1-s0",
        "g1-maze-1-1-",
        "g1-maze-1-1-m",
        "g1-maze-1-1-m5..4",
        "g1-maze-1-1-u1",
        "g1-maze-1-1-蛇",
    ] {
        assert!(text.parse::<CaseId>().is_err(), "{text}");
    }
}

/// Counts the cases whose snake starts with `snake` by depth-first search, independently of the
/// shape table that [`ExhaustiveCases`] uses.
fn count_cases_by_dfs(rows: u8, cols: u8, snake: &mut Vec<Cell>) -> u64 {
    let vacant_count =
        u32::from(rows * cols) - snake.len() as u32 - u32::from(!snake.contains(&Cell::EXIT));
    let mut count = if snake.len() >= 2 { 1 << vacant_count } else { 0 };
    for cell in iproduct!(1..=rows, 1..=cols).map(|(row, col)| Cell::new(row, col)) {
        if snake.len() < 8
            && !snake.contains(&cell)
            && snake.last().is_none_or(|last| last.distance_to(cell) == 1)
        {
            snake.push(cell);
            count += count_cases_by_dfs(rows, cols, snake);
            snake.pop();
        }
    }
    count
}

fn create_square_bounds(max_side: u8) -> Bounds {
    let sides = SizeRange { min: 1, max: max_side };
    Bounds { rows: sides, cols: sides, ..Bounds::UNRESTRICTED }
}

#[test]
fn the_exhaustive_count_matches_a_separate_calculation() {
    let expected_count: u64 = iproduct!(1..=4, 1..=4)
        .map(|(rows, cols)| count_cases_by_dfs(rows, cols, &mut Vec::new()))
        .sum();
    assert_eq!(
        (
            ExhaustiveCases::new(create_square_bounds(4)).case_count,
            ExhaustiveCases::count_cases(create_square_bounds(4))
        ),
        (expected_count, expected_count as f64)
    );
}

#[test]
fn exhaustive_cases_are_distinct() {
    let exhaustive = ExhaustiveCases::new(create_square_bounds(3));
    let cases = (0..exhaustive.case_count).map(|index| exhaustive.get_case(index)).collect_vec();
    assert!(cases.iter().all_unique());
    let exit_free = Bounds { exit_free: true, ..create_square_bounds(3) };
    let expected = cases.iter().filter(|case| !case.starts_on_exit()).count();
    assert_eq!(
        (ExhaustiveCases::new(exit_free).case_count, ExhaustiveCases::count_cases(exit_free)),
        (expected as u64, expected as f64)
    );
}

#[test]
fn misleading_cases_defeat_only_an_overestimating_heuristic() {
    for case in read_curated_cases("luring.in") {
        assert_eq!(weighted_astar::solve(&case, weighted_astar::UNIT_WEIGHT), astar::solve(&case));
        assert!(weighted_astar::solve(&case, 13) > astar::solve(&case));
    }
}
