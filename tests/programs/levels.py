"""A solver that searches level by level, and marks a state as visited only when it expands it.

It is correct by default. Each argument names a mistake to inject, with its limit if it has one:
`levels.py tail-free prune-depth=150`.
"""

import sys
from collections import Counter

Cell = tuple[int, int]
Snake = tuple[Cell, ...]

MADE = {name: int(limit or 0) for name, _, limit in (word.partition("=") for word in sys.argv[1:])}
KEYS = {"key-cell": 1, "key-direction": 2} | {f"key-{cells}": cells for cells in range(3, 8)}
KEY_CELLS = min((cells for name, cells in KEYS.items() if name in MADE), default=8)
NO_LIMIT = 10**9
seen: set[Snake] = set()
stones: set[Cell] = set()


def fewest_moves(rows: int, cols: int, start: Snake) -> int:
    if "stale-visited" not in MADE:
        seen.clear()
    blocking = len(start) - ("tail-free" in MADE)
    farthest = sum(start[0]) + MADE.get("prune-distance", NO_LIMIT)
    visits: Counter[Cell] = Counter()
    level, moves = [start], 0
    while level and moves <= MADE.get("prune-depth", NO_LIMIT):
        following = []
        for snake in level:
            row, col = snake[0]
            if snake[0] == (1, 1) and (moves > 0 or "start-on-exit" not in MADE):
                return moves
            if snake[:KEY_CELLS] in seen or visits[row, col] >= MADE.get("prune-visits", NO_LIMIT):
                continue
            seen.add(snake[:KEY_CELLS])
            visits[row, col] += 1
            body = snake[:blocking] if moves < MADE.get("body-ignored", NO_LIMIT) else ()
            for head in ((row + 1, col), (row, col - 1), (row, col + 1), (row - 1, col)):
                inside = 0 < head[0] <= rows and 0 < head[1] <= cols and sum(head) <= farthest
                early = head == (1, 1) and "exit-before-body" in MADE
                if early or (inside and head not in stones and head not in body):
                    following.append((head, *snake[:-1]))
        level, moves = following, moves + 1
    return -1


def main() -> None:
    read = map(int, sys.stdin.read().split()).__next__
    number = 0
    while rows := read():
        cols = read()
        snake = tuple((read(), read()) for _ in range(read()))
        if "stale-stones" not in MADE:
            stones.clear()
        for row, col in [(read(), read()) for _ in range(read())]:
            stones.add((col, row) if "swapped-stones" in MADE else (row, col))
        if "body-as-stones" in MADE:
            stones.update(snake)
        if "swapped-sizes" in MADE:
            rows, cols = cols, rows
        answer = fewest_moves(rows, cols, snake[:7] if "small-body" in MADE else snake)
        number += 1
        print(f"Case {number}: {answer}", end="" if "no-newline" in MADE else "\n")


main()
