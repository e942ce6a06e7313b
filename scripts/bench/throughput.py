"""Measures how fast cases are fuzzed and solved."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from .harness import (
    PROJECT_ROOT,
    Argument,
    Benchmark,
    get_seconds_excluding_builds,
    print_table,
    run_command,
    time_command,
    write_file,
)

ROUND_COUNT = 3
BASELINE_CASE_COUNT = 30_000
SOURCE_FUZZ_SECONDS = 5
# An input is repeated until solving it takes this long, so that start-up time is negligible.
MIN_SOLVE_SECONDS = 0.3
INPUT_TERMINATOR = "0 0 0\n"


class Workload(NamedTuple):
    title: str
    # At --scale 1.
    case_count: int
    gen_options: str


SOLVE_WORKLOADS = [
    Workload("Random boards of any size", 5000, "--family scatter"),
    Workload("Random boards up to 7x7", 20_000, "--rows 2..7 --cols 2..7 --family scatter"),
    Workload("20x20, nearly empty", 150, "--rows 20 --cols 20 --family open"),
    Workload("20x20 mazes", 5000, "--rows 20 --cols 20 --family maze"),
]


def measure_min_times(*timers: Callable[[], float]) -> list[float]:
    """Returns the minimum result of each of `timers` over `ROUND_COUNT` rounds.

    The calls are interleaved, so that drift in the machine's speed affects all timers equally.
    """
    rounds = [[timer() for timer in timers] for _ in range(ROUND_COUNT)]
    return [min(times) for times in zip(*rounds, strict=True)]


def measure_fuzz_throughput(benchmark: Benchmark) -> None:
    """## Fuzzing throughput

    Cases per second of `fuzz --fresh`, excluding builds, best of three runs. The baseline is fuzzed
    with the family `scatter`, and `right.cpp` with the default families for 5 seconds.
    """
    case_count = benchmark.scale_count(BASELINE_CASE_COUNT)
    input_path = benchmark.generate_cases(Path("scatter.in"), case_count, "--family", "scatter")
    baseline_path = benchmark.baseline_path
    baseline_options: list[Argument] = [baseline_path, "--family", "scatter", "--cases", case_count]
    duration = f"{benchmark.scale_count(SOURCE_FUZZ_SECONDS)}s"
    source_options: list[Argument] = [PROJECT_ROOT / "examples/right.cpp", "--time", duration]

    def time_fuzz_per_case(*options: Argument) -> float:
        report = benchmark.run_fuzz("--fresh", *options)
        return get_seconds_excluding_builds(report) / int(report["cases"])

    case_seconds = measure_min_times(
        lambda: time_command([baseline_path], input_path).seconds / case_count,
        lambda: time_fuzz_per_case(*baseline_options, "--jobs", 1),
        lambda: time_fuzz_per_case(*baseline_options),
        lambda: time_fuzz_per_case(*source_options, "--no-sanitize"),
        lambda: time_fuzz_per_case(*source_options),
    )
    standalone, one_core, all_cores, unsanitized, sanitized = (
        1 / seconds for seconds in case_seconds
    )
    rows = [
        ("Baseline, standalone, reading a file", standalone, ""),
        ("Baseline, fuzzed on one core", one_core, f"{one_core / standalone:.0%} of standalone"),
        ("Baseline, fuzzed on all cores", all_cores, f"{all_cores / standalone:.0%} of standalone"),
        ("`right.cpp` with `--no-sanitize`", unsanitized, ""),
        (
            "`right.cpp` with its sanitized build",
            sanitized,
            f"{sanitized / unsanitized:.0%} of `--no-sanitize`",
        ),
    ]
    print_table(
        "Solver | Cases per second | Ratio",
        ((title, f"{throughput:,.0f}", ratio) for title, throughput, ratio in rows),
    )


def time_solver(command: Sequence[Argument], input_path: Path) -> float:
    """Returns the seconds that `command` takes on `input_path`, with start-up time amortised."""
    repeat_count = int(MIN_SOLVE_SECONDS / time_command(command, input_path).seconds) + 1
    cases_text = input_path.read_text().removesuffix(INPUT_TERMINATOR)
    repeated_path = write_file("repeated.in", cases_text * repeat_count + INPUT_TERMINATOR)
    [min_seconds] = measure_min_times(lambda: time_command(command, repeated_path).seconds)
    return min_seconds / repeat_count


def measure_workload(benchmark: Benchmark, workload: Workload) -> list[str]:
    """Times the baseline and `holedox solve` on `workload`, and returns its table row."""
    case_count = benchmark.scale_count(workload.case_count)
    path = benchmark.generate_cases(Path("solve.in"), case_count, *workload.gen_options.split())
    baseline_command = [benchmark.baseline_path]
    solve_command: list[Argument] = [benchmark.holedox_path, "solve"]
    if run_command(baseline_command, path) != run_command(solve_command, path):
        raise SystemExit(
            f"`holedox solve` and {benchmark.baseline_path} give different answers "
            f"on the workload {workload.title!r}"
        )
    baseline_seconds = time_solver(baseline_command, path)
    solve_seconds = time_solver(solve_command, path)
    return [
        workload.title,
        f"{baseline_seconds / case_count * 1e6:,.2f}",
        f"{solve_seconds / case_count * 1e6:,.2f}",
        f"{baseline_seconds / solve_seconds:,.0f}x",
    ]


def measure_solve_time(benchmark: Benchmark) -> None:
    """## Solving time

    Microseconds per case for the baseline and `holedox solve`. Their answers are compared first.
    """
    rows = (measure_workload(benchmark, workload) for workload in SOLVE_WORKLOADS)
    print_table("Input | Baseline | `solve` | Speedup", rows)


def measure_library_calls(_: Benchmark) -> None:
    """## Library calls

    Microseconds per case, best of three runs. `check` generates its cases; the others get mazes.
    """
    manifest_path = PROJECT_ROOT / "Cargo.toml"
    stdout = run_command(["cargo", "bench", "--bench", "library", "--manifest-path", manifest_path])
    print_table("Call | Microseconds", (line.split("\t") for line in stdout.splitlines()))
