"""Layered BFS that keeps, for each shape of the body, a bitboard of head positions."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

Cell = tuple[int, int]
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
TRANSITIONS: dict[int, list[tuple[int, int]]] = {}


@dataclass
class Puzzle:
    rows: int
    columns: int
    snake: list[Cell]
    stones: list[Cell]

    def get_bit(self, cell: Cell) -> int:
        return 1 << ((cell[0] - 1) * 21 + cell[1] - 1)

    def count_moves(self) -> int:
        board = 0
        for row in range(self.rows):
            board |= ((1 << self.columns) - 1) << (row * 21)
        for stone in self.stones:
            board &= ~self.get_bit(stone)
        layer = {encode_shape(self.snake): self.get_bit(self.snake[0])}
        reached = defaultdict(int, layer)
        moves = 0
        while layer:
            following: dict[int, int] = defaultdict(int)
            for shape, heads in layer.items():
                if heads & 1:
                    return moves
                for shift, successor in list_transitions(shape):
                    moved = heads << shift if shift > 0 else heads >> -shift
                    moved &= board & ~reached[successor]
                    if moved:
                        reached[successor] |= moved
                        following[successor] |= moved
            layer = following
            moves += 1
        return -1


def encode_shape(cells: list[Cell]) -> int:
    """Return base-4 digits, with the neck lowest and a leading 1 to mark the length."""
    shape = 1
    for i in range(len(cells) - 1, 0, -1):
        link = (cells[i][0] - cells[i - 1][0], cells[i][1] - cells[i - 1][1])
        shape = shape * 4 + DIRECTIONS.index(link)
    return shape


def list_transitions(shape: int) -> list[tuple[int, int]]:
    if shape not in TRANSITIONS:
        cells = [(0, 0)]
        digits = shape
        while digits > 1:
            digits, digit = divmod(digits, 4)
            cells.append((cells[-1][0] + DIRECTIONS[digit][0], cells[-1][1] + DIRECTIONS[digit][1]))
        result = []
        for head in DIRECTIONS:
            if head in cells:
                continue
            body = cells.copy()
            body.pop()
            body.insert(0, head)
            result.append((head[0] * 21 + head[1], encode_shape(body)))
        TRANSITIONS[shape] = result
    return TRANSITIONS[shape]


def read_puzzles() -> Iterator[Puzzle]:
    tokens = iter([int(token) for token in sys.stdin.buffer.read().split()])
    for rows in tokens:
        columns, length = next(tokens), next(tokens)
        if (rows, columns, length) == (0, 0, 0):
            return
        snake = [(next(tokens), next(tokens)) for _ in range(length)]
        stones = [(next(tokens), next(tokens)) for _ in range(next(tokens))]
        yield Puzzle(rows, columns, snake, stones)


for number, puzzle in enumerate(read_puzzles(), start=1):
    print(f"Case {number}: {puzzle.count_moves()}")
