"""Defines how each kind of statement in a report is checked, and how to falsify it as a control."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.harness import JsonObject

from prover.program import (
    TIME_LIMIT_SECONDS,
    TOLERANCE_FACTOR,
    ExecutionResult,
    Program,
    run_process,
)
from prover.puzzle import (
    DIRECTION_OFFSETS,
    EXIT,
    Case,
    Cell,
    format_cases,
    generate_smaller_inputs,
    get_neighbour,
    parse_cases,
)

# All the wording of holedox's reports that this script depends on. Keep it in sync with src/.
# The "Move" clue, and the reasons that it gives for an illegal move:
MOVE_CLUE_PATTERN = r"(?:move (\d+) of ([UDLR]+) enters|what a step onto) \((\d+),(\d+)\)(.*)"
TAIL_REASON = "where the tail still lies"
BODY_REASON = "where cell {number} of the snake lies"
STONE_REASON = "where a stone lies"
FIRST_ROW_REASON = "rows count from 1"
FIRST_COLUMN_REASON = "columns count from 1"
LAST_ROW_REASON = "the last row is {rows}"
LAST_COLUMN_REASON = "the last column is {cols}"
# The "Earlier" clue:
EARLIER_CLUE_PATTERN = (
    r"Alone, case (\d+) gets the correct answer, (-?\d+)\. After .*? it gets (-?\d+)"
)
# The (pattern, replacement) pairs that make those two clues false:
MOVE_CLUE_FALSIFICATION = ("where the tail still", "where a stone")
EARLIER_CLUE_FALSIFICATION = (r"it gets -?", "it gets 1")

SANITIZER_ERROR_PATTERN = r"runtime error: |ERROR: AddressSanitizer: |Assertion .* failed"
# A program with undefined behaviour may behave differently in each run.
ATTEMPT_COUNT = 3
NONEXISTENT_LINE = 9999
SNAKE_ON_EXIT_INPUT = "1 2 2 1 2 1 1 0 0"


@dataclass(frozen=True)
class Claim:
    """What `holedox fuzz` reported about `program`: one finding, or a pass."""

    holedox_path: Path
    program: Program
    # Whether `fuzz` ran with --exit-free.
    exit_free: bool
    # Empty for a pass.
    finding: JsonObject

    @property
    def cases(self) -> list[Case]:
        return parse_cases(self.finding["text"])

    def run_holedox(self, *arguments: str | Path) -> str:
        """Runs holedox with `arguments` in the program's directory, and returns its stdout."""
        result = run_process([self.holedox_path, *arguments], self.program.source_path.parent)
        if not result.stdout:
            raise RuntimeError(
                f"`holedox {arguments[0]}` exited with {result.returncode} and an empty stdout: "
                f"{result.stderr}"
            )
        return result.stdout

    def fetch_report(
        self, *arguments: str, time_limit_seconds: float = TIME_LIMIT_SECONDS
    ) -> JsonObject:
        """Runs the subcommand in `arguments` on the program, and returns its JSON report."""
        options = ["--json", "--jobs", "1", "--time-limit", f"{round(time_limit_seconds * 1000)}ms"]
        stdout = self.run_holedox(*arguments, self.program.source_path.name, *options)
        return dict(json.loads(stdout))

    def get_clue_texts(self, label: str) -> list[str]:
        return [clue["text"] for clue in self.finding["clues"] if clue["label"] == label]

    def with_fields(self, **fields: object) -> "Claim":
        """Returns a copy whose finding has the values `fields`."""
        return replace(self, finding=self.finding | fields)

    def substitute_in_clues(self, pattern: str, replacement: str) -> "Claim":
        """Returns a copy in whose clues `replacement` replaces each match of `pattern`."""
        clues = [
            clue | {"text": re.sub(pattern, replacement, clue["text"])}
            for clue in self.finding["clues"]
        ]
        return self.with_fields(clues=clues)


# A check yields one item for each statement of its kind in a claim: None if the statement is true,
# and otherwise an error message.
CheckResults = Iterator[str | None]


def error_unless(is_true: bool, message: str) -> str | None:
    return None if is_true else message


