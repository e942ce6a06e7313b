"""Measures the checks that CI runs on a change to a Cargo project."""

import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .harness import PROJECT_ROOT, Argument, Benchmark, print_table, run_command, time_command
from .throughput import measure_min_times

COMPARISON_COUNT = 50
BUSY_LOOP_COUNT = 2
SEARCH_CALL = "        let answer ="
EXTRA_SEARCH = "        std::hint::black_box(snake::count_min_moves(&case));\n"


def copy_example_crate(name: str) -> Path:
    source_path = PROJECT_ROOT / "examples/snake"
    return Path(shutil.copytree(source_path, name, ignore=shutil.ignore_patterns("target")))


def measure_crate_overhead(benchmark: Benchmark) -> None:
    """## Cargo projects

    Wall time on the unchanged crate `examples/snake` and on its executable, best of three runs.
    """
    crate_path = copy_example_crate("unchanged")
    manifest_path = crate_path / "Cargo.toml"
    build_command: list[Argument] = ["cargo", "build", "--release", "--target-dir=built"]
    run_command([*build_command, "--manifest-path", manifest_path])

    def measure_command(arguments: str) -> list[str]:
        command: list[Argument] = [benchmark.holedox_path, *arguments.split()]
        executable_seconds, crate_seconds = measure_min_times(
            lambda: time_command([*command, "built/release/snake"]).seconds,
            lambda: time_command([*command, crate_path]).seconds,
        )
        times = (executable_seconds, crate_seconds, crate_seconds - executable_seconds)
        return [f"`{arguments}`", *(f"{seconds:.2f} s" for seconds in times)]

    commands = ["replay standard:sample", "judge", "fuzz --seed 1 --cases 1000"]
    print_table("Command | Executable | Crate | Difference", map(measure_command, commands))


@contextmanager
def run_busy_loops() -> Iterator[None]:
    command = [sys.executable, "-c", "while True: pass"]
    processes = [subprocess.Popen(command) for _ in range(BUSY_LOOP_COUNT)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def measure_slowdown_detection(benchmark: Benchmark) -> None:
    """## Slowdown detection

    `judge NEW --baseline examples/snake` beside two busy loops, with the default threshold of 1.5.
    """
    baseline_path = copy_example_crate("old")
    slow_path = copy_example_crate("slow")
    main_path = slow_path / "src/main.rs"
    main_path.write_text(main_path.read_text().replace(SEARCH_CALL, EXTRA_SEARCH + SEARCH_CALL))

    def measure_solver(title: str, path: Path) -> list[str]:
        command: list[Argument] = [benchmark.holedox_path, "judge", path, "--json"]
        count = benchmark.scale_count(COMPARISON_COUNT)
        outputs = [time_command([*command, "--baseline", baseline_path]) for _ in range(count)]
        results = [json.loads(output.stdout)["baseline"] for output in outputs]
        failure_count = sum(result["outcome"] == "failed" for result in results)
        ratios = [result["time_ratio"] for result in results]
        return [
            title,
            f"{failure_count} of {count}",
            f"{min(ratios):.2f} to {max(ratios):.2f}",
            f"{statistics.median(output.seconds for output in outputs):.1f} s",
        ]

    with run_busy_loops():
        rows = [
            measure_solver("The baseline itself", baseline_path),
            measure_solver("Each case solved twice", slow_path),
        ]
    print_table("NEW | Fails | Measured ratio | Median time", rows)
