//! Tests the answers of simulated solvers, and that the curated cases expose their faults.

use proptest::prelude::*;
use proptest::sample::subsequence;

use super::*;
use crate::diagnosis::mistakes::catalogue::UNNAMED_FAULTS;
use crate::diagnosis::mistakes::diagnose::SCREENING_PROBE_COUNT;
use crate::diagnosis::mistakes::rules::{Rules, UNLIMITED};
use crate::puzzle::case::Move::{Down, Left, Right, Up};
use crate::puzzle::case::testing::{arbitrary_case, create_proptest_config};
use crate::puzzle::solvers::naive;
use crate::puzzle::solvers::shape::encode_links;

/// Builds a model that has all `faults`, except those that conflict with a later one.
fn combine_faults(faults: &[Fault]) -> FaultModel {
    faults.iter().fold(build_model(&[]), |model, &fault| model.with_fault(fault))
}

/// Iterates over the models with only `fault`, under every move order that can affect it.
fn iter_single_fault_models(fault: Fault) -> impl Iterator<Item = FaultModel> {
    let model = build_model(&[fault]);
    model.permute_move_order().chain([model])
}

fn fails_on_cases(model: &FaultModel, cases: &[Case]) -> bool {
    simulate_output(model, cases) != compute_expected_output(cases)
}

#[test]
fn each_fault_has_its_documented_effect() {
    let test_cases = [
        (TailFree, "21", 1),
        (ExtraSegment(Up), ".1 32", -1),
        (ExtraSegment(Left), ".1 32", 1),
        (ExtraSegment(Left), ".3 12", -1),
        (VacatedCellBlocks, "3. 21", -1),
        (VacatedCellBlocks, ".1 32", 1),
        (ExitBeforeBody, "21", 1),
        (ExitBeforeBody, ".21", -1),
        (Shortcut, "..21", 3),
        (Shortcut, ".#12", -1),
        (StepBool(-1), "..12", 1),
        (StepBool(-1), "12", 0),
        (StepBool(1), "21", 1),
        (StepCounter { min: -2, max: 1 }, "...12", -1),
        (StepCounter { min: 0, max: 2 }, "....12", 1),
        (Limited(Depth, 2), "..12", 2),
        (Limited(Depth, 1), "..12", -1),
        (Limited(Distance, 1), ".#12 ....", 4),
        (Limited(Distance, 0), ".#12 ....", -1),
        (Limited(BodyTest, 1), ".21.", 4),
        (Limited(BodyTest, 2), ".21.", -1),
        (Limited(Pool, 3), "...12", 3),
        (Limited(Pool, 2), "...12", -1),
        (Limited(Queue, 1), ".. .1 #2", 2),
        (Limited(Queue, 0), ".. .1 #2", -1),
        (EdgeExcluded(Right), ".. #. 21", -1),
        (EdgeUnchecked(Up), ".#12", 4),
        (EdgeUnchecked(Down), ".#12", 4),
        (EdgeUnchecked(Left), ".# ## 1# 2#", 4),
        (EdgeUnchecked(Right), ". # 1 2", 4),
    ];
    for (fault, board, expected) in test_cases {
        let actual = build_model(&[fault]).solve(&parse_board(board));
        assert_eq!(actual, Some(expected), "{fault:?} {board}");
    }
}

#[test]
fn constant_last_link_is_independent_of_move_direction() {
    let case = parse_board(".12345");
    let rules = Rules::new(&[ConstantLastLink(Down)], &case);
    let actual_links = rules.advance_links(encode_links(case.snake()), Left);
    assert_eq!(actual_links, encode_links(parse_board("1234 ...5").snake()));
}

#[test]
fn stamp_wraps_with_case_number() {
    let cases = ["..12", ". 1 2", ". 1 2", ".. .. .1 .2", "..12"].map(parse_board);
    let mut solver = FaultySolver::new(&build_model(&[StampModulus(4)]));
    let unreachable_indices =
        cases.iter().positions(|case| solver.solve_next(case) == Some(UNREACHABLE)).collect_vec();
    // Case 4 has the stamp 0 of unvisited states, and case 5 has the stamp of case 1.
    assert_eq!(unreachable_indices, [3, 4]);
}

#[test]
fn model_contains_one_variant_per_mistake() {
    for mistake in MISTAKES {
        assert_eq!(combine_faults(mistake.faults).faults.len(), 1, "{}", mistake.name);
    }
}

#[test]
fn move_order_is_permuted_only_if_fault_depends_on_it() {
    assert_eq!(build_model(&[TailFree]).permute_move_order().count(), 0);
    assert_eq!(build_model(&[KeyCells(3)]).permute_move_order().count(), 24);
}

#[test]
fn curated_cases_expose_every_variant_of_every_mistake() {
    let batches = curated::ALL.map(|file| file.cases());
    for model in iter_named_faults().flat_map(iter_single_fault_models) {
        assert!(batches.iter().any(|batch| fails_on_cases(&model, batch)), "{model:?}");
    }
}

#[test]
fn probes_match_answer_file_fit_one_batch_and_start_with_screening_probes() {
    let probes = curated::PROBES.cases();
    let naive_output = format_answers(&probes.iter().map(naive::solve).collect_vec());
    assert_eq!(naive_output, include_bytes!("../../../../corpus/curated/isolating.ans"));
    assert!(probes.len() < 256, "an 8-bit stamp would wrap around within the probes");
    let single_case_faults = iter_named_faults().filter(|fault| fault.shows_on_one_small_case());
    for model in single_case_faults.flat_map(iter_single_fault_models) {
        assert!(fails_on_cases(&model, &probes[..SCREENING_PROBE_COUNT]), "{model:?}");
    }
}

proptest! {
    #![proptest_config(create_proptest_config(4000))]

    #[test]
    fn pruned_search_gives_same_answer_as_full_search(
        case in arbitrary_case(7),
        faults in subsequence(
            iter_named_faults().chain(UNNAMED_FAULTS.iter().copied()).collect_vec(),
            1..=3,
        ),
    ) {
        let model = combine_faults(&faults);
        prop_assume!(!model.faults.contains(&Revisits));
        // A `Pool` limit disables pruning.
        let unpruned_model = model.with_fault(Limited(Pool, UNLIMITED));
        prop_assert_eq!(model.solve(&case), unpruned_model.solve(&case));
    }
}
