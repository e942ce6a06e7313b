"""Writes the standard data, and the files of the long search that its survivors are run on."""

import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .harness import Argument, Benchmark, run_command, write_file

# The seed of the data that `holedox judge` uses.
STANDARD_SEED = 1
# A solver need not handle more cases or BFS states than a standard file holds.
MAX_FILE_CASES = 300
MAX_FILE_STATES = 2_500_000
# `gen` is called with a doubling case count, so that few costly cases are generated in vain.
FIRST_BATCH_SIZE = 100
# The fraction of a profile's cases for the families that are slow to generate.
FAMILY_SHARES = {"guided": 0.6, "longest": 0.02, "tuned": 0.1}


class Profile(NamedTuple):
    """Options of `gen`, and the number of cases and BFS states at which a family's cases end."""

    options: str
    max_cases: int
    max_states: float


LARGE_OPTIONS = "--rows 12..20 --cols 12..20 --length 6..8"
PROFILES = [
    Profile("--rows 2..6 --cols 2..6", 21_000, 2_000_000),
    Profile("--rows 4..9 --cols 4..9 --length 7..8", 6_000, 1_500_000),
    Profile("", 6_000, 2_000_000),
    Profile(LARGE_OPTIONS, 1_000, 4_000_000),
]
# Large cases for the solvers that visit few of the states.
EXTRA_PROFILE = Profile(LARGE_OPTIONS, 3_000, math.inf)
EXTRA_FILE_CASES = 100


class Case(NamedTuple):
    text: str
    answer: str
    state_count: int


@dataclass(frozen=True)
class CaseFile:
    family: str
    input_path: Path
    case_count: int

    def read_expected_lines(self) -> list[bytes]:
        return self.input_path.with_suffix(".out").read_bytes().splitlines()


def read_case_texts(path: Path) -> list[str]:
    """Returns the cases of a file in the judge's layout, where a blank line ends each case."""
    return path.read_text().split("\n\n")[:-1]


def write_case_texts(path: Path, texts: list[str]) -> None:
    write_file(path, "\n\n".join([*texts, "0 0 0\n"]))


def export_standard_data(benchmark: Benchmark, directory: Path) -> list[CaseFile]:
    options: list[Argument] = ["--format", "plain", "--seed", STANDARD_SEED, "-o", directory]
    run_command([benchmark.holedox_path, "export", *options])
    paths = sorted(directory.glob("*.in"))
    return [CaseFile("standard", path, len(read_case_texts(path))) for path in paths]


def list_families(benchmark: Benchmark) -> list[str]:
    listing = run_command([benchmark.holedox_path, "list"])
    section = listing.split("Families:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", section, re.MULTILINE)


def generate_cases(
    benchmark: Benchmark, family: str, profile: Profile, batch_path: Path
) -> Iterator[Case]:
    """Yields cases of `family` until a limit of `profile` is reached."""
    rng = random.Random(f"{benchmark.seed} {family} {profile}")
    remaining_cases = math.ceil(profile.max_cases * benchmark.scale * FAMILY_SHARES.get(family, 1))
    remaining_states = profile.max_states * benchmark.scale
    batch_size = FIRST_BATCH_SIZE
    while remaining_cases > 0:
        batch_size = min(batch_size, remaining_cases)
        options = ["--family", family, *profile.options.split()]
        seed_offset = rng.randrange(1 << 16, 1 << 48)
        benchmark.generate_cases(batch_path, batch_size, *options, seed_offset=seed_offset)
        solve_options = ["--states"] if math.isfinite(profile.max_states) else []
        solution = run_command([benchmark.holedox_path, "solve", batch_path, *solve_options])
        results = re.findall(r"Case \d+: (\S+)(?:\nStates: (\d+))?", solution)
        for text, (answer, states) in zip(read_case_texts(batch_path), results, strict=True):
            case = Case(text, answer, int(states or 0))
            yield case
            remaining_states -= case.state_count
            if remaining_states <= 0:
                return
        remaining_cases -= batch_size
        batch_size *= 2


def take_file_cases(cases: Iterator[Case], max_cases: int) -> list[Case]:
    selected = []
    state_count = 0
    for case in islice(cases, max_cases):
        selected.append(case)
        state_count += case.state_count
        if state_count >= MAX_FILE_STATES:
            break
    return selected


def write_search_files(
    benchmark: Benchmark, family: str, profile: Profile, directory: Path
) -> list[CaseFile]:
    """Writes the cases of `family` and `profile` into the new `directory`."""
    directory.mkdir(parents=True)
    cases = generate_cases(benchmark, family, profile, directory / "batch.in")
    max_cases = EXTRA_FILE_CASES if profile == EXTRA_PROFILE else MAX_FILE_CASES
    files: list[CaseFile] = []
    while selected := take_file_cases(cases, max_cases):
        input_path = directory / f"{len(files)}.in"
        write_case_texts(input_path, [case.text for case in selected])
        lines = [f"Case {number}: {case.answer}\n" for number, case in enumerate(selected, 1)]
        write_file(input_path.with_suffix(".out"), "".join(lines))
        files.append(CaseFile(family, input_path, len(selected)))
    return files
