//! Tests of the search, on a mock toolchain whose programs are functions.

use std::sync::Mutex;

use itertools::Itertools;

use super::edit::apply_edits;
use super::*;
use crate::executor::FunctionExecutor;
use crate::puzzle::case::{Case, Cell};
use crate::puzzle::solvers::astar;
use crate::toolchain::CompileError;

/// Maps the text of a version to its answer for a case, or to `None` if it does not compile.
type Semantics = fn(&str, &Case) -> Option<i32>;

struct MockToolchain {
    source: &'static str,
    semantics: Semantics,
}

impl PatchExecutor for MockToolchain {
    fn build_patch(
        &self,
        edits: &[TextEdit],
        _: BuildProfile,
        _: CancellationToken,
    ) -> Result<Box<dyn Executor>> {
        let (text, semantics) =
            (apply_edits(self.source, 0..self.source.len(), edits), self.semantics);
        let compile_error =
            CompileError { file: "a.c".into(), compiler_output: "error: mock".into() };
        semantics(&text, &Case::create_minimal()).ok_or(compile_error)?;
        Ok(Box::new(FunctionExecutor(move |case: &Case| semantics(&text, case).unwrap())))
    }
}

struct MockRepair {
    result: RepairResult,
    patched_source: String,
    /// The sources that passed the screening tests.
    screened_sources: Vec<String>,
}

/// Repairs `source`, whose original program is `program`.
fn repair_program_with(
    source: &'static str,
    semantics: Semantics,
    program: &dyn Executor,
) -> MockRepair {
    let options = RepairOptions {
        build: BuildOptions::default(),
        fuzz: FuzzOptions::default(),
        plan: GenerationPlan::new(1),
        case_count: Some(10),
        corpus: PathBuf::new(),
        deadline: Instant::now() + Duration::from_secs(600),
    };
    let apply_patch = |edits: &[TextEdit]| apply_edits(source, 0..source.len(), edits);
    let screened_sources = Mutex::new(Vec::new());
    let tree = SyntaxTree::parse(source, Language::C);
    let context = RepairContext {
        program,
        executor: &MockToolchain { source, semantics },
        code: &Code::new(tree.get_root()),
        options: &options,
        interruption: CancellationToken::NEVER,
        on_event: &|event| {
            if let RepairEvent::Validating { edits } = event {
                screened_sources.lock().unwrap().push(apply_patch(edits));
            }
        },
        used_seed_count: AtomicU64::new(0),
    };
    let mut result = RepairResult::default();
    repair_program(&context, &mut result).unwrap();
    let patched_source = apply_patch(&collect_edits(&result.steps));
    MockRepair { result, patched_source, screened_sources: screened_sources.into_inner().unwrap() }
}

fn repair_mock(source: &'static str, semantics: Semantics) -> MockRepair {
    repair_program_with(
        source,
        semantics,
        &FunctionExecutor(|case: &Case| semantics(source, case).unwrap()),
    )
}

/// Returns the answer to `case`, which is one too small if `is_wrong`.
fn solve_wrongly_if(is_wrong: bool, case: &Case) -> Option<i32> {
    Some(astar::solve(case) - i32::from(is_wrong))
}

#[test]
fn two_independent_bugs_are_repaired_in_two_steps() {
    let repair = repair_mock("int a = 1; int b = x < y;", |text, case| {
        let has_first_bug = !text.contains("a = 2;") && case.rows() % 2 == 0;
        solve_wrongly_if(has_first_bug || !text.contains("x <= y") && case.rows() % 2 == 1, case)
    });
    assert_eq!(repair.result.outcome, RepairOutcome::Repaired);
    assert_eq!(repair.patched_source, "int a = 2; int b = x <= y;");
    assert_eq!(repair.result.steps.len(), 2);
}

#[test]
fn patch_that_only_makes_the_failure_rare_is_rejected() {
    let repair = repair_mock("int a = 1;", |text, case| match text {
        "int a = 3;" => solve_wrongly_if(false, case),
        "int a = 2;" => solve_wrongly_if(astar::solve(case) > 255, case),
        _ => solve_wrongly_if(true, case),
    });
    assert_eq!(repair.screened_sources, ["int a = 2;", "int a = 3;"]);
    assert_eq!(repair.patched_source, "int a = 3;");
}

#[test]
fn patch_that_disables_a_branch_yields_to_a_less_likely_one() {
    let repair = repair_mock("void f() { if (a < b) g(); h(1); }", |text, case| {
        solve_wrongly_if(!text.contains("a <= b") && !text.contains("h(3)"), case)
    });
    assert_eq!(repair.patched_source, "void f() { if (a < b) g(); h(3); }");
}

#[test]
fn repair_of_one_of_two_bugs_is_an_improvement() {
    let repair = repair_mock("int a = 1;", |text, case| {
        solve_wrongly_if(case.head() == Cell::EXIT || text != "int a = 2;", case)
    });
    assert_eq!(
        (repair.result.outcome, &repair.result.search_end),
        (RepairOutcome::Improved, &SearchEnd::Exhausted)
    );
    assert_eq!(repair.patched_source, "int a = 2;");
    let heads = repair.result.summary.findings.iter().map(|finding| finding.failed.cases[0].head());
    assert_eq!(heads.collect_vec(), [Cell::EXIT]);
}

#[test]
fn copy_that_differs_from_the_original_is_reported() {
    let original = FunctionExecutor(|case: &Case| astar::solve(case) - i32::from(case.rows() > 1));
    let cases: [(Semantics, _); 3] = [
        (|_, _| None, SearchEnd::CopyDoesNotCompile("error: mock".into())),
        (|_, case| solve_wrongly_if(true, case), SearchEnd::CopyBehavesDifferently),
        (|_, case| solve_wrongly_if(false, case), SearchEnd::NotReproduced),
    ];
    for (semantics, expected) in cases {
        let result = repair_program_with("int a = 1;", semantics, &original).result;
        assert_eq!((result.outcome, result.search_end), (RepairOutcome::NotRepaired, expected));
        assert_eq!(result.summary.findings.len(), 1);
    }
}
