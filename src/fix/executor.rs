//! Builds and runs patched versions of the source.

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::SourceText;
use super::edit::TextEdit;
use super::schema::{fits_in_schema, format_schema, parse_invalid_ids};
use super::syntax::Node;
use crate::executor::{Executor, ExitKind};
use crate::puzzle::case::Case;
use crate::puzzle::format::input_text;
use crate::toolchain::{
    BuildProfile, CompileError, ForkServer, Language, MutantLimits, MutantRun, Program,
};
use crate::util::cancellation::CancellationToken;
use crate::util::log::log_event;

/// A patched source that is ready to run.
pub enum Mutant {
    /// It does not compile.
    Invalid(String),
    Standalone(Box<dyn Executor>),
    /// A server, and the mutant's ID there.
    Forked(Rc<ForkServer>, usize),
}

/// What the search needs from a toolchain.
pub trait PatchExecutor: Sync {
    /// Builds the source with `edits` as a program of its own.
    fn build_patch(
        &self,
        edits: &[TextEdit],
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> Result<Box<dyn Executor>>;

    /// Returns whether a mutant with `edits` costs far less in a batch than alone.
    fn can_share_build(&self, _edits: &[TextEdit], _profile: BuildProfile) -> bool {
        false
    }

    /// Builds the source with `base` and, in turn, each of `mutations`, which do not overlap with it.
    fn build_mutants(
        &self,
        base: &[TextEdit],
        mutations: &[&[TextEdit]],
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> Result<Vec<Mutant>> {
        build_standalone_mutants(self, base, mutations, profile, cancellation)
    }
}

fn build_standalone_mutants(
    executor: &(impl PatchExecutor + ?Sized),
    base: &[TextEdit],
    mutations: &[&[TextEdit]],
    profile: BuildProfile,
    cancellation: CancellationToken,
) -> Result<Vec<Mutant>> {
    let build = |edits: &&[TextEdit]| {
        let result = executor.build_patch(&[base, edits].concat(), profile, cancellation);
        Ok(catch_compile_error(result)?.map_or_else(Mutant::Invalid, Mutant::Standalone))
    };
    mutations.iter().map(build).collect()
}

/// Moves the compiler's output of a [`CompileError`] to the inner result.
fn catch_compile_error<T>(result: Result<T>) -> Result<Result<T, String>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(error) => Ok(Err(error.downcast::<CompileError>()?.compiler_output)),
    }
}

/// Runs each of `mutants` on `cases`, and returns the runs in the same order.
pub fn run_mutants(
    mutants: &[&Mutant],
    cases: &[Case],
    limits: MutantLimits,
    cancellation: CancellationToken,
) -> Result<Vec<MutantRun>> {
    let has_same_server = |first: &&Mutant, second: &&Mutant| matches!((first, second), (Mutant::Forked(first, _), Mutant::Forked(second, _)) if Rc::ptr_eq(first, second));
    let mut runs = Vec::new();
    for group in mutants.chunk_by(has_same_server) {
        match group[0] {
            Mutant::Invalid(_) => runs.push(MutantRun::default()),
            Mutant::Standalone(executor) => {
                let execution = executor.run_cases(cases, limits.resources, cancellation)?;
                let has_succeeded = execution.exit_kind == ExitKind::Success;
                runs.push(MutantRun {
                    has_succeeded,
                    step_count: 0,
                    time: execution.time,
                    stdout: execution.stdout,
                });
            }
            Mutant::Forked(server, _) => {
                let ids = group.iter().filter_map(|mutant| match mutant {
                    Mutant::Forked(_, id) => Some(*id),
                    _ => None,
                });
                runs.extend(server.run_mutants(
                    &ids.collect_vec(),
                    &input_text(cases),
                    limits,
                    cancellation,
                )?);
            }
        }
    }
    Ok(runs)
}

/// The executor for a user's source file.
pub struct SourceExecutor<'a> {
    pub program: &'a Program,
    pub text: &'a SourceText,
    pub root: Node<'a>,
}

