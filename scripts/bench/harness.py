"""Runs and times commands, and prints Markdown tables."""

import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

PROJECT_ROOT = Path(__file__).resolve().parents[2]
TEST_PROGRAMS_DIRECTORY = PROJECT_ROOT / "tests/programs"

Argument = str | int | Path
JsonObject = dict[str, Any]


class TimedOutput(NamedTuple):
    seconds: float
    stdout: str


def run_command(command: Sequence[Argument], stdin_path: Path | None = None) -> str:
    """Runs `command` with `stdin_path` as its stdin, and returns its stdout.

    Exits if the command fails. Exit statuses 1 (a finding) and 2 (undecided) are not failures if
    the command printed a report, since many of the benchmark's solvers are incorrect on purpose.
    """
    arguments = [str(argument) for argument in command]
    with open(stdin_path or os.devnull) as stdin:
        result = subprocess.run(arguments, stdin=stdin, capture_output=True, text=True, check=False)
    has_report = result.returncode in (1, 2) and result.stdout
    if result.returncode != 0 and not has_report:
        command_line = " ".join(arguments)
        raise SystemExit(f"`{command_line}` exited with {result.returncode}: {result.stderr}")
    return result.stdout


def time_command(command: Sequence[Argument], stdin_path: Path | None = None) -> TimedOutput:
    """Runs `command` as `run_command` does, and also returns its wall time."""
    start_time = time.perf_counter()
    stdout = run_command(command, stdin_path)
    return TimedOutput(time.perf_counter() - start_time, stdout)


def print_table(header: str, rows: Iterable[Sequence[object]]) -> None:
    """Prints each of `rows` as soon as it is computed. `header` has `|` between column titles."""
    print(f"| {header} |\n|---|" + "---:|" * header.count("|"))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def write_file(path: Path | str, text: str) -> Path:
    """Writes `text` to `path`, creating its parent directories, and returns the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@dataclass(frozen=True)
class Benchmark:
    """The settings that all sections share."""

    holedox_path: Path
    # The executable of a correct solver, which holedox's speed is compared with.
    baseline_path: Path
    seed: int
    scale: float
    # Where the mutants and the programs with injected bugs are written.
    programs_directory: Path

    def scale_count(self, count: int) -> int:
        """Returns `count` multiplied by `--scale`, rounded up."""
        return math.ceil(count * self.scale)

    def generate_cases(
        self, path: Path, case_count: int, *options: Argument, seed_offset: int = 0
    ) -> Path:
        """Writes `case_count` cases to `path` with `holedox gen`, and returns `path`."""
        seed = self.seed + seed_offset
        run_command(
            [self.holedox_path, "gen", "--seed", seed, "--cases", case_count, "-o", path, *options]
        )
        return path

    def run_fuzz(self, *options: Argument, seed_offset: int = 0) -> JsonObject:
        """Runs `holedox fuzz` with `options` and an empty corpus, and returns its JSON report.

        Adds the key `wall_seconds`, the wall time of the whole command.
        """
        seed = self.seed + seed_offset
        with tempfile.TemporaryDirectory() as corpus_directory:
            command: list[Argument] = [self.holedox_path, "fuzz", "--json", "--seed", seed]
            seconds, stdout = time_command([*command, "--corpus", corpus_directory, *options])
        return {**json.loads(stdout), "wall_seconds": seconds}


def get_seconds_excluding_builds(report: JsonObject) -> float:
    """Returns the duration of the fuzz run in `report`, minus the time spent waiting for builds."""
    return float(report["seconds"] - report["waited_for_builds"])
