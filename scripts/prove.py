#!/usr/bin/env python3
"""Fuzzes mutated solvers, and verifies each statement in the reports independently of holedox.

Each check must also reject a falsified report. Requires Linux, GCC 12 or later, and a JDK.
"""

import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, cycle, repeat
from pathlib import Path
from typing import NamedTuple

from prover.program import Program
from prover.selection import (
    INJECTED_BUGS,
    allocate_mutant_counts,
    compile_student_solver,
    select_mutants,
)
from prover.statements import FINDING_STATEMENTS, PASS_STATEMENTS, Claim

ALL_STATEMENTS = FINDING_STATEMENTS | PASS_STATEMENTS
FUZZ_ARGUMENTS = ["fuzz", "--cases", "100", "--shrink-time", "3s"]
# Every third program is fuzzed with --exit-free.
EXIT_FREE_CYCLE = [True, False, False]
MAX_QUOTED_INPUT_LENGTH = 400

# The statement kinds whose check has rejected a falsified claim in this worker process. The
# negative control is not repeated for them.
kinds_with_passed_control: set[str] = set()


class FalseStatement(NamedTuple):
    kind: str
    message: str


@dataclass
class VerificationResult:
    """The results of checking the report on one program."""

    # The verdicts of the findings, or the report's outcome if it has none.
    outcomes: list[str]
    true_counts: Counter[str] = field(default_factory=Counter)
    false_statements: list[FalseStatement] = field(default_factory=list)
    kinds_with_passed_control: set[str] = field(default_factory=set)


def describe_claim(claim: Claim) -> str:
    """Returns the source path, the verdict and the start of the input of `claim`, on one line."""
    verdict = claim.finding.get("verdict", "passed")
    input_text = " ".join(claim.finding.get("text", "").split())
    return f"{claim.program.source_path} ({verdict} {input_text[:MAX_QUOTED_INPUT_LENGTH]})"


def verify_statements(kind: str, claim: Claim, result: VerificationResult) -> None:
    """Checks the statements of `kind` in `claim`, and records them in `result`."""
    statement = ALL_STATEMENTS[kind]
    for error in statement.check(claim):
        if error:
            message = f"{describe_claim(claim)}: {error}"
            result.false_statements.append(FalseStatement(kind, message))
            continue
        result.true_counts[kind] += 1
        if kind not in kinds_with_passed_control and any(statement.check(statement.falsify(claim))):
            kinds_with_passed_control.add(kind)


def verify_program(
    holedox_path: Path, source_path: Path, seed: int, exit_free: bool
) -> VerificationResult:
    """Fuzzes the compiled solver `source_path`, and checks every statement in the report."""
    pass_claim = Claim(holedox_path, Program(source_path), exit_free, finding={})
    options = ["--exit-free"] if exit_free else []
    report = pass_claim.fetch_report(*FUZZ_ARGUMENTS, "--seed", str(seed), *options)
    if report["outcome"] == "undecided":
        print(f"Skipped {source_path}, whose outcome is undecided: {report['reason']}", flush=True)

    verdicts = [finding["verdict"] for finding in report["findings"]]
    result = VerificationResult(outcomes=verdicts or [report["outcome"]])
    for finding in report["findings"]:
        for kind in FINDING_STATEMENTS:
            verify_statements(kind, pass_claim.with_fields(**finding), result)
    if report["outcome"] == "passed":
        for kind in PASS_STATEMENTS:
            verify_statements(kind, pass_claim, result)
    result.kinds_with_passed_control = kinds_with_passed_control
    return result


def prepare_programs(pool: Executor, program_count: int, seed: int, directory: Path) -> list[Path]:
    """Compiles up to `program_count` solvers below `directory`, and returns their source paths."""
    bug_names = INJECTED_BUGS[:program_count]
    mutant_counts = allocate_mutant_counts(program_count - len(bug_names))
    student_paths = pool.map(compile_student_solver, bug_names, repeat(directory))
    mutant_paths_by_solver = pool.map(
        select_mutants, mutant_counts, mutant_counts.values(), repeat(seed), repeat(directory)
    )
    return [*student_paths, *chain.from_iterable(mutant_paths_by_solver)]


def verify_programs(
    holedox_path: Path, program_count: int, seed: int, directory: Path
) -> list[VerificationResult]:
    """Verifies the reports on `program_count` solvers in parallel, printing false statements."""
    results = []
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        paths = prepare_programs(pool, program_count, seed, directory)
        for result in pool.map(
            verify_program, repeat(holedox_path), paths, repeat(seed), cycle(EXIT_FREE_CYCLE)
        ):
            results.append(result)
            for kind, message in result.false_statements:
                print(f"FALSE {kind}: {message}", flush=True)
    return results


def print_summary(results: list[VerificationResult], program_count: int) -> int:
    """Prints the counts in `results`, and returns the number of failures.

    A failure is a false statement, a kind of statement that was not tested, or fewer results than
    `program_count`.
    """
    outcome_counts: Counter[str] = Counter()
    true_counts: Counter[str] = Counter()
    false_counts: Counter[str] = Counter()
    for result in results:
        outcome_counts.update(result.outcomes)
        true_counts.update(result.true_counts)
        false_counts.update(statement.kind for statement in result.false_statements)

    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in outcome_counts.most_common())
    print(f"{len(results)} programs: {outcomes}\n\n{'Statement':14}{'True':>6}{'False':>6}")
    coverage_gaps = []
    if len(results) < program_count:
        coverage_gaps.append(f"only {len(results)} of {program_count} programs ran")
    for kind in ALL_STATEMENTS:
        print(f"{kind:14}{true_counts[kind]:6}{false_counts[kind]:6}")
        if true_counts[kind] + false_counts[kind] == 0:
            coverage_gaps.append(f"no statement of kind {kind!r} was checked")
        elif not any(kind in result.kinds_with_passed_control for result in results):
            coverage_gaps.append(f"the check of {kind!r} rejected no falsified report")
    for gap in coverage_gaps:
        print(f"FAILED: {gap}")
    failure_count = false_counts.total() + len(coverage_gaps)
    print(f"{true_counts.total()} passed, {failure_count} failed")
    return failure_count


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("holedox", type=Path, help="executable whose reports are verified")
    parser.add_argument(
        "--programs", type=int, default=200, metavar="N", help="number of solvers to fuzz"
    )
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="seed of the mutations and the fuzz runs"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="new directory in which to keep the programs"
    )
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary_directory:
        os.environ["XDG_CACHE_HOME"] = temporary_directory
        directory = (arguments.keep or Path(temporary_directory, "programs")).resolve()
        directory.mkdir()
        holedox_path = arguments.holedox.resolve()
        results = verify_programs(holedox_path, arguments.programs, arguments.seed, directory)
    failure_count = print_summary(results, arguments.programs)
    sys.exit(1 if failure_count else 0)


if __name__ == "__main__":
    main()
