"""Measures the time from starting `holedox fuzz` to its report."""

import re
import statistics
import time
from itertools import islice
from pathlib import Path

from .harness import PROJECT_ROOT, TEST_PROGRAMS_DIRECTORY, Benchmark, print_table, write_file
from .mutants import build_student_source

WRONG_ANSWER_BUGS = [
    "tail",
    "row-zero",
    "last-column",
    "short-mask",
    "half-cleared",
    "exit-first",
    "char-steps",
]
EDIT_COUNT = 9
# Simulates the time that a user takes to edit the source after the first run.
EDIT_DELAY_SECONDS = 10
ALL_HEADERS_INCLUDE = "#include <bits/stdc++.h>\n"


def write_student_solver(bug_name: str) -> Path:
    """Writes `student.cpp` with the bug `bug_name` injected, and returns the path."""
    return write_file(f"{bug_name}.cpp", build_student_source(bug_name))


def write_resized_solver(file_name: str, capacity: int) -> Path:
    """Writes the solver `file_name` with `capacity` in its first `#define`; returns the path."""
    source = (PROJECT_ROOT / "scripts/solvers" / file_name).read_text()
    return write_file(file_name, re.sub(r"(#define \w+) \d+", rf"\1 {capacity}", source, count=1))


def measure_fault(benchmark: Benchmark, title: str, paths: list[Path]) -> list[str]:
    """Fuzzes each of `paths`, and returns a table row with the verdicts and the median time."""
    reports = [benchmark.run_fuzz(path) for path in paths]
    findings = [finding for report in reports for finding in report["findings"]]
    verdicts = sorted({f"`{finding['verdict']}`" for finding in findings})
    if not all(report["findings"] for report in reports):
        verdicts.append("not detected")
    median_seconds = statistics.median(report["wall_seconds"] for report in reports)
    return [title, ", ".join(verdicts), f"{median_seconds:.1f}"]


def measure_report_latency(benchmark: Benchmark) -> None:
    """## Report latency

    Wall time of `holedox fuzz SOURCE` with default options, including shrinking and diagnosis.
    """
    paths_by_title = {
        f"Wrong answer (median of {len(WRONG_ANSWER_BUGS)})": [
            write_student_solver(bug_name) for bug_name in WRONG_ANSWER_BUGS
        ],
        "Infinite loop, with a time limit of 5 s": [write_student_solver("hang")],
        "Too slow: C++ with a set of states": [PROJECT_ROOT / "examples/too_slow.cpp"],
        "Too slow: Python with a list of states": [
            TEST_PROGRAMS_DIRECTORY / "misjudged/visited_in_a_list.py"
        ],
        "Too slow: Python with a table for each case": [
            TEST_PROGRAMS_DIRECTORY / "misjudged/table_for_each_case.py"
        ],
        "Too much memory: a set of whole bodies": [TEST_PROGRAMS_DIRECTORY / "set_of_bodies.cpp"],
        "Overflow: a circular queue of 32,768 states": [
            write_resized_solver("ring_queue.c", 32_768)
        ],
        "Overflow: a pool of 550,000 states": [write_resized_solver("hashed_pool.c", 550_000)],
    }
    faults = islice(paths_by_title.items(), benchmark.scale_count(len(paths_by_title)))
    rows = (measure_fault(benchmark, title, paths) for title, paths in faults)
    print_table("Fault | Verdict | Seconds", rows)
    measure_rerun_latency(benchmark)


def time_edited_source(benchmark: Benchmark, includes: str, edit_index: int) -> float:
    """Returns the seconds to fuzz an incorrect source that `edit_index` makes unique."""
    source = f"{includes}{build_student_source('tail')}// Edit {edit_index}\n"
    return float(benchmark.run_fuzz(write_file("edited.cpp", source))["wall_seconds"])


def measure_rerun_latency(benchmark: Benchmark) -> None:
    """Prints the latency after an edit, with and without `<bits/stdc++.h>`, on a warm cache."""
    time_edited_source(benchmark, "", 0)
    time_edited_source(benchmark, ALL_HEADERS_INCLUDE, 0)
    time.sleep(benchmark.scale_count(EDIT_DELAY_SECONDS))

    plain_seconds = []
    all_headers_seconds = []
    for edit_index in range(1, benchmark.scale_count(EDIT_COUNT) + 1):
        plain_seconds.append(time_edited_source(benchmark, "", edit_index))
        all_headers_seconds.append(time_edited_source(benchmark, ALL_HEADERS_INCLUDE, edit_index))
    plain_median = statistics.median(plain_seconds)
    all_headers_median = statistics.median(all_headers_seconds)
    ratio = all_headers_median / plain_median
    print(
        f"\nAfter a source edit, a wrong answer is reported in {plain_median:.2f} s, and with\n"
        f"`<bits/stdc++.h>` in {all_headers_median:.2f} s: {ratio:.2f} times as long."
    )
