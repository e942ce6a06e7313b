"""Selects the programs to fuzz: mostly mutants that pass the sample, and few that time out."""

import math
import random
from collections import Counter
from enum import Enum, auto
from pathlib import Path

from bench.harness import PROJECT_ROOT, write_file
from bench.mutants import build_student_source, generate_mutants

from prover.program import TIME_LIMIT_SECONDS, Program
from prover.puzzle import generate_small_case, parse_cases


class MutantCategory(Enum):
    EXCEEDS_LIMIT = auto()
    FAILS_SAMPLE = auto()
    FAILS_RANDOM_CASES = auto()
    PASSES = auto()


# Each correct solver's fraction of the mutants. Java's is small: it builds and starts slowly.
SOLVER_FRACTIONS = {
    "examples/Right.java": 0.03,
    "examples/right.cpp": 0.14,
    "tests/programs/student.cpp": 0.14,
    "scripts/solvers/best_first.cpp": 0.17,
    "scripts/solvers/hashed_pool.c": 0.15,
    "scripts/solvers/ring_queue.c": 0.2,
    "examples/right.py": 0.17,
}
# Each category's maximum fraction of one solver's mutants. If that leaves too few mutants, any
# category but EXCEEDS_LIMIT makes up the difference.
MAX_CATEGORY_FRACTIONS = {
    MutantCategory.EXCEEDS_LIMIT: 0.03,
    MutantCategory.FAILS_SAMPLE: 0.2,
    MutantCategory.FAILS_RANDOM_CASES: 1,
    MutantCategory.PASSES: 0.25,
}
# Together these bugs of `slips.tsv` produce every kind of statement, which mutants may not.
INJECTED_BUGS = ["tail", "half-cleared", "read-first", "short-mask"]
SAMPLE_CASES = parse_cases((PROJECT_ROOT / "corpus/curated/sample.in").read_text())
RANDOM_CASES = [generate_small_case(random.Random(seed)) for seed in range(100)]
CLASSIFICATION_TIMEOUT_SECONDS = TIME_LIMIT_SECONDS / 2


def classify_mutant(program: Program) -> MutantCategory:
    for cases, category in (
        (SAMPLE_CASES, MutantCategory.FAILS_SAMPLE),
        (RANDOM_CASES, MutantCategory.FAILS_RANDOM_CASES),
    ):
        if verdict := program.run_cases(cases, CLASSIFICATION_TIMEOUT_SECONDS).get_verdict():
            return MutantCategory.EXCEEDS_LIMIT if verdict.endswith("-limit") else category
    return MutantCategory.PASSES


def select_mutants(solver: str, mutant_count: int, seed: int, directory: Path) -> list[Path]:
    """Compiles mutants of `solver` below `directory`, and returns up to `mutant_count` of them."""
    solver_path = PROJECT_ROOT / solver
    selected_paths: list[Path] = []
    fallback_paths: list[Path] = []
    category_counts: Counter[MutantCategory] = Counter()
    for index, source in enumerate(generate_mutants(solver_path.read_text(), seed)):
        if len(selected_paths) == mutant_count:
            break
        path = write_file(directory / f"{solver_path.name}-{index}" / solver_path.name, source)
        program = Program(path)
        if not program.compile_source():
            continue
        category = classify_mutant(program)
        category_counts[category] += 1
        # Rounds halves up, unlike round().
        quota = math.floor(MAX_CATEGORY_FRACTIONS[category] * mutant_count + 0.5)
        if category_counts[category] <= quota:
            selected_paths.append(path)
        elif category is not MutantCategory.EXCEEDS_LIMIT:
            fallback_paths.append(path)
    return (selected_paths + fallback_paths)[:mutant_count]


def compile_student_solver(bug_name: str, directory: Path) -> Path:
    """Compiles `student.cpp` with `bug_name` below `directory`, and returns the source's path."""
    path = write_file(directory / bug_name / "student.cpp", build_student_source(bug_name))
    if not Program(path).compile_source():
        raise RuntimeError(f"cannot compile {path}")
    return path


def allocate_mutant_counts(total_count: int) -> dict[str, int]:
    """Divides `total_count` among the solvers in proportion to `SOLVER_FRACTIONS`."""
    counts: Counter[str] = Counter()
    for _ in range(total_count):
        next_solver = min(
            SOLVER_FRACTIONS, key=lambda solver: counts[solver] / SOLVER_FRACTIONS[solver]
        )
        counts[next_solver] += 1
    return counts
