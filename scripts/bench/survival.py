"""Runs a mutant on the standard data and, if it survives that, on the long search."""

import math
from dataclasses import dataclass, field

from .case_files import CaseFile
from .programs import Program
from .verdicts import TIME_LIMIT_SECONDS, Result, Verdict, run_file

# A standard file's timeout is this multiple of the slowest correct solver's time, rounded up.
TIMEOUT_FACTOR = 20
# A survivor runs on the extra files until the whole search has taken this much CPU time.
EXTRA_SEARCH_SECONDS = 3
# Bounds the time spent on the failure rate of a survivor that hangs.
MAX_TIMEOUTS = 2


@dataclass
class Outcome:
    program: Program
    standard_results: list[Result] = field(default_factory=list)
    # Empty unless the program survived the standard data.
    search_results: list[Result] = field(default_factory=list)

    def get_standard_verdict(self) -> Verdict:
        return self.standard_results[-1].verdict

    def list_search_failures(self) -> list[Result]:
        return [result for result in self.search_results if result.verdict != Verdict.ACCEPTED]


@dataclass(frozen=True)
class TestSuite:
    # The standard files in the order in which they run, with their timeouts in seconds.
    standard_timeouts: dict[CaseFile, int]
    search_files: list[CaseFile]
    extra_files: list[CaseFile]

    def run(self, program: Program) -> Outcome:
        outcome = Outcome(program)
        for file, timeout in self.standard_timeouts.items():
            outcome.standard_results.append(run_file(program.executable_path, file, timeout))
            if outcome.get_standard_verdict() != Verdict.ACCEPTED:
                return outcome
        outcome.search_results = self.run_search(program)
        return outcome

    def run_search(self, program: Program) -> list[Result]:
        results = []
        timeout_count = 0
        for file in self.search_files:
            results.append(run_file(program.executable_path, file, TIME_LIMIT_SECONDS))
            timeout_count += results[-1].verdict == Verdict.TIMEOUT
            if timeout_count == MAX_TIMEOUTS:
                return results

        remaining_seconds = EXTRA_SEARCH_SECONDS - sum(result.cpu_seconds for result in results)
        for file in self.extra_files:
            if remaining_seconds <= 0:
                break
            result = run_file(program.executable_path, file, timeout_seconds=1)
            remaining_seconds -= result.cpu_seconds
            # An extra file may be too large for a correct solver, so a timeout proves nothing.
            if result.verdict != Verdict.TIMEOUT:
                results.append(result)
        return results


def compute_timeouts(correct_outcomes: list[Outcome]) -> dict[CaseFile, int]:
    """Returns the timeout of each standard file, with the cheapest file first."""
    seconds_by_file: dict[CaseFile, float] = {}
    for outcome in correct_outcomes:
        for file, _, seconds, _ in outcome.standard_results:
            seconds_by_file[file] = max(seconds, seconds_by_file.get(file, 0))
    return {
        file: min(math.floor(TIMEOUT_FACTOR * seconds) + 1, TIME_LIMIT_SECONDS)
        for file, seconds in sorted(seconds_by_file.items(), key=lambda item: item[1])
    }
