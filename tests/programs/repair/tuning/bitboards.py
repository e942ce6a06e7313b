"""BFS by levels. For each shape of the body, one integer holds all positions of the head."""

import sys
from collections import defaultdict
from functools import cache

WIDTH = 21
STEPS = (-WIDTH, -1, 1, WIDTH)
EXIT = 1 << (WIDTH + 1)


@cache
def list_moves(shape: int, joints: int) -> list[tuple[int, int]]:
    """Return (step, next shape) for every move that avoids the body."""
    offset = 0
    occupied = []
    for i in range(joints):
        offset += STEPS[shape >> 2 * i & 3]
        occupied.append(offset)
    return [
        (step, (shape * 4 + 3 - direction) % 4**joints)
        for direction, step in enumerate(STEPS)
        if step not in occupied
    ]


def count_moves(free: int, snake: list[int]) -> int:
    joints = len(snake) - 1
    first = sum(STEPS.index(snake[i + 1] - snake[i]) << 2 * i for i in range(joints))
    level = {first: 1 << snake[0]}
    seen = defaultdict(int, level)
    depth = 0
    while level:
        following: dict[int, int] = defaultdict(int)
        for shape, heads in level.items():
            if heads & EXIT:
                return depth
            for step, new_shape in list_moves(shape, joints):
                shifted = heads << step if step > 0 else heads >> -step
                fresh = shifted & free & ~seen[new_shape]
                if fresh:
                    seen[new_shape] |= fresh
                    following[new_shape] |= fresh
        level = following
        depth += 1
    return -1


numbers = [int(word) for word in sys.stdin.read().split()]
numbers.reverse()


def read_cell() -> int:
    row = numbers.pop()
    return row * WIDTH + numbers.pop()


answers = []
while numbers:
    rows, cols, size = numbers.pop(), numbers.pop(), numbers.pop()
    if rows == cols == size == 0:
        break
    cells = [read_cell() for _ in range(size)]
    board = 0
    for y in range(1, rows + 1):
        board |= ((1 << cols) - 1) << (y * WIDTH + 1)
    for _ in range(numbers.pop()):
        board &= ~(1 << read_cell())
    answers.append(count_moves(board, cells))

for index, answer in enumerate(answers, 1):
    print("Case " + str(index) + ": " + str(answer))
