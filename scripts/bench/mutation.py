"""Measures the fraction of incorrect mutants that the standard data rejects."""

import os
import shutil
import tempfile
from collections import Counter
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, product
from pathlib import Path

from .case_files import (
    EXTRA_PROFILE,
    PROFILES,
    CaseFile,
    Profile,
    export_standard_data,
    list_families,
    read_case_texts,
    write_case_texts,
    write_search_files,
)
from .harness import PROJECT_ROOT, Benchmark, print_table
from .programs import Program, build_programs
from .survival import Outcome, TestSuite, compute_timeouts
from .verdicts import TIME_LIMIT_SECONDS, Verdict

SOLVERS = sorted((PROJECT_ROOT / "scripts/solvers").iterdir())


def write_test_suite(benchmark: Benchmark, executor: Executor, directory: Path) -> TestSuite:
    def write_profiles(name: str, profiles: list[Profile]) -> list[CaseFile]:
        futures = [
            executor.submit(write_search_files, benchmark, *job, directory / f"{name}-{index}")
            for index, job in enumerate(product(list_families(benchmark), profiles))
        ]
        files = chain.from_iterable(future.result() for future in futures)
        # Alternates the families, since a run may end before the last file.
        return sorted(files, key=lambda file: int(file.input_path.stem))

    standard_files = export_standard_data(benchmark, directory / "standard")
    return TestSuite(
        standard_timeouts=dict.fromkeys(standard_files, TIME_LIMIT_SECONDS),
        search_files=write_profiles("search", PROFILES),
        extra_files=write_profiles("extra", [EXTRA_PROFILE]),
    )


def check_correct_solver(outcome: Outcome) -> None:
    for result in outcome.standard_results + outcome.search_results:
        if result.verdict != Verdict.ACCEPTED:
            name, family = outcome.program.solver.name, result.file.family
            raise SystemExit(f"unmodified {name}: {result.verdict.value} on {family} cases")


def build_row(title: str, outcomes: list[Outcome]) -> list[object]:
    verdicts = Counter(outcome.get_standard_verdict() for outcome in outcomes)
    survivor_count = verdicts[Verdict.ACCEPTED]
    rejected_count = len(outcomes) - survivor_count
    hole_count = sum(bool(outcome.list_search_failures()) for outcome in outcomes)
    incorrect_count = rejected_count + hole_count
    return [
        title,
        len(outcomes),
        rejected_count,
        verdicts[Verdict.TIMEOUT],
        survivor_count - hole_count,
        hole_count,
        f"{rejected_count / incorrect_count:.1%}" if incorrect_count else "-",
    ]


def describe_hole(hole: Outcome) -> str:
    """Lists the failures of each family. A failure other than a wrong answer counts once a file."""
    case_counts: Counter[str] = Counter()
    failure_counts: Counter[tuple[str, Verdict]] = Counter()
    for result in hole.search_results:
        case_counts[result.file.family] += result.file.case_count
    for result in hole.list_search_failures():
        failure_counts[result.file.family, result.verdict] += len(result.wrong_indices) or 1
    rates = ", ".join(
        f"{family} {count}/{case_counts[family]}"
        + ("" if verdict == Verdict.WRONG_ANSWER else f" ({verdict.value})")
        for (family, verdict), count in failure_counts.most_common()
    )
    return f"- `{hole.program.source_path.name}`, {hole.program.description}: {rates}"


def keep_hole(hole: Outcome, parent_directory: Path) -> None:
    """Saves the program, its wrongly answered cases, and its first failing file of each verdict.

    Only a whole file reproduces a crash, a timeout, or a failure that depends on earlier cases.
    """
    directory = parent_directory / hole.program.executable_path.name
    directory.mkdir(parents=True, exist_ok=True)
    shutil.copy(hole.program.source_path, directory)
    shutil.copy(hole.program.executable_path, directory)
    wrong_cases = []
    for result in reversed(hole.list_search_failures()):
        shutil.copy(result.file.input_path, directory / f"first-{result.verdict.name.lower()}.in")
        texts = read_case_texts(result.file.input_path)
        wrong_cases += [texts[index] for index in result.wrong_indices]
    if wrong_cases:
        write_case_texts(directory / "failing.in", wrong_cases)


def print_report(suite: TestSuite, outcomes: list[Outcome]) -> None:
    rows = [
        build_row(f"`{solver.name}`", [item for item in outcomes if item.program.solver == solver])
        for solver in SOLVERS
    ]
    header = "Solver | Mutants | Rejected | By timeout | Pass the long search | Holes | Score"
    print_table(header, [*rows, build_row("All", outcomes)])
    standard_count, search_count, extra_count = (
        sum(file.case_count for file in files)
        for files in (suite.standard_timeouts, suite.search_files, suite.extra_files)
    )
    print(f"\nThe standard data has {standard_count:,} cases.", end=" ")
    print(f"The long search has {search_count:,}, and {extra_count:,} more for fast solvers.")
    if holes := [describe_hole(outcome) for outcome in outcomes if outcome.list_search_failures()]:
        print("\nHoles, with the failures and cases of each family:\n", *holes, sep="\n")


def measure_mutation_score(benchmark: Benchmark) -> None:
    """## Mutation score

    Each mutant is one of seven correct solvers with a random token replaced, or with a shortcut of
    `scripts/shortcuts` whose parameters are drawn log-uniformly. Mutants that do not compile, or
    whose executable equals an earlier one, are not counted. Each runs on the standard data within
    64 MiB and 5 s of CPU time, or as little as 1 s on small files. A survivor then runs on a long
    search: every family, from other seeds, with small boards, long snakes and large boards. One that
    takes under 3 s for this continues on more large boards. A survivor that fails is a hole, and the
    score is rejected / (rejected + holes).

    The mutants are a fresh draw, but `corpus/curated/rare.in` was selected with earlier draws from
    the same solvers and shortcuts, so the score on other programs may be lower. That file gets
    cases for the holes of a draw afterwards, so only a new `--seed` gives a fair score.
    """
    with (
        tempfile.TemporaryDirectory() as directory_name,
        ThreadPoolExecutor(os.cpu_count()) as executor,
    ):
        directory = Path(directory_name)
        suite = write_test_suite(benchmark, executor, directory)
        builds = list(
            executor.map(lambda solver: build_programs(benchmark, solver, directory), SOLVERS)
        )
        correct_outcomes = list(executor.map(suite.run, [programs[0] for programs in builds]))
        for outcome in correct_outcomes:
            check_correct_solver(outcome)
        suite = replace(suite, standard_timeouts=compute_timeouts(correct_outcomes))

        def analyze_mutant(mutant: Program) -> Outcome:
            outcome = suite.run(mutant)
            if outcome.list_search_failures():
                keep_hole(outcome, benchmark.programs_directory / f"holes-{benchmark.seed}")
            return outcome

        mutants = [mutant for programs in builds for mutant in programs[1:]]
        print_report(suite, list(executor.map(analyze_mutant, mutants)))