def has_undefined_behaviour(program: Program, cases: list[Case]) -> bool:
    """Returns whether a sanitizer reports an error, or only the sanitized build is incorrect."""
    sanitized_result = program.run_sanitized(cases)
    if re.search(SANITIZER_ERROR_PATTERN, sanitized_result.stderr):
        return True
    expected_answers = sanitized_result.expected_answers
    return (
        sanitized_result.exit_code == 0
        and sanitized_result.parse_answers() != expected_answers
        and program.run_cases(cases).parse_answers() == expected_answers
    )


def check_verdict(claim: Claim) -> CheckResults:
    """Checks that the finding's input gets the reported verdict."""
    verdict = claim.finding["verdict"]
    program = claim.program
    if verdict == "undefined-behaviour":
        is_confirmed = has_undefined_behaviour(program, claim.cases)
        yield error_unless(is_confirmed, "the sanitized build shows no undefined behaviour")
    elif not claim.finding["flaky"]:
        results = (program.run_cases(claim.cases) for _ in range(ATTEMPT_COUNT))
        if any(result.is_possible_verdict(verdict) for result in results):
            yield None
        else:
            actual_verdict = program.run_cases(claim.cases).get_verdict() or "accepted"
            yield f"the actual verdict is {actual_verdict}, not {verdict}"


def check_expected_answers(claim: Claim) -> CheckResults:
    """Checks the finding's expected answers against this script's oracle."""
    answers = [case.answer for case in claim.cases]
    reported_answers = claim.finding["expected"]
    yield error_unless(
        reported_answers == answers, f"the correct answers are {answers}, not {reported_answers}"
    )


def check_replay_command(claim: Claim) -> CheckResults:
    """Checks that the finding's replay command reproduces a failure."""
    if claim.finding["flaky"]:
        return
    command = claim.finding["replay"]
    is_timeout = claim.finding["verdict"] == "time-limit"
    if is_timeout and not claim.program.run_cases(claim.cases).is_certain_verdict("time-limit"):
        # This close to the time limit any single run may pass, so the limit is lowered.
        lower_limit = TIME_LIMIT_SECONDS / TOLERANCE_FACTOR
        command = re.sub(r"--time-limit \S+", f"--time-limit {lower_limit}s", command)
    exit_code = run_process(["sh", "-c", command], claim.program.source_path.parent).returncode
    yield error_unless(exit_code == 1, f"`{command}` exited with {exit_code}, expected 1")


def reproduces_failure(claim: Claim, original_result: ExecutionResult, cases: list[Case]) -> bool:
    """Returns whether `cases` certainly fail as the finding's input did in `original_result`."""
    finding = claim.finding
    program = claim.program
    verdict = finding["verdict"]
    if verdict == "undefined-behaviour":
        result = program.run_sanitized(cases)
        has_same_verdict = has_undefined_behaviour(program, cases)
    else:
        result = program.run_cases(cases)
        has_same_verdict = result.is_certain_verdict(verdict)
    if not has_same_verdict:
        return False
    if finding["cause"]:
        # `has_same_cause` compares the known mistakes.
        return True
    if finding["location"]:
        return program.get_stack_trace_lines(cases)[:1] == [finding["location"]["line"]]
    if verdict in ("wrong-answer", "presentation"):
        return result.classify_mismatches() >= original_result.classify_mismatches()
    return verdict.endswith("-limit") or result.exit_code == original_result.exit_code


def has_same_cause(claim: Claim, cases: list[Case]) -> bool:
    """Returns whether `cases` get the finding's verdict and known mistake.

    This check runs `holedox replay`, since only holedox assigns known mistakes to failures.
    """
    if not claim.finding["causes"]:
        return True
    (claim.program.source_path.parent / "smaller.in").write_text(format_cases(cases))
    findings = claim.fetch_report("replay", "smaller.in")["findings"]
    return any(
        finding["verdict"] == claim.finding["verdict"]
        and finding["cause"] == claim.finding["cause"]
        for finding in findings
    )


