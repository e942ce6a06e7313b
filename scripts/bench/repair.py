"""Measures how many incorrect solvers `holedox fix` repairs, and how long it takes."""

import json
import random
import statistics
from dataclasses import dataclass
from pathlib import Path

from .harness import TEST_PROGRAMS_DIRECTORY, Benchmark, print_table, time_command, write_file

# Each half has correct solvers, and a `bugs.tsv` of the bugs to inject into them.
REPAIR_DIRECTORY = TEST_PROGRAMS_DIRECTORY / "repair"
GROUP_TITLES = {
    "typo": "One-token typos in C++",
    "natural": "Natural bugs in C, C++ and Python",
    "contest": "Bugs of contest solutions, one or two each",
}
DEFAULT_SEARCH_SECONDS = 120
MIN_SEARCH_SECONDS = 15
# Together, over 100 times the cases of a validation. Each run starts with the hardest families, so
# many short runs find more than one long run.
RETEST_RUN_COUNT = 40
RETEST_CASES_PER_RUN = 10_000


@dataclass(frozen=True)
class BuggyProgram:
    group: str
    path: Path
    correct_source: str


@dataclass(frozen=True)
class FixResult:
    program: BuggyProgram
    outcome: str
    seconds: float
    patched_source: str

    def is_original_restored(self) -> bool:
        """Returns whether the patch gives the correct solver again, apart from whitespace."""
        return "".join(self.patched_source.split()) == "".join(self.program.correct_source.split())


def write_buggy_programs(benchmark: Benchmark, half: str) -> list[BuggyProgram]:
    """Injects each bug of `half` into its solver. In a field, ¶ is a newline and → is a tab."""
    directory = REPAIR_DIRECTORY / half
    sources: dict[tuple[str, str, str], str] = {}
    for line in (directory / "bugs.tsv").read_text().splitlines()[1:]:
        fields = [field.replace("¶", "\n").replace("→", "\t") for field in line.split("\t")]
        file_name, bug_name, group, correct_text, buggy_text = fields
        source = sources.get((file_name, bug_name, group), (directory / file_name).read_text())
        if correct_text not in source:
            raise SystemExit(f"{directory / file_name} lacks the text of the bug {bug_name}")
        sources[file_name, bug_name, group] = source.replace(correct_text, buggy_text, 1)
    return [
        BuggyProgram(
            group,
            write_file(benchmark.programs_directory / "fix" / bug_name / file_name, source),
            (directory / file_name).read_text(),
        )
        for (file_name, bug_name, group), source in sources.items()
    ]


def run_fix(benchmark: Benchmark, program: BuggyProgram) -> FixResult:
    search_seconds = max(
        MIN_SEARCH_SECONDS, round(DEFAULT_SEARCH_SECONDS * min(benchmark.scale, 1))
    )
    options = ["--json", "--time", f"{search_seconds}s"]
    seconds, stdout = time_command([benchmark.holedox_path, "fix", program.path, *options])
    write_file(program.path.with_suffix(".json"), stdout)
    report = json.loads(stdout)
    return FixResult(program, report["outcome"], seconds, report["source"])


def fails_retest(benchmark: Benchmark, result: FixResult) -> bool:
    """Fuzzes the patched source on seeds that `fix` did not use."""
    path = write_file(
        result.program.path.parent / "patched" / result.program.path.name, result.patched_source
    )
    reports = (
        benchmark.run_fuzz(path, "--fresh", "--cases", RETEST_CASES_PER_RUN, seed_offset=offset)
        for offset in range(benchmark.scale_count(RETEST_RUN_COUNT))
    )
    return any(report["outcome"] != "passed" for report in reports)


def measure_group(benchmark: Benchmark, title: str, programs: list[BuggyProgram]) -> list[object]:
    """Runs `fix` on a sample of `programs`, and returns the group's table row."""
    sample_size = min(len(programs), benchmark.scale_count(len(programs)))
    sample = random.Random(benchmark.seed).sample(programs, sample_size)
    results = [run_fix(benchmark, program) for program in sample]
    repairs = [result for result in results if result.outcome == "mended"]
    seconds = [result.seconds for result in repairs]
    other_repairs = [result for result in repairs if not result.is_original_restored()]
    return [
        title,
        len(results),
        len(repairs),
        sum(result.outcome == "improved" for result in results),
        f"{statistics.median(seconds):.1f} s" if seconds else "-",
        f"{max(seconds):.1f} s" if seconds else "-",
        len(other_repairs),
        sum(fails_retest(benchmark, result) for result in other_repairs),
    ]


def measure_repair_rate(benchmark: Benchmark) -> None:
    """## Repair rate

    `fix` runs with its defaults on the programs of `tests/programs/repair/held_out`. They and their
    bugs are model-written, apart from the operators and before them, and `fix` was tuned only on
    the other half. Times cover the whole command for the programs that are `mended`. A patch that
    does not restore the correct solver's text is retested: `fuzz --fresh` runs it on 10,000 cases
    of each of 40 other seeds. A default validation has 3,000 cases, and up to 200 variations of
    each failed input.
    """
    programs = write_buggy_programs(benchmark, "held_out")
    print_table(
        "Group | Programs | `mended` | `improved` | Median | Slowest | Retested | Fail retest",
        (
            measure_group(
                benchmark, title, [program for program in programs if program.group == group]
            )
            for group, title in GROUP_TITLES.items()
        ),
    )
