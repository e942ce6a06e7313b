"""Model-written, as a beginner writes Python: A* on tuples of cells."""

import heapq
import sys
from collections import deque

Cell = tuple[int, int]
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def distances(n: int, m: int, stones: set[Cell]) -> dict[Cell, int]:
    dist = {(1, 1): 0}
    todo = deque([(1, 1)])
    while todo:
        x, y = todo.popleft()
        for dx, dy in STEPS:
            nx, ny = x + dx, y + dy
            if 1 <= nx <= n and 1 <= ny <= m and (nx, ny) not in stones and (nx, ny) not in dist:
                dist[nx, ny] = dist[x, y] + 1
                todo.append((nx, ny))
    return dist


def solve(start: tuple[Cell, ...], dist: dict[Cell, int]) -> int:
    if start[0] not in dist:
        return -1
    best = {start: 0}
    heap = [(dist[start[0]], 0, start)]
    while heap:
        _, back, snake = heapq.heappop(heap)
        steps = -back
        x, y = snake[0]
        if x == 1 and y == 1:
            return steps
        for dx, dy in STEPS:
            head = (x + dx, y + dy)
            if head not in dist or head in snake:
                continue
            moved = (head,) + snake[:-1]
            if moved not in best or steps + 1 < best[moved]:
                best[moved] = steps + 1
                heapq.heappush(heap, (steps + 1 + dist[head], -steps - 1, moved))
    return -1


def main() -> None:
    data = iter(map(int, sys.stdin.read().split()))
    case = 0
    while True:
        n, m, length = next(data), next(data), next(data)
        if n == 0:
            break
        stones: set[Cell] = set()
        body = tuple((next(data), next(data)) for _ in range(length))
        for _ in range(next(data)):
            r, c = next(data), next(data)
            stones.add((r, c))
        case += 1
        print(f"Case {case}: {solve(body, distances(n, m, stones))}")


main()
