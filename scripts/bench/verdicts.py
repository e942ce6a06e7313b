"""Runs an executable on one file under the judge's limits, without holedox's overhead."""

import os
import resource
import signal
import subprocess
from enum import Enum
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from .case_files import CaseFile

TIME_LIMIT_SECONDS = 5
MEMORY_LIMIT_KIB = 64 << 10
MAX_OUTPUT_BYTES = 1 << 16


class Verdict(Enum):
    ACCEPTED = "accepted"
    WRONG_ANSWER = "wrong answer"
    CRASH = "crash"
    TIMEOUT = "timeout"
    MEMORY_LIMIT = "memory limit"


class Result(NamedTuple):
    file: CaseFile
    verdict: Verdict
    cpu_seconds: float
    # The indices of the cases with a wrong answer, if the verdict is WRONG_ANSWER.
    wrong_indices: list[int]


def find_wrong_indices(file: CaseFile, output: bytes) -> list[int]:
    """Returns the indices of the lines that differ. Surplus lines count against the last case."""
    line_pairs = enumerate(zip_longest(file.read_expected_lines(), output.splitlines()))
    indices = (index for index, (expected, actual) in line_pairs if expected != actual)
    return sorted({min(index, file.case_count - 1) for index in indices})


def run_file(executable_path: Path, file: CaseFile, timeout_seconds: int) -> Result:
    """Runs the executable on `file`. The timeout counts CPU time, so load does not affect it."""
    with (
        file.input_path.open() as stdin,
        subprocess.Popen(
            [executable_path], stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process,
    ):
        # A preexec_fn would be unsafe with threads, and would rule out vfork.
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (timeout_seconds, timeout_seconds + 1))
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        assert process.stdout
        output = process.stdout.read(MAX_OUTPUT_BYTES)
        process.stdout.close()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)

    # On Linux, a child's peak memory starts at that of its parent.
    memory_limit = max(MEMORY_LIMIT_KIB, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    wrong_indices = []
    if process.returncode == -signal.SIGXCPU:
        verdict = Verdict.TIMEOUT
    elif usage.ru_maxrss > memory_limit:
        verdict = Verdict.MEMORY_LIMIT
    elif process.returncode not in (0, -signal.SIGPIPE):
        verdict = Verdict.CRASH
    else:
        wrong_indices = find_wrong_indices(file, output)
        verdict = Verdict.WRONG_ANSWER if wrong_indices else Verdict.ACCEPTED
    return Result(file, verdict, usage.ru_utime + usage.ru_stime, wrong_indices)
