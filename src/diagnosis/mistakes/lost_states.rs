//! Detects a search that loses states: through collisions in its visited set, or by pruning levels.
//!
//! No fixed probe finds the collisions of every hash function, so this experiment starts from a
//! failure. It runs only if nothing else explains that failure.

use itertools::chain;

use super::bottleneck::{MAX_ROOM_RADIUS, build_inward_cases, build_outward_case};
use super::capacity::build_open_case;
use super::catalogue::{TYPICAL_HASH_BITS, TYPICAL_LEVEL_WIDTH};
use super::detected::{DetectedMistake, Experiment};
use super::fault::{Fault, Limit};
use super::profile::SolverProfile;
use super::route_tester::{RouteTester, restrict_to_route};
use crate::diagnosis::probe::Prober;
use crate::judge::{FailedRun, SMALL_SEARCH_MAX_STATES, Verdict, count_bfs_states};
use crate::puzzle::case::{Case, Cell, MAX_SIDE, UNREACHABLE};
use crate::puzzle::format::parse_aligned_answers;
use crate::puzzle::solvers::astar;

/// The room radii of the probes, in ascending order.
const ROOM_RADII: [u8; 6] = [1, 2, 3, 4, 6, MAX_ROOM_RADIUS];
/// A large probe has at most this many times as many states as the failing case, so the experiment
/// is cheap for an ordinary wrong answer.
const MAX_PROBE_SCALE: u64 = 100;
/// A solver that passes a probe keeps at least its maximum queue length divided by this in a level.
const QUEUE_LENGTH_PER_LEVEL_WIDTH: u32 = 4;
/// A solver that fails more than one probe for this many that it passes may have a fault in every
/// search that branches.
const PASSED_PROBES_PER_FAILED_PROBE: usize = 3;
/// A search of up to this many states, or of a passed probe's states divided by `CAPACITY_MARGIN`,
/// is assumed to exceed no capacity.
const MIN_CAPACITY: u64 = 500;
const CAPACITY_MARGIN: u64 = 4;
/// A solver with a visit limit of up to this value fails a small probe.
const PROVEN_VISIT_COUNT: u32 = 48;

/// Returns the mistake by which the solver loses states, if that explains `failed_run`.
pub fn explain_lost_route(
    prober: &Prober,
    profile: &SolverProfile,
    failed_run: &FailedRun,
) -> Option<DetectedMistake> {
    let FailedRun { verdict: Verdict::WrongAnswer, cases, execution, .. } = failed_run else {
        return None;
    };
    let [case] = &cases[..] else { return None };
    let answer = parse_aligned_answers(&execution.stdout, 1).first()?.answer;
    let tester = RouteTester { prober, model: &profile.model };
    // A fault in the rules fails the same route whatever the other states and their keys are.
    let depends_on_other_states = || {
        tester.finds_route(&restrict_to_route(case)) || tester.finds_route(&case.to_transposed())
    };
    if !tester.is_lost_route(case, answer) || !depends_on_other_states() {
        return None;
    }

    let max_state_count = SMALL_SEARCH_MAX_STATES.max(MAX_PROBE_SCALE * count_bfs_states(case));
    let RoomRadii { passed, failed } = run_room_probes(&tester, max_state_count);
    if let (Some(passed), Some(failed)) = (passed, failed)
        && prunes_levels(&tester, case, passed, failed)
    {
        let fault = Fault::LevelWidth(TYPICAL_LEVEL_WIDTH);
        return Some(DetectedMistake::from_experiment(fault, Experiment::RoomSizeSeries));
    }

    let [passed, failed] = [passed, failed].map(|radius| radius.map(build_outward_case));
    let has_high_pass_rate =
        profile.passed_probes.len() >= PASSED_PROBES_PER_FAILED_PROBE * profile.failed_probes.len();
    let capacity = MIN_CAPACITY.max(passed.as_ref().map_or(0, count_bfs_states) / CAPACITY_MARGIN);
    let has_collisions = has_high_pass_rate
        && chain([case], &failed).any(|case| shows_collision(&tester, profile, case, capacity));
    let fault = Fault::KeyHash(TYPICAL_HASH_BITS);
    has_collisions.then(|| DetectedMistake::from_experiment(fault, Experiment::UnrelatedBranch))
}

