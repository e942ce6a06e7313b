//! Tests which of a solver's mistakes is reported as the cause of a failure.

use super::*;
use crate::diagnosis::builtin::BuiltinSolver;
use crate::executor::Limits;
use crate::generate::GenerationPlan;
use crate::judge::{FailedRun, Verdict};
use crate::util::cancellation::CancellationToken;

/// Returns the name of the cause for each of `cases`, when the solver prints `stdout`.
fn find_cause_names(
    profile: &SolverProfile,
    cases: &[Case],
    stdout: &[u8],
) -> Vec<Option<&'static str>> {
    let expected = cases.iter().map(astar::solve).collect_vec();
    let failed_run = FailedRun {
        verdict: Verdict::from_output(stdout, &expected).unwrap_or(Verdict::WrongAnswer),
        cases: cases.to_vec(),
        expected,
        execution: ExecutionResult { stdout: stdout.into(), ..result_with_answers([]) },
    };
    let causes = profile.find_causes(&failed_run);
    causes.into_iter().map(|cause| cause.map(|detected| detected.mistake.name)).collect()
}

/// Returns the indices of the `cases` that have a cause, when the solver prints `answers`.
fn find_explained_indices(profile: &SolverProfile, cases: &[Case], answers: &[i32]) -> Vec<usize> {
    let cause_names = find_cause_names(profile, cases, &format_answers(answers));
    cause_names.iter().positions(Option::is_some).collect()
}

/// Builds a profile in which exactly `faults` are detected, without the cost of probing.
fn build_profile(faults: &[Fault]) -> SolverProfile {
    let detected = faults
        .iter()
        .map(|&fault| DetectedMistake::from_experiment(fault, Experiment::ImmediateRepeat))
        .collect();
    let mut model = build_model(faults);
    model.faults.retain(|fault| fault.shows_on_one_small_case());
    SolverProfile { detected, model, ..SolverProfile::default() }
}

#[test]
fn generated_cases_trigger_every_mistake_and_report_it_as_cause() {
    let plan = GenerationPlan::new(2);
    let cases = (0..1000).map(|index| plan.get_case_id(index).case()).collect_vec();
    for mistake in MISTAKES.iter().filter(|mistake| !mistake.loses_states()) {
        let solver = BuiltinSolver::Faulty(mistake);
        let capture_stdout = |batch: &[Case]| {
            solver.run_cases(batch, Limits::JUDGE, CancellationToken::NEVER).unwrap().stdout
        };
        let (failing_batch, stdout) = cases
            .chunks(260)
            .map(|batch| (batch, capture_stdout(batch)))
            .find(|(batch, stdout)| *stdout != compute_expected_output(batch))
            .expect(mistake.name);
        let profile = with_prober(&solver, diagnose_solver);
        let cause_names = find_cause_names(&profile, failing_batch, &stdout);
        assert_eq!(cause_names.into_iter().flatten().dedup().collect_vec(), [mistake.name]);
    }
}

#[test]
fn cause_is_determined_per_case() {
    let faults = [TailFree, StaleStones, StartUntested { exit_before_visited: true }];
    let cases = ["21", "12", "..12", ".#. .12", "..1 ##2"].map(parse_board);
    let profile = diagnose_faults(&faults);
    let stdout = simulate_output(&build_model(&faults), &cases);
    assert_eq!(
        find_cause_names(&profile, &cases, &stdout),
        [Some("tail-free"), Some("start-on-exit"), None, None, Some("stale-stones")]
    );
    let predicted = cases.each_ref().map(|case| Some(profile.predict_mistake(case)?.mistake.name));
    assert_eq!(predicted, [Some("tail-free"), Some("start-on-exit"), None, None, None]);
    // No detected mistake gives these answers.
    assert_eq!(find_cause_names(&profile, &cases, &format_answers(&[9; 5]))[..4], [None; 4]);
}

#[test]
fn answer_from_unnamed_fault_has_no_cause() {
    let faults = [TailFree, EdgeExcluded(Move::Right)];
    let cases = [".. #. 21", "2. 1."].map(parse_board);
    let stdout = simulate_output(&build_model(&faults), &cases);
    let cause_names = find_cause_names(&diagnose_faults(&faults), &cases, &stdout);
    assert_eq!(cause_names, [None, Some("tail-free")]);
}