def check_minimality(claim: Claim) -> CheckResults:
    """Checks that no single shrink step of a `minimal` finding preserves the failure."""
    if not claim.finding["minimal"]:
        return
    if claim.finding["verdict"] == "undefined-behaviour":
        original_result = claim.program.run_sanitized(claim.cases)
    else:
        original_result = claim.program.run_cases(claim.cases)
    for cases in generate_smaller_inputs(claim.cases):
        attempts = (reproduces_failure(claim, original_result, cases) for _ in range(ATTEMPT_COUNT))
        if all(attempts) and has_same_cause(claim, cases):
            yield f"a smaller input has the same failure: {' '.join(format_cases(cases).split())}"
            return
    yield None


def is_original_case_exit_free(claim: Claim) -> bool:
    """Returns whether the snake is known not to have covered the exit before shrinking."""
    if claim.exit_free:
        return True
    case_id = claim.finding["id"]
    if not case_id:
        return False
    original_case = parse_cases(claim.run_holedox("gen", "--id", case_id))[0]
    return EXIT not in original_case.snake


def check_exit_free(claim: Claim) -> CheckResults:
    """Checks that shrinking did not move a snake onto the exit."""
    if is_original_case_exit_free(claim):
        is_exit_free = all(EXIT not in case.snake for case in claim.cases)
        yield error_unless(is_exit_free, "shrinking moved a snake onto the exit")


def get_illegal_move_reason(case: Case, cell: Cell) -> str | None:
    """Returns the report's reason why the head cannot enter `cell`, or None if it can."""
    row, col = cell
    if cell == case.snake[-1]:
        return TAIL_REASON
    if cell in case.snake:
        return BODY_REASON.format(number=case.snake.index(cell) + 1)
    if cell in case.stones:
        return STONE_REASON
    if row < 1:
        return FIRST_ROW_REASON
    if col < 1:
        return FIRST_COLUMN_REASON
    if row > case.rows:
        return LAST_ROW_REASON.format(rows=case.rows)
    if col > case.cols:
        return LAST_COLUMN_REASON.format(cols=case.cols)
    return None


@dataclass(frozen=True)
class IllegalMove:
    """A "Move" clue: after `legal_moves`, one of `directions` enters `cell` illegally."""

    legal_moves: str
    directions: str
    cell: Cell
    # The rest of the clue, which must contain the reason.
    explanation: str

    def applies_to(self, case: Case) -> bool:
        for direction in self.legal_moves:
            head = get_neighbour(case.snake[0], direction)
            if not case.is_free(head):
                return False
            case = case.move_head(head)
        next_cells = [get_neighbour(case.snake[0], direction) for direction in self.directions]
        reason = get_illegal_move_reason(case, self.cell)
        if self.cell not in next_cells or reason is None:
            return False
        return re.search(rf"{reason}\b", self.explanation) is not None


def parse_illegal_move(clue_text: str) -> IllegalMove | None:
    """Returns the illegal move that `clue_text` describes, or None if it describes none."""
    match = re.search(MOVE_CLUE_PATTERN, clue_text)
    if not match:
        return None
    move_number, route, row, col, explanation = match.groups()
    cell = (int(row), int(col))
    if not route:
        # Without a route, the clue is about the first move, in any direction.
        return IllegalMove("", "".join(DIRECTION_OFFSETS), cell, explanation)
    move_index = int(move_number) - 1
    return IllegalMove(route[:move_index], route[move_index : move_index + 1], cell, explanation)


def check_move_clues(claim: Claim) -> CheckResults:
    """Checks that each reported illegal move applies to a case that gets an incorrect answer."""
    for clue_text in claim.get_clue_texts("Move"):
        illegal_move = parse_illegal_move(clue_text)
        if illegal_move is None:
            continue
        actual_answers = claim.program.run_cases(claim.cases).parse_answers()
        is_confirmed = any(
            actual_answer != case.answer and illegal_move.applies_to(case)
            for case, actual_answer in zip(claim.cases, actual_answers, strict=False)
        )
        yield error_unless(is_confirmed, f"the clue applies to no failing case: {clue_text}")


