"""Derives incorrect solvers from correct ones, by mutating a token or injecting a listed bug."""

import random
import re
from collections.abc import Iterator

from .harness import TEST_PROGRAMS_DIRECTORY

# Line comments, strings and directives other than #define match first, so they are never mutated.
TOKEN_PATTERN = re.compile(
    r'''(?P<skip>//.*|\#(?!define).*|(?s:""".*?""")|".*?")'''
    r"|\w+|\+\+|--|<<|>>|&&|\|\||->|[-+*/%|&^<>=!]=|\S"
)
# A mutation replaces a token with another token of the same group.
TOKEN_GROUPS = [
    group.split()
    for group in (
        "< <= > >= == !=",
        "+ -",
        "* / %",
        "++ --",
        "+= -= |= =",
        "&& ||",
        "& | ^",
        "<< >>",
        "and or",
        "true false",
        "break continue",
        "int short char",
        "x y",
        "n m",
        "i j",
        "r c",
        "R C",
        "row col",
        "rows cols",
    )
]


def list_replacements(token: str) -> list[str]:
    """Returns the tokens that may replace `token`: a number plus or minus 1, or its group."""
    if token.isdecimal():
        number = int(token)
        return [str(adjacent) for adjacent in (number + 1, number - 1) if adjacent >= 0]
    for group in TOKEN_GROUPS:
        if token in group:
            return [replacement for replacement in group if replacement != token]
    return []


def generate_mutants(source: str, seed: int) -> Iterator[str]:
    """Yields one mutant of `source` for each replaceable token, in an order drawn from `seed`."""
    rng = random.Random(seed)
    tokens = [token for token in TOKEN_PATTERN.finditer(source) if not token["skip"]]
    rng.shuffle(tokens)
    for token in tokens:
        if replacements := list_replacements(token[0]):
            yield source[: token.start()] + rng.choice(replacements) + source[token.end() :]


def build_student_source(*bug_names: str) -> str:
    """Returns the correct `student.cpp` with the bugs `bug_names` of `slips.tsv` injected."""
    source = (TEST_PROGRAMS_DIRECTORY / "student.cpp").read_text()
    for line in (TEST_PROGRAMS_DIRECTORY / "slips.tsv").read_text().splitlines():
        bug_name, old_text, new_text, _ = line.split("\t")
        if bug_name in bug_names:
            source = source.replace(old_text, new_text, 1)
    return source