impl PatchExecutor for SourceExecutor<'_> {
    fn build_patch(
        &self,
        edits: &[TextEdit],
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> Result<Box<dyn Executor>> {
        let bytes = self.text.encode_patched(edits);
        Ok(Box::new(self.program.rebuild_with_source(bytes, profile, cancellation)?))
    }

    fn can_share_build(&self, edits: &[TextEdit], profile: BuildProfile) -> bool {
        match self.root.language() {
            // Only a process of its own shows the time and memory that a judge would measure.
            _ if profile == BuildProfile::Judge => false,
            Language::C | Language::Cpp => fits_in_schema(self.root, edits),
            Language::Python => true,
            Language::Java | Language::Rust => false,
        }
    }

    fn build_mutants(
        &self,
        base: &[TextEdit],
        mutations: &[&[TextEdit]],
        profile: BuildProfile,
        cancellation: CancellationToken,
    ) -> Result<Vec<Mutant>> {
        if !self.can_share_build(&[], profile) {
            return build_standalone_mutants(self, base, mutations, profile, cancellation);
        }
        if self.root.language() == Language::Python {
            let sources =
                mutations.iter().map(|edits| self.text.decode_patched(&[base, edits].concat()));
            let server = Rc::new(self.program.create_python_fork_server(&sources.collect_vec())?);
            return Ok((0..mutations.len()).map(|id| Mutant::Forked(server.clone(), id)).collect());
        }
        let mutants = mutations.iter().map(|_| Mutant::Invalid(String::new())).collect();
        let mut build = SchemaBuild { executor: self, base, profile, cancellation, mutants };
        let (shared, standalone): (Vec<_>, Vec<_>) = mutations
            .iter()
            .copied()
            .enumerate()
            .partition(|(_, edits)| fits_in_schema(self.root, edits));
        build.compile_mutants(shared)?;
        standalone.into_iter().try_for_each(|mutant| build.compile_mutants(vec![mutant]))?;
        Ok(build.mutants)
    }
}

/// The builds of one batch of C or C++ mutants.
struct SchemaBuild<'a> {
    executor: &'a SourceExecutor<'a>,
    base: &'a [TextEdit],
    profile: BuildProfile,
    cancellation: CancellationToken<'a>,
    /// By ID.
    mutants: Vec<Mutant>,
}

impl SchemaBuild<'_> {
    /// Compiles `pending`, IDs with their edits, into as few servers as possible.
    fn compile_mutants(&mut self, mut pending: Vec<(usize, &[TextEdit])>) -> Result<()> {
        let SourceExecutor { program, text, root } = *self.executor;
        let bytes = match pending[..] {
            [] => return Ok(()),
            [(_, edits)] => text.encode_patched(&[self.base, edits].concat()),
            _ => text.encode_text(&format_schema(root, self.base, &pending, self.mutants.len())),
        };
        let result = program.compile_fork_server(bytes, self.profile, self.cancellation);
        let compiler_output = match catch_compile_error(result)? {
            Ok(server) => {
                let server = Rc::new(server);
                pending
                    .iter()
                    .for_each(|&(id, _)| self.mutants[id] = Mutant::Forked(server.clone(), id));
                return Ok(());
            }
            Err(compiler_output) => compiler_output,
        };
        let invalid_ids = parse_invalid_ids(&compiler_output);
        log_event!(
            mutant_count = pending.len(),
            invalid_count = invalid_ids.len(),
            compiler_output,
            "mutants do not compile"
        );
        if let [(id, _)] = pending[..] {
            self.mutants[id] = Mutant::Invalid(compiler_output);
            return Ok(());
        }
        if pending.iter().any(|(id, _)| invalid_ids.contains(id)) {
            pending.retain(|(id, _)| !invalid_ids.contains(id));
            return self.compile_mutants(pending);
        }
        // A site breaks other code, as a macro that declares a variable does. Bisection isolates it.
        pending.sort_by_key(|(_, edits)| edits.first().map(|edit| edit.span.start));
        let second_half = pending.split_off(pending.len() / 2);
        self.compile_mutants(pending)?;
        self.compile_mutants(second_half)
    }
}