def check_earlier_clues(claim: Claim) -> CheckResults:
    """Checks the answers reported for a case that fails only after the preceding cases."""
    for clue_text in claim.get_clue_texts("Earlier"):
        match = re.search(EARLIER_CLUE_PATTERN, clue_text)
        if not match:
            yield f"the clue does not match EARLIER_CLUE_PATTERN: {clue_text}"
            continue
        case_number, isolated_answer, batched_answer = map(int, match.groups())
        case_index = case_number - 1
        case = claim.cases[case_index]
        isolated_answers = claim.program.run_cases([case]).parse_answers()
        batched_answers = claim.program.run_cases(claim.cases).parse_answers()
        actual = [case.answer, *isolated_answers, *batched_answers[case_index : case_index + 1]]
        yield error_unless(
            actual == [isolated_answer, isolated_answer, batched_answer],
            f"the expected, isolated and batched answers are {actual}: {clue_text}",
        )


def check_stack_trace(claim: Claim, *keys: str) -> CheckResults:
    """Checks that the finding's locations `keys` occur in the stack trace, innermost first."""
    if not all(claim.finding.get(key) for key in keys):
        return
    locations = [claim.finding[key] for key in keys]
    trace_lines = claim.program.get_stack_trace_lines(claim.cases)
    # `in` consumes the iterator, so each line must come after the previous one.
    remaining_lines = iter(trace_lines)
    is_subsequence = all(
        location["file"] == claim.program.source_path.name and location["line"] in remaining_lines
        for location in locations
    )
    yield error_unless(is_subsequence, f"the stack trace {trace_lines} lacks {locations}")


def check_judge_accepts(claim: Claim) -> CheckResults:
    """Checks that `holedox judge` accepts a program that `holedox fuzz` passed."""
    options = ["--exit-free"] if claim.exit_free else []
    time_limit_seconds = TIME_LIMIT_SECONDS * TOLERANCE_FACTOR
    report = claim.fetch_report("judge", *options, time_limit_seconds=time_limit_seconds)
    [result] = report["solvers"]
    verdict = result["verdict"]
    yield error_unless(verdict == "accepted", f"`fuzz` passed, but `judge` reports {verdict}")


def falsify_pass(claim: Claim) -> Claim:
    """Replaces the program with one that prints nothing."""
    path = claim.program.source_path.with_name("no_output.py")
    path.write_text("pass\n")
    return replace(claim, program=Program(path))


def falsify_replay_command(claim: Claim) -> Claim:
    """Makes the replay command run the built-in `bfs`, which is correct."""
    command = claim.finding["replay"].replace(claim.program.source_path.name, "bfs")
    return claim.with_fields(replay=command)


def falsify_line(claim: Claim, key: str) -> Claim:
    """Moves the finding's location `key` to a line that does not exist."""
    return claim.with_fields(**{key: claim.finding[key] | {"line": NONEXISTENT_LINE}})


@dataclass(frozen=True)
class StatementKind:
    check: Callable[[Claim], CheckResults]
    # Makes a true claim false: a negative control, which shows that `check` can fail.
    falsify: Callable[[Claim], Claim]


PASS_STATEMENTS = {"judge accepts": StatementKind(check_judge_accepts, falsify_pass)}
FINDING_STATEMENTS = {
    "verdict": StatementKind(
        check_verdict, lambda claim: claim.with_fields(verdict="presentation")
    ),
    "expected": StatementKind(
        check_expected_answers, lambda claim: claim.with_fields(expected=[0] * len(claim.cases))
    ),
    "replay": StatementKind(check_replay_command, falsify_replay_command),
    "minimal": StatementKind(
        check_minimality, lambda claim: claim.with_fields(text=format_cases(claim.cases * 2))
    ),
    "exit free": StatementKind(
        check_exit_free, lambda claim: claim.with_fields(text=SNAKE_ON_EXIT_INPUT)
    ),
    "move clue": StatementKind(
        check_move_clues, lambda claim: claim.substitute_in_clues(*MOVE_CLUE_FALSIFICATION)
    ),
    "earlier clue": StatementKind(
        check_earlier_clues, lambda claim: claim.substitute_in_clues(*EARLIER_CLUE_FALSIFICATION)
    ),
    "location": StatementKind(
        lambda claim: check_stack_trace(claim, "location"),
        lambda claim: falsify_line(claim, "location"),
    ),
    "caller": StatementKind(
        lambda claim: check_stack_trace(claim, "location", "caller"),
        lambda claim: falsify_line(claim, "caller"),
    ),
}
