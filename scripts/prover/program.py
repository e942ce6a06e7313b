"""Builds a solver and runs it under an online judge's resource limits."""

import os
import re
import resource
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from prover.puzzle import UNREACHABLE, Case, format_cases

MIB = 1 << 20
TIME_LIMIT_SECONDS = 1.0
MEMORY_LIMIT_BYTES = 64 * MIB
OUTPUT_LIMIT_BYTES = 4 * MIB
# Time and memory vary between runs, so within this factor of a limit either verdict is accepted.
TOLERANCE_FACTOR = 2
# Above the tolerance, so that a run can measurably exceed the memory limit before allocation fails.
MAX_ADDRESS_SPACE_BYTES = 2 * TOLERANCE_FACTOR * MEMORY_LIMIT_BYTES
SANITIZED_TIMEOUT_SECONDS = 10 * TIME_LIMIT_SECONDS

COMPILERS_BY_SUFFIX = {".c": "cc", ".cpp": "c++"}
JUDGE_FLAGS = ["-O2", "-w", "-DONLINE_JUDGE"]
SANITIZER_FLAGS = [
    *("-O1", "-g1", "-no-pie", "-D_GLIBCXX_ASSERTIONS", "-ftrivial-auto-var-init=pattern"),
    "-fsanitize=address,undefined,bounds-strict",
    "-fno-sanitize=shift-base,pointer-overflow,object-size,alignment,vla-bound,nonnull-attribute",
    "-fno-sanitize-recover=all",
]
SOLVER_ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:hard_rss_limit_mb=1024",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}


def run_process(
    command: Sequence[str | Path], working_directory: Path
) -> subprocess.CompletedProcess[str]:
    """Runs `command` in `working_directory` without limits, and captures its output."""
    return subprocess.run(
        command, cwd=working_directory, capture_output=True, errors="replace", check=False
    )


def get_answer_sort_key(answer: int) -> tuple[bool, int]:
    """Orders `UNREACHABLE` after every move count."""
    return answer == UNREACHABLE, answer


@dataclass(frozen=True)
class ExecutionResult:
    # The negated signal number if a signal terminated the process.
    exit_code: int
    stdout: str
    stderr: str
    cpu_seconds: float
    # 0 if unknown.
    peak_memory_bytes: int
    expected_answers: list[int]

    def get_verdict(self, limit_factor: float = 1) -> str | None:
        """Returns the failure verdict, or None if the output is correct.

        The time and memory limits are multiplied by `limit_factor`.
        """
        if len(self.stdout) > OUTPUT_LIMIT_BYTES:
            return "output-limit"
        exceeds_memory_limit = self.peak_memory_bytes > MEMORY_LIMIT_BYTES * limit_factor
        if exceeds_memory_limit or "OutOfMemoryError" in self.stderr:
            return "memory-limit"
        exceeds_time_limit = self.cpu_seconds > TIME_LIMIT_SECONDS * limit_factor
        if exceeds_time_limit or self.exit_code == -signal.SIGPROF:
            return "time-limit"
        if self.exit_code != 0:
            return "runtime-error"
        expected_output = "".join(
            f"Case {number}: {answer}\n" for number, answer in enumerate(self.expected_answers, 1)
        )
        if self.stdout.rstrip("\n") == expected_output.rstrip("\n"):
            return None
        if re.findall(r"-?\d+", self.stdout) == re.findall(r"-?\d+", expected_output):
            return "presentation"
        return "wrong-answer"

    def is_possible_verdict(self, verdict: str) -> bool:
        """Returns whether `verdict` applies under some limits within the tolerance."""
        if verdict == "time-limit":
            return self.cpu_seconds > TIME_LIMIT_SECONDS / TOLERANCE_FACTOR
        limit_factors = (1 / TOLERANCE_FACTOR, 1, TOLERANCE_FACTOR)
        return any(self.get_verdict(factor) == verdict for factor in limit_factors)

    def is_certain_verdict(self, verdict: str) -> bool:
        """Returns whether `verdict` applies at both ends of the tolerance."""
        limit_factors = (1 / TOLERANCE_FACTOR, TOLERANCE_FACTOR)
        return all(self.get_verdict(factor) == verdict for factor in limit_factors)

    def parse_answers(self) -> list[int]:
        return [int(answer) for answer in re.findall(r"Case -?\d+: (-?\d+)", self.stdout)]

    def classify_mismatches(self) -> set[str]:
        """Returns the kinds of difference between the actual and the expected answers."""
        actual_answers = self.parse_answers()
        if len(actual_answers) != len(self.expected_answers):
            return {"wrong count"}
        kinds = set()
        for actual, expected in zip(actual_answers, self.expected_answers, strict=True):
            if actual != expected:
                is_smaller = get_answer_sort_key(actual) < get_answer_sort_key(expected)
                kinds.add("too small" if is_smaller else "too large")
        return kinds or {"format only"}


