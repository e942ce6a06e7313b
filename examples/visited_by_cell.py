"""A wrong solver: the head enters each cell only once, whatever shape the body has then."""

from __future__ import annotations

import sys


def fewest_moves(
    rows: int, cols: int, start: list[tuple[int, int]], stones: set[tuple[int, int]]
) -> int:
    visited = {start[0]}
    queue = [(start, 0)]
    for snake, moves in queue:
        row, col = snake[0]
        if (row, col) == (1, 1):
            return moves
        for head in ((row, col + 1), (row + 1, col), (row, col - 1), (row - 1, col)):
            inside = 1 <= head[0] <= rows and 1 <= head[1] <= cols
            if inside and head not in stones and head not in snake and head not in visited:
                visited.add(head)
                queue.append(([head, *snake[:-1]], moves + 1))
    return -1


def main() -> None:
    numbers = (int(word) for line in sys.stdin for word in line.split())
    number = 0
    while rows := next(numbers):
        cols, length = next(numbers), next(numbers)
        snake = [(next(numbers), next(numbers)) for _ in range(length)]
        stones = {(next(numbers), next(numbers)) for _ in range(next(numbers))}
        number += 1
        print(f"Case {number}: {fewest_moves(rows, cols, snake, stones)}")


main()
