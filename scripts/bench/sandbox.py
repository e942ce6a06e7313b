"""Measures what the sandbox costs."""

import json
import statistics
from pathlib import Path

from .harness import (
    PROJECT_ROOT,
    Argument,
    Benchmark,
    get_seconds_excluding_builds,
    print_table,
    time_command,
    write_file,
)
from .throughput import measure_min_times

RUN_COUNT = 2000
FUZZED_CASE_COUNT = 10_000
FUZZ_ROUND_COUNT = 7
TRIVIAL_CASE = "1 2 2\n1 1\n1 2\n0\n"
TRIVIAL_SOLVER = '#include <stdio.h>\nint main(void) { puts("Case 1: 0"); }\n'


def time_run(benchmark: Benchmark, solver_path: Path, run_count: int, *options: Argument) -> float:
    """Returns the seconds for each file of `judge` on the `run_count` files in `trivial-data`."""
    command: list[Argument] = [benchmark.holedox_path, "judge", solver_path, "--json", "--jobs=1"]
    seconds, stdout = time_command([*command, "--data=trivial-data", *options])
    if json.loads(stdout)["solvers"][0]["verdict"] != "accepted":
        raise SystemExit(f"{solver_path} is not accepted: {stdout}")
    return seconds / run_count


def measure_sandbox_cost(benchmark: Benchmark) -> None:
    """## Sandbox cost

    A run is one file of `judge --jobs 1` with a trivial program, best of three. The fuzzing time is
    that of `right.cpp` on the same new cases, as the median of seven alternating runs.
    """
    run_count = benchmark.scale_count(RUN_COUNT)
    for index in range(run_count):
        write_file(f"trivial-data/{index}.in", TRIVIAL_CASE)
    solver_path = write_file("trivial-class/solver.c", TRIVIAL_SOLVER)
    unconfined, own, student = measure_min_times(
        lambda: time_run(benchmark, solver_path, run_count, "--no-sandbox"),
        lambda: time_run(benchmark, solver_path, run_count),
        lambda: time_run(benchmark, solver_path.parent, run_count),
    )

    def time_fuzzing(*options: Argument) -> float:
        source_path = PROJECT_ROOT / "examples/right.cpp"
        case_count = benchmark.scale_count(FUZZED_CASE_COUNT)
        report = benchmark.run_fuzz(source_path, "--fresh", "--cases", case_count, *options)
        return get_seconds_excluding_builds(report)

    rounds = [(time_fuzzing("--no-sandbox"), time_fuzzing()) for _ in range(FUZZ_ROUND_COUNT)]
    before, after = (statistics.median(times) for times in zip(*rounds, strict=True))
    rows = [
        (
            title,
            f"{1000 * unconfined:.2f} ms",
            f"{1000 * seconds:.2f} ms",
            f"{1000 * (seconds - unconfined):+.2f} ms",
        )
        for title, seconds in (("A run of your program", own), ("A run in a class", student))
    ]
    rows.append(("Fuzzing", f"{before:.2f} s", f"{after:.2f} s", f"{after / before - 1:+.1%}"))
    print_table("Work | `--no-sandbox` | Sandbox | Cost", rows)