#[test]
fn crash_is_attributed_to_mistake_that_batch_triggers() {
    let profile = diagnose_faults(&[Limited(Pool, 100_000)]);
    let small_case = parse_board(".12");
    let large_case = curated::HARD.cases().swap_remove(5);
    let both_cases = [small_case.clone(), large_case.clone()];
    assert_eq!(find_cause_names(&profile, &both_cases, b""), [Some("small-pool"); 2]);
    assert_eq!(find_cause_names(&profile, std::slice::from_ref(&small_case), b""), [None]);
    assert!(profile.predict_mistake(&large_case).is_some());
    assert!(profile.predict_mistake(&small_case).is_none());
}

#[test]
fn format_fault_explains_only_affected_lines() {
    let find_affected_indices = |fault, case_count| {
        let cases = vec![parse_board(".12"); case_count];
        let stdout = simulate_output(&build_model(&[fault]), &cases);
        let cause_names = find_cause_names(&build_profile(&[fault]), &cases, &stdout);
        cause_names.iter().positions(Option::is_some).collect_vec()
    };
    let signed_counter = CaseCounter { min: -128, max: 127 };
    assert_eq!(find_affected_indices(NoNewline, 3), [0, 1]);
    assert_eq!(find_affected_indices(signed_counter, 129), [127, 128]);
    let cases = vec![parse_board(".12"); 129];
    assert_eq!(
        find_explained_indices(&build_profile(&[signed_counter]), &cases, &[1; 129]),
        [0; 0]
    );
}

#[test]
fn stale_visited_set_explains_only_longer_answers_after_enough_cases() {
    let cases = vec![parse_board("..12"); 129];
    let stale_profile = build_profile(&[StaleVisited]);
    assert_eq!(find_explained_indices(&stale_profile, &cases[..3], &[-1, 1, -1]), [2]);
    let stamp_profile = build_profile(&[StampModulus(128)]);
    assert_eq!(find_explained_indices(&stamp_profile, &cases, &[-1; 129]), [127, 128]);
    assert!(stamp_profile.carries_state());
}

#[test]
fn stale_stones_explain_longer_answer_only_if_they_block_route() {
    let detour_board = ".#12 ....";
    let cases = [".#12", "..12 ....", "..12 ....", "..12 ....", detour_board].map(parse_board);
    let stones_profile = build_profile(&[StaleStones]);
    assert_eq!(find_explained_indices(&stones_profile, &cases, &[-1, 4, -1, 1, -1]), [1, 2]);
    let combined_profile = build_profile(&[StaleVisited, StaleStones]);
    let cause_names =
        find_cause_names(&combined_profile, &cases[..3], &format_answers(&[-1, 4, -1]));
    assert_eq!(cause_names, [None, Some("stale-stones"), Some("stale-visited")]);
}

#[test]
fn limit_range_explains_possible_answers_but_predicts_only_certain_failures() {
    let build_range_profile = |limit, min, max| {
        let mut profile = build_profile(&[Limited(limit, min)]);
        profile.detected[0].measured_limit = Some((limit, min..=max));
        profile
    };
    // The higher the `BodyTest` limit, the farther the snake must move before it can reverse.
    let profile = build_range_profile(BodyTest, 1, 2);
    let long_corridor = [parse_board(".21..")];
    let explained_counts =
        [4, 6, 8].map(|answer| find_explained_indices(&profile, &long_corridor, &[answer]).len());
    assert_eq!(explained_counts, [1, 1, 0]);
    assert!(profile.predict_mistake(&parse_board(".21.")).is_none());

    let profile = build_range_profile(Depth, 2, 3);
    assert!(profile.predict_mistake(&parse_board("...12")).is_none());
    assert!(profile.predict_mistake(&parse_board("....12")).is_some());
}

#[test]
fn first_of_two_sufficient_mistakes_is_cause() {
    let profile = build_profile(&[TailFree, ExitBeforeBody]);
    assert_eq!(find_cause_names(&profile, &[parse_board("21")], b"Case 1: 1"), [Some("tail-free")]);
}

#[test]
fn revisits_explain_crash_only_if_search_is_unbounded() {
    let profile = build_profile(&[Revisits]);
    let find_crash_cause = |board| find_cause_names(&profile, &[parse_board(board)], b"")[0];
    assert_eq!(find_crash_cause("..12"), None);
    assert_eq!(find_crash_cause(".#.. #... ..12"), Some("states-revisited"));
}
