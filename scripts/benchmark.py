#!/usr/bin/env python3
"""Benchmarks holedox, and prints the contents of docs/performance.md.

Requires an idle Linux machine, cargo, g++ and GNU time. All inputs are generated. A whole run takes
about two hours on 2 cores, most of it to retest the patches of `fix`.
"""

import argparse
import inspect
import os
import platform
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.changes import measure_crate_overhead, measure_slowdown_detection
from bench.diagnosis import measure_diagnosis_rate
from bench.grading import measure_data_scaling, measure_grading_time
from bench.harness import PROJECT_ROOT, Benchmark, run_command
from bench.latency import measure_report_latency
from bench.mutation import measure_mutation_score
from bench.repair import measure_repair_rate
from bench.sandbox import measure_sandbox_cost
from bench.throughput import measure_fuzz_throughput, measure_library_calls, measure_solve_time

# The keys are the values of --only. Each function's docstring is printed as its section's heading
# and introduction.
SECTIONS: dict[str, Callable[[Benchmark], None]] = {
    "waiting": measure_report_latency,
    "explained": measure_diagnosis_rate,
    "fixing": measure_repair_rate,
    "mutation": measure_mutation_score,
    "fuzzing": measure_fuzz_throughput,
    "sandbox": measure_sandbox_cost,
    "crates": measure_crate_overhead,
    "slowdown": measure_slowdown_detection,
    "judging": measure_grading_time,
    "scaling": measure_data_scaling,
    "solving": measure_solve_time,
    "library": measure_library_calls,
}


def resolve_existing_path(path: str) -> Path:
    try:
        return Path(path).resolve(strict=True)
    except FileNotFoundError:
        raise argparse.ArgumentTypeError(f"{path} does not exist") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    names = list(SECTIONS)
    parser.add_argument("--only", choices=names, nargs="+", default=names, help="sections to run")
    parser.add_argument(
        "--holedox",
        type=resolve_existing_path,
        help="executable to benchmark [default: a new release build]",
    )
    parser.add_argument(
        "--baseline",
        type=resolve_existing_path,
        help="executable of a correct solver [default: a build of examples/right.cpp]",
    )
    parser.add_argument("--seed", type=int, default=1324, help="seed of all inputs and mutations")
    parser.add_argument("--scale", type=float, default=1, help="multiplier of each workload's size")
    parser.add_argument(
        "--keep",
        type=resolve_existing_path,
        help="existing directory in which to keep the generated programs",
    )
    return parser.parse_args()


def describe_machine() -> str:
    """Returns the core count, the CPU model and the version of rustc."""
    cpu_info_lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu_models = [line.split(": ")[1] for line in cpu_info_lines if line.startswith("model name")]
    cpu_model = cpu_models[0] if cpu_models else platform.machine()
    rustc_version = " ".join(run_command(["rustc", "--version"]).split()[:2])
    return f"{os.cpu_count()} cores of {cpu_model}, {rustc_version}"


def build_holedox() -> Path:
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=PROJECT_ROOT, check=True)
    return PROJECT_ROOT / "target/release/holedox"


def build_baseline(output_path: Path) -> Path:
    run_command(["g++", "-O2", "-w", PROJECT_ROOT / "examples/right.cpp", "-o", output_path])
    return output_path


def main() -> None:
    arguments = parse_arguments()
    holedox_path = arguments.holedox or build_holedox()
    if arguments.baseline:
        baseline_description = f"`{arguments.baseline.name}`"
    else:
        baseline_description = "`examples/right.cpp`, a plain BFS"
    command = f"scripts/benchmark.py --seed {arguments.seed}"
    print(f"# Performance\n\nThis page is the output of one run of `{command}`.")
    print(f"Machine: {describe_machine()}. Baseline: {baseline_description}.")

    with tempfile.TemporaryDirectory() as working_directory:
        os.chdir(working_directory)
        benchmark = Benchmark(
            holedox_path=holedox_path,
            baseline_path=arguments.baseline or build_baseline(Path(working_directory, "baseline")),
            seed=arguments.seed,
            scale=arguments.scale,
            programs_directory=arguments.keep or Path(working_directory, "programs"),
        )
        for name, run_section in SECTIONS.items():
            if name in arguments.only:
                print(f"\n{inspect.getdoc(run_section)}\n", flush=True)
                run_section(benchmark)


if __name__ == "__main__":
    main()
