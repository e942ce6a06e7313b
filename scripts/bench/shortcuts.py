"""Applies the shortcuts of `scripts/shortcuts/SOLVER.toml` to a correct solver.

The table `sites` maps a name to pairs of an old text, which occurs once in the solver, and its
replacement. In a replacement, `$old` is the old text, and `$code` is what a shortcut supplies.

In a table `shortcuts.NAME`, a string is the code for the site of that name. A pair of integers is
the inclusive range of a parameter, which the code refers to as `$parameter`.
"""

import math
import random
import tomllib
from collections.abc import Iterator
from pathlib import Path
from string import Template

from .harness import PROJECT_ROOT, JsonObject

SHORTCUTS_DIRECTORY = PROJECT_ROOT / "scripts/shortcuts"
# Bounds the draws for a solver whose shortcuts have few distinct parameter values.
MAX_DRAWS_PER_SHORTCUT = 100


def load_table(solver: Path) -> JsonObject:
    return tomllib.loads((SHORTCUTS_DIRECTORY / f"{solver.stem}.toml").read_text())


def count_shortcuts(solver: Path) -> int:
    return len(load_table(solver)["shortcuts"])


def draw_log_uniform(rng: random.Random, minimum: int, maximum: int) -> int:
    return int(minimum * math.pow((maximum + 1) / minimum, rng.random()))


def apply_edits(source: str, edits: list[list[str]], code: str) -> str:
    for old_text, replacement in edits:
        if (count := source.count(old_text)) != 1:
            raise SystemExit(f"the site text {old_text!r} occurs {count} times, expected once")
        source = source.replace(old_text, Template(replacement).substitute(old=old_text, code=code))
    return source


def generate_shortcuts(solver: Path, seed: int) -> Iterator[tuple[str, str]]:
    """Yields descriptions and sources, cycling through the shortcuts with new parameter values."""
    rng = random.Random(f"{seed} {solver.name}")
    table = load_table(solver)
    shortcuts = list(table["shortcuts"].items())
    rng.shuffle(shortcuts)
    for name, fields in shortcuts * MAX_DRAWS_PER_SHORTCUT:
        parameters = {
            key: draw_log_uniform(rng, *value)
            for key, value in fields.items()
            if isinstance(value, list)
        }
        source = solver.read_text()
        for site, code in fields.items():
            if site not in parameters:
                code = Template(code).substitute(parameters)
                source = apply_edits(source, table["sites"][site], code)
        assignments = [f"{key}={value}" for key, value in parameters.items()]
        yield " ".join([name, *assignments]), source
