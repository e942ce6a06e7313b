"""Measures the fraction of failures for which a report gives a diagnosis."""

import json
import statistics
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from .harness import (
    PROJECT_ROOT,
    Argument,
    Benchmark,
    JsonObject,
    get_seconds_excluding_builds,
    print_table,
    run_command,
    write_file,
)
from .mutants import generate_mutants

CORRECT_SOLVERS = [
    *sorted((PROJECT_ROOT / "scripts/solvers").iterdir()),
    PROJECT_ROOT / "examples/right.cpp",
    PROJECT_ROOT / "examples/right.py",
]
MUTANTS_PER_SOLVER = 60
# Many mutants are still correct. --fresh saves the seconds that each would spend on standard data.
FUZZ_OPTIONS = ("--fresh", "--cases=500", "--time-limit=1s", "--shrink-time=2s")


class Diagnosis(Enum):
    """The most specific explanation that a finding contains."""

    KNOWN_MISTAKE = auto()
    SOURCE_LINE = auto()
    MOVE = auto()
    NONE = auto()


def classify_finding(finding: JsonObject) -> Diagnosis:
    if finding["cause"]:
        return Diagnosis.KNOWN_MISTAKE
    if finding["location"] or finding["elsewhere"]:
        return Diagnosis.SOURCE_LINE
    if any(clue["label"] == "Move" for clue in finding["clues"]):
        return Diagnosis.MOVE
    return Diagnosis.NONE


def select_mutants(benchmark: Benchmark, solver: Path) -> list[Path]:
    """Writes mutants of `solver`, and returns those that compile and pass the sample."""
    mutants = generate_mutants(solver.read_text(), benchmark.seed)
    directory = benchmark.programs_directory / solver.name
    paths = [
        write_file(directory / f"{index}{solver.suffix}", source)
        for index, source in enumerate(islice(mutants, benchmark.scale_count(MUTANTS_PER_SOLVER)))
    ]
    sample_path = PROJECT_ROOT / "corpus/curated/sample.in"
    options: list[Argument] = ["--json", "--data", sample_path, "--time-limit", "300ms"]
    stdout = run_command([benchmark.holedox_path, "judge", *options, *paths])
    verdicts = [result["verdict"] for result in json.loads(stdout)["solvers"]]
    return [path for path, verdict in zip(paths, verdicts, strict=True) if verdict == "accepted"]


def fuzz_mutants(benchmark: Benchmark, solver: Path) -> Iterator[JsonObject]:
    """Yields the report on each selected mutant of `solver`, and saves it next to the mutant."""
    for path in select_mutants(benchmark, solver):
        report = benchmark.run_fuzz(path, *FUZZ_OPTIONS)
        path.with_suffix(".json").write_text(json.dumps(report, indent=2))
        yield report


def build_row(title: str, reports: list[JsonObject]) -> list[object]:
    """Returns the table row that counts the diagnoses of the first finding of each of `reports`."""
    counts = Counter(
        classify_finding(report["findings"][0]) for report in reports if report["findings"]
    )
    failure_count = counts.total()
    diagnosed_fraction = (
        f"{1 - counts[Diagnosis.NONE] / failure_count:.0%}" if failure_count else "-"
    )
    return [
        title,
        len(reports),
        failure_count,
        counts[Diagnosis.KNOWN_MISTAKE],
        counts[Diagnosis.SOURCE_LINE],
        counts[Diagnosis.MOVE],
        diagnosed_fraction,
    ]


def measure_diagnosis_rate(benchmark: Benchmark) -> None:
    """## Diagnosis rate

    Each mutant is a correct solver with one random token replaced; the solvers differ in style.
    Mutants that pass the sample are run through `fuzz --fresh --cases 500`. A failure counts as
    diagnosed if the report names a known mistake, or else a faulty line, or else a move.
    """
    rows = []
    all_reports = []
    for solver in CORRECT_SOLVERS:
        reports = list(fuzz_mutants(benchmark, solver))
        rows.append(build_row(f"`{solver.name}`", reports))
        all_reports += reports
    rows.append(build_row("All", all_reports))
    print_table("Solver | Pass the sample | Fail | Mistake | Line | Move | Diagnosed", rows)

    wrong_answer_seconds = [
        get_seconds_excluding_builds(report)
        for report in all_reports
        if any(finding["verdict"] == "wrong-answer" for finding in report["findings"])
    ]
    if wrong_answer_seconds:
        median = statistics.median(wrong_answer_seconds)
        print(f"\nThe median time to report a wrong answer is {median:.2f} s, excluding builds.")