/// The end of a series of outward probes with growing rooms.
#[derive(Default)]
struct RoomRadii {
    /// The radius of the last probe that the solver passed.
    passed: Option<u8>,
    /// The next radius, if the solver lost the route of that probe.
    failed: Option<u8>,
}

/// Runs the probes with up to `max_state_count` states, until the solver does not pass one.
fn run_room_probes(tester: &RouteTester, max_state_count: u64) -> RoomRadii {
    let mut radii = RoomRadii::default();
    for radius in ROOM_RADII {
        let probe = build_outward_case(radius);
        if count_bfs_states(&probe) > max_state_count {
            break;
        }
        let Some(answer) = tester.run_case(&probe) else { break };
        if answer != astar::solve(&probe) {
            radii.failed = tester.is_lost_route(&probe, answer).then_some(radius);
            break;
        }
        radii.passed = Some(radius);
    }
    radii
}

/// Returns whether the solver drops the states of wide levels that are far from the exit, and
/// whether that can explain its failure on `case`.
fn prunes_levels(tester: &RouteTester, case: &Case, passed_radius: u8, failed_radius: u8) -> bool {
    let [passed, failed] = [passed_radius, failed_radius].map(build_outward_case);
    let queue_length = tester.model.compute_required_capacity(Limit::Queue, &passed);
    let min_width = queue_length.div_ceil(QUEUE_LENGTH_PER_LEVEL_WIDTH).max(1);
    let pruning_model = tester.model.with_fault(Fault::LevelWidth(min_width));
    let needs_wide_level = |case: &Case| !pruning_model.predicts_answer(case, astar::solve(case));
    // These searches would exceed any queue or pool that `failed` exceeds.
    let mut controls = chain(
        build_inward_cases(failed_radius + 1),
        [build_open_case(MAX_SIDE, MAX_SIDE, Cell::new(19, 19))],
    );
    needs_wide_level(case)
        && tester.loses_route(&failed.to_transposed())
        && controls.all(|control| tester.finds_route(&control))
        // A collision needs only two states, so it would survive in a narrow search.
        && needs_wide_level(&tester.narrow_search(&failed))
}

/// Returns whether the solver loses the route of `case` because two states with different heads
/// share a slot of its visited set. The solver is known to hold `capacity` states.
fn shows_collision(
    tester: &RouteTester,
    profile: &SolverProfile,
    case: &Case,
    capacity: u64,
) -> bool {
    // A partial key and a visit limit lose states too, but only to states with the same head. They
    // are ruled out on a case that passes even the strictest such fault that the solver may have.
    let strictest_fault = if profile.failed_probes.is_empty() {
        Fault::Limited(Limit::Visits, PROVEN_VISIT_COUNT)
    } else {
        Fault::KeyCells(1)
    };
    let tolerates_same_head_faults = |case: &Case| {
        let mut models = tester.model.with_fault(strictest_fault).permute_move_order();
        models.all(|model| model.predicts_answer(case, astar::solve(case)))
    };
    let route_case = restrict_to_route(case);
    if !tolerates_same_head_faults(&route_case) || !tester.finds_route(&route_case) {
        return false;
    }
    let narrow_case = tester.narrow_search(case);
    count_bfs_states(&narrow_case) <= capacity
        && tolerates_same_head_faults(&narrow_case)
        // A search in the wrong order finds a longer route, but never misses every route.
        && tester.run_case(&narrow_case) == Some(UNREACHABLE)
        // Transposing changes the keys, but no distance that a pruning rule could test.
        && tester.finds_route(&narrow_case.to_transposed())
}
