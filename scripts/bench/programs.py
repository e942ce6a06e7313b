"""Builds a correct solver and its distinct mutants."""

import hashlib
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from .harness import Benchmark, write_file
from .mutants import generate_mutants
from .shortcuts import count_shortcuts, generate_shortcuts

TOKEN_MUTANTS_PER_SOLVER = 38
MUTANTS_PER_SHORTCUT = 3
COMPILERS = {".c": ["gcc", "-xc"], ".cpp": ["g++", "-xc++"]}


@dataclass(frozen=True)
class Program:
    """A build of `solver`, with the change that `description` names."""

    solver: Path
    description: str
    source_path: Path

    @property
    def executable_path(self) -> Path:
        return self.source_path.with_suffix("")


def compile_program(program: Program) -> bool:
    """Compiles from stdin, so that the executable does not depend on the source's file name."""
    compiler = COMPILERS[program.source_path.suffix]
    command = [*compiler, "-O2", "-w", "-s", "-pipe", "-", "-o", str(program.executable_path)]
    source = program.source_path.read_bytes()
    return subprocess.run(command, input=source, capture_output=True, check=False).returncode == 0


def generate_token_mutants(solver: Path, seed: int) -> Iterator[tuple[str, str]]:
    """Yields the description and the source of each token mutant of `solver`."""
    original = solver.read_text()
    for source in generate_mutants(original, seed):
        line_pairs = zip(original.splitlines(), source.splitlines(), strict=True)
        for number, (old_line, new_line) in enumerate(line_pairs, 1):
            if old_line != new_line:
                yield f"line {number}: `{old_line.strip()}` to `{new_line.strip()}`", source


def build_programs(benchmark: Benchmark, solver: Path, directory: Path) -> list[Program]:
    """Returns the unmodified `solver` followed by its mutants. No two executables are identical."""
    seen_digests: set[bytes] = set()

    def build_distinct(kind: str, sources: Iterable[tuple[str, str]]) -> Iterator[Program]:
        for index, (description, source) in enumerate(sources):
            path = write_file(directory / f"{solver.stem}-{kind}-{index}{solver.suffix}", source)
            program = Program(solver, description, path)
            if compile_program(program):
                digest = hashlib.sha256(program.executable_path.read_bytes()).digest()
                if digest not in seen_digests:
                    seen_digests.add(digest)
                    yield program
            elif kind != "token":
                raise SystemExit(f"{solver.name} ({description}) does not compile")

    token_mutants = build_distinct("token", generate_token_mutants(solver, benchmark.seed))
    shortcuts = build_distinct("shortcut", generate_shortcuts(solver, benchmark.seed))
    return [
        *build_distinct("original", [("unmodified", solver.read_text())]),
        *islice(token_mutants, benchmark.scale_count(TOKEN_MUTANTS_PER_SOLVER)),
        *islice(shortcuts, benchmark.scale_count(MUTANTS_PER_SHORTCUT * count_shortcuts(solver))),
    ]
