"""Measures the commands that teachers and problem setters use: `judge`, `audit` and `export`."""

import json
import shutil
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from .harness import PROJECT_ROOT, Argument, Benchmark, print_table, time_command, write_file
from .mutants import build_student_source

SUBMISSION_BUGS = [
    "tail",
    "stale-stones",
    "no-start-test",
    "short-mask",
    "char-steps",
    "row-zero",
    "last-column",
    "blank-line",
]
CORRECT_SUBMISSIONS_PER_BUG = 3
# Each measurement is made at a small size, and at `SIZE_FACTOR` times that size.
SMALL_SUBMISSION_COUNT = 10
SMALL_FILE_COUNT = 10
SIZE_FACTOR = 10


class GradingResult(NamedTuple):
    seconds: float
    verdicts: list[str]


class FileKind(NamedTuple):
    """The contents of each input file in a test data directory."""

    title: str
    family: str
    case_count: int


FILE_KINDS = [
    FileKind("100 random cases", "scatter", 100),
    FileKind("An open 20x20 board", "vast", 1),
]


def write_submissions(submission_count: int) -> Path:
    """Writes a class of `submission_count` submissions, and returns its directory."""
    sources = []
    for bug_name in SUBMISSION_BUGS:
        sources.append(build_student_source(bug_name))
        sources += [build_student_source()] * CORRECT_SUBMISSIONS_PER_BUG
    directory = Path(f"class-{submission_count}")
    for index, source in enumerate(islice(cycle(sources), submission_count)):
        write_file(directory / f"student{index}/main.cpp", source)
    return directory


def grade_class(benchmark: Benchmark, directory: Path, *options: Argument) -> GradingResult:
    """Judges the submissions in `directory`, writing a CSV file and feedback."""
    feedback_directory = Path(f"{directory}-feedback")
    command: list[Argument] = [benchmark.holedox_path, "judge", directory, "--json"]
    command += ["--csv", f"{directory}.csv", "--feedback", feedback_directory]
    seconds, stdout = time_command([*command, *options])
    verdicts = [result["verdict"] for result in json.loads(stdout)["solvers"]]
    feedback_count = len(list(feedback_directory.glob("*.txt")))
    if feedback_count != len(verdicts):
        raise SystemExit(
            f"{feedback_directory}: expected {len(verdicts)} feedback files, found {feedback_count}"
        )
    return GradingResult(seconds, verdicts)


def measure_grading_time(benchmark: Benchmark) -> None:
    """## Grading a class

    `holedox judge --csv --feedback` on C++ submissions, of which one in four is incorrect. The test
    data is the sample and the minimal cases that expose the known mistakes.
    """
    Path("data").mkdir()
    for file_name in ("minimal.in", "sample.in"):
        shutil.copy(PROJECT_ROOT / "corpus/curated" / file_name, "data")
    small_count = benchmark.scale_count(SMALL_SUBMISSION_COUNT)
    directories = {
        count: write_submissions(count) for count in (small_count, SIZE_FACTOR * small_count)
    }

    # A warm-up run fills the cache of precompiled headers.
    grade_class(benchmark, directories[small_count], "--data=data")
    rows = []
    for count, directory in directories.items():
        serial = grade_class(benchmark, directory, "--data=data", "--jobs=1")
        parallel = grade_class(benchmark, directory, "--data=data")
        if serial.verdicts != parallel.verdicts:
            raise SystemExit(
                f"{directory}: the verdicts are {serial.verdicts} with --jobs=1, "
                f"but {parallel.verdicts} on all cores"
            )
        ratio = parallel.seconds / serial.seconds
        rows.append([count, f"{serial.seconds:.1f} s", f"{parallel.seconds:.1f} s", f"{ratio:.2f}"])
    print_table("Submissions | `--jobs 1` | All cores | Ratio", rows)


def write_test_data(benchmark: Benchmark, kind: FileKind, file_count: int) -> Path:
    """Writes `file_count` input files of `kind` with their answers, and returns the directory."""
    directory = Path(f"{kind.family}-{file_count}")
    directory.mkdir()
    for index in range(file_count):
        path = directory / f"{index}.in"
        options: list[Argument] = ["--answers", path.with_suffix(".ans"), "--family", kind.family]
        benchmark.generate_cases(path, kind.case_count, *options, seed_offset=index)
    return directory


def measure_time_and_memory(command: list[Argument]) -> str:
    """Runs `command`, and returns its wall time and peak memory as a table cell."""
    # A child's peak RSS starts at its parent's, so the small GNU time process is the parent.
    rss_path = Path("peak-rss")
    seconds = time_command(["time", "-f", "%M", "-o", rss_path, *command]).seconds
    peak_kib = int(rss_path.read_text().split()[-1])
    return f"{seconds:.1f} s, {peak_kib / 1024:.0f} MiB"


def measure_data_scaling(benchmark: Benchmark) -> None:
    """## Scaling with test data

    Wall time and peak memory on a directory of test files, and on one with ten times as many.
    """
    small_count = benchmark.scale_count(SMALL_FILE_COUNT)
    large_count = SIZE_FACTOR * small_count
    directories_by_kind = {
        kind: [write_test_data(benchmark, kind, count) for count in (small_count, large_count)]
        for kind in FILE_KINDS
    }
    # The data directory is appended to each list of arguments.
    arguments_by_title: dict[str, list[Argument]] = {
        "judge --data": ["judge", benchmark.baseline_path, "--data"],
        "audit": ["audit"],
        "export --add": ["export", "--format=kattis", "--seed=1", "--force", "-odata.zip", "--add"],
    }
    rows = []
    for title, arguments in arguments_by_title.items():
        for kind, directories in directories_by_kind.items():
            cells = [
                measure_time_and_memory([benchmark.holedox_path, *arguments, directory])
                for directory in directories
            ]
            rows.append([f"`{title}`", kind.title, *cells])
    print_table(f"Command | File contents | {small_count} files | {large_count} files", rows)
