"""Implements POJ 1324 independently of holedox: the input format, the rules and an oracle."""

import heapq
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

# A (row, column) pair. Both start at 1.
Cell = tuple[int, int]
# The cells from the head to the tail.
Snake = tuple[Cell, ...]

EXIT = (1, 1)
UNREACHABLE = -1
MIN_SNAKE_LENGTH = 2
DIRECTION_OFFSETS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
# The probability that a free cell of a generated case gets a stone.
STONE_PROBABILITY = 0.15


def get_neighbour(cell: Cell, direction: str) -> Cell:
    row_offset, col_offset = DIRECTION_OFFSETS[direction]
    return cell[0] + row_offset, cell[1] + col_offset


def list_neighbours(cell: Cell) -> list[Cell]:
    return [get_neighbour(cell, direction) for direction in DIRECTION_OFFSETS]


@dataclass(frozen=True)
class Case:
    rows: int
    cols: int
    snake: Snake
    stones: tuple[Cell, ...] = ()

    def is_on_board(self, cell: Cell) -> bool:
        return 1 <= cell[0] <= self.rows and 1 <= cell[1] <= self.cols

    def is_free(self, cell: Cell) -> bool:
        return self.is_on_board(cell) and cell not in self.stones and cell not in self.snake

    def move_head(self, cell: Cell) -> "Case":
        """Returns the case after the snake's head has moved to `cell`."""
        return replace(self, snake=(cell, *self.snake[:-1]))

    def compute_exit_distances(self) -> dict[Cell, int]:
        """Returns the distance to the exit of each cell that can reach it, ignoring the snake."""
        distances = {} if EXIT in self.stones else {EXIT: 0}
        queue = list(distances)
        for cell in queue:
            for neighbour in list_neighbours(cell):
                is_open = self.is_on_board(neighbour) and neighbour not in self.stones
                if is_open and neighbour not in distances:
                    distances[neighbour] = distances[cell] + 1
                    queue.append(neighbour)
        return distances

    @cached_property
    def answer(self) -> int:
        """The minimum number of moves, or `UNREACHABLE`. Uses A* with the exit distances."""
        distances = self.compute_exit_distances()
        # An entry is (lower bound, -move count, snake), so that a tie goes to the deeper state.
        heap = [(0, 0, self.snake)]
        expanded = set()
        while heap:
            _, negated_move_count, snake = heapq.heappop(heap)
            move_count = -negated_move_count
            if snake[0] == EXIT:
                return move_count
            if snake in expanded:
                continue
            expanded.add(snake)
            for head in list_neighbours(snake[0]):
                if head in distances and head not in snake:
                    lower_bound = move_count + 1 + distances[head]
                    heapq.heappush(heap, (lower_bound, -(move_count + 1), (head, *snake[:-1])))
        return UNREACHABLE

    def generate_shrink_candidates(self) -> Iterator["Case"]:
        """Yields this case without one stone, the last row, the last column or the tail cell."""
        for removed_stone in self.stones:
            stones = tuple(stone for stone in self.stones if stone != removed_stone)
            yield replace(self, stones=stones)
        for cropped in (replace(self, rows=self.rows - 1), replace(self, cols=self.cols - 1)):
            if all(map(cropped.is_on_board, cropped.snake)):
                yield replace(cropped, stones=tuple(filter(cropped.is_on_board, cropped.stones)))
        if len(self.snake) > MIN_SNAKE_LENGTH:
            yield replace(self, snake=self.snake[:-1])


def generate_smaller_inputs(cases: list[Case]) -> Iterator[list[Case]]:
    """Yields each input that results from removing or shrinking one of `cases`."""
    for index, case in enumerate(cases):
        preceding = cases[:index]
        following = cases[index + 1 :]
        # Removing either of two equal adjacent cases gives the same input.
        if len(cases) > 1 and following[:1] != [case]:
            yield preceding + following
        for candidate in case.generate_shrink_candidates():
            yield [*preceding, candidate, *following]


def parse_cases(text: str) -> list[Case]:
    """Parses the input file `text`, up to the first row count of 0."""
    numbers = map(int, text.split())

    def read_cells() -> tuple[Cell, ...]:
        cell_count = next(numbers)
        return tuple((next(numbers), next(numbers)) for _ in range(cell_count))

    cases = []
    while rows := next(numbers):
        cols = next(numbers)
        snake = read_cells()
        stones = read_cells()
        cases.append(Case(rows, cols, snake, stones))
    return cases


def format_cells(cells: tuple[Cell, ...]) -> str:
    return f"{len(cells)}\n" + "".join(f"{row} {col}\n" for row, col in cells)


def format_cases(cases: list[Case]) -> str:
    """Returns the input file that contains `cases`."""
    case_texts = (
        f"{case.rows} {case.cols} {format_cells(case.snake)}{format_cells(case.stones)}\n"
        for case in cases
    )
    return "".join(case_texts) + "0 0 0\n"


def generate_small_case(rng: random.Random) -> Case:
    """Returns a random case with a board of at most 8x8."""
    rows = rng.randint(2, 8)
    cols = rng.randint(2, 8)
    head = (rng.randint(1, rows), rng.randint(1, cols))
    case = Case(rows, cols, (head,))
    for _ in range(rng.randint(1, 7)):
        if free_cells := list(filter(case.is_free, list_neighbours(case.snake[-1]))):
            case = replace(case, snake=(*case.snake, rng.choice(free_cells)))
    cells = [(row, col) for row in range(1, rows + 1) for col in range(1, cols + 1)]
    free_cells = [cell for cell in cells if cell != EXIT and case.is_free(cell)]
    stones = tuple(cell for cell in free_cells if rng.random() < STONE_PROBABILITY)
    return replace(case, stones=stones)