class Program:
    """A solver's source file, which must not share its directory with another solver."""

    def __init__(self, source_path: Path) -> None:
        self.source_path = source_path
        self.build_directory = source_path.parent / "build"
        self.is_native = source_path.suffix in COMPILERS_BY_SUFFIX
        self.is_java = source_path.suffix == ".java"

    def compile_source(self) -> bool:
        """Makes the judge build, and returns whether compilation succeeded."""
        self.build_directory.mkdir(exist_ok=True)
        if self.is_native:
            return self.compile_native("judge", [])
        command = ["javac", "-d", "."] if self.is_java else [sys.executable, "-m", "py_compile"]
        return run_process([*command, self.source_path], self.build_directory).returncode == 0

    def compile_native(self, output_name: str, extra_flags: list[str]) -> bool:
        """Compiles C or C++ to `output_name`, and returns whether compilation succeeded."""
        compiler = COMPILERS_BY_SUFFIX[self.source_path.suffix]
        command = [compiler, *JUDGE_FLAGS, *extra_flags, str(self.source_path), "-o", output_name]
        return run_process(command, self.build_directory).returncode == 0

    @cached_property
    def sanitized_command(self) -> list[str]:
        """The command that runs the sanitized build, which is compiled on first use."""
        if not self.compile_native("sanitized", SANITIZER_FLAGS):
            raise RuntimeError(f"cannot compile {self.source_path} with sanitizers")
        return ["./sanitized"]

    def run_cases(
        self, cases: list[Case], timeout_seconds: float = TIME_LIMIT_SECONDS * TOLERANCE_FACTOR
    ) -> ExecutionResult:
        """Runs the judge build on `cases`, for at most `timeout_seconds` of CPU time."""
        if self.is_java:
            flags = [f"-Xmx{MEMORY_LIMIT_BYTES}", f"-Xss{MEMORY_LIMIT_BYTES}", "-XX:+UseSerialGC"]
            command = ["java", *flags, "-cp", ".", self.source_path.stem]
            return self.run_with_limits(command, cases, timeout_seconds, max_address_space=None)
        command = ["./judge"] if self.is_native else [sys.executable, str(self.source_path)]
        return self.run_with_limits(command, cases, timeout_seconds, MAX_ADDRESS_SPACE_BYTES)

    def run_sanitized(self, cases: list[Case]) -> ExecutionResult:
        """Runs `cases` so that an error prints a stack trace. Java and Python always print one."""
        if not self.is_native:
            return self.run_cases(cases)
        return self.run_with_limits(
            self.sanitized_command, cases, SANITIZED_TIMEOUT_SECONDS, max_address_space=None
        )

    def get_stack_trace_lines(self, cases: list[Case]) -> list[int]:
        """Runs `cases`, and returns this source's line numbers in the trace, innermost first."""
        stderr = self.run_sanitized(cases).stderr
        # After the error's trace, a sanitizer prints where the memory was declared or allocated.
        error_trace = re.split(r"is located|\nAddress ", stderr)[0]
        line_pattern = re.escape(self.source_path.name) + r'(?::|", line )(\d+)'
        line_numbers = [int(number) for number in re.findall(line_pattern, error_trace)]
        # Python prints the innermost frame last.
        return line_numbers[::-1] if self.source_path.suffix == ".py" else line_numbers

    def run_with_limits(
        self,
        command: list[str],
        cases: list[Case],
        timeout_seconds: float,
        max_address_space: int | None,
    ) -> ExecutionResult:
        """Runs `command` on `cases`, for at most `timeout_seconds` of CPU time.

        `max_address_space` is in bytes. It is None for the JVM and the sanitized build, whose
        memory is mostly not the solver's; their peak memory is then reported as unknown.
        """

        def set_limits() -> None:
            signal.setitimer(signal.ITIMER_PROF, timeout_seconds)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_STACK, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
            max_file_size = 2 * OUTPUT_LIMIT_BYTES
            resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_size, max_file_size))
            if max_address_space is not None:
                resource.setrlimit(resource.RLIMIT_AS, (max_address_space, max_address_space))

        stdin_path = self.build_directory / "stdin"
        stdout_path = self.build_directory / "stdout"
        stderr_path = self.build_directory / "stderr"
        stdin_path.write_text(format_cases(cases))
        with (
            stdin_path.open() as stdin,
            stdout_path.open("w") as stdout,
            stderr_path.open("w") as stderr,
        ):
            process = subprocess.Popen(
                command,
                cwd=self.build_directory,
                env=SOLVER_ENVIRONMENT,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                preexec_fn=set_limits,  # noqa: PLW1509 (each worker process is single-threaded)
            )
        _, wait_status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        # A child's peak RSS starts at its parent's, so only a higher value measures the child.
        parent_peak_kib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        is_memory_known = max_address_space is not None and usage.ru_maxrss > parent_peak_kib
        return ExecutionResult(
            exit_code=process.returncode,
            stdout=stdout_path.read_text(errors="replace"),
            stderr=stderr_path.read_text(errors="replace"),
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            peak_memory_bytes=usage.ru_maxrss * 1024 if is_memory_known else 0,
            expected_answers=[case.answer for case in cases],
        )
