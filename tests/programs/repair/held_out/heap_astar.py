"""A* with the distance to the exit as the heuristic; 9 bits for each cell of the snake."""

import heapq
import sys
from collections import deque


def find_distances(n: int, m: int, blocked: list[list[bool]]) -> list[list[int]]:
    dist = [[-1] * m for _ in range(n)]
    dist[0][0] = 0
    queue = deque([(0, 0)])
    while queue:
        r, c = queue.popleft()
        for nr, nc in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            if 0 <= nr < n and 0 <= nc < m and not blocked[nr][nc] and dist[nr][nc] < 0:
                dist[nr][nc] = dist[r][c] + 1
                queue.append((nr, nc))
    return dist


def solve(n: int, m: int, body: list[tuple[int, int]], blocked: list[list[bool]]) -> int:
    dist = find_distances(n, m, blocked)
    if dist[body[0][0]][body[0][1]] < 0:
        return -1
    start = 0
    for r, c in reversed(body):
        start = start << 9 | r * m + c
    shifts = range(9, 9 * len(body), 9)
    mask = (1 << 9 * len(body)) - 1
    best = {start: 0}
    heap = [(0, 0, start)]
    while heap:
        _, negative_steps, state = heapq.heappop(heap)
        steps = -negative_steps
        if state & 511 == 0:
            return steps
        if steps > best[state]:
            continue
        r, c = divmod(state & 511, m)
        occupied = [state >> shift & 511 for shift in shifts]
        for nr, nc in ((r - 1, c), (r, c - 1), (r + 1, c), (r, c + 1)):
            if not (0 <= nr < n and 0 <= nc < m) or blocked[nr][nc]:
                continue
            if nr * m + nc in occupied:
                continue
            moved = (state << 9 | nr * m + nc) & mask
            if moved not in best or steps + 1 < best[moved]:
                best[moved] = steps + 1
                heapq.heappush(heap, (steps + 1 + dist[nr][nc], -steps - 1, moved))
    return -1


def main() -> None:
    numbers = map(int, sys.stdin.read().split())
    case = 0
    while True:
        n, m, length = next(numbers), next(numbers), next(numbers)
        if n == 0:
            break
        body = [(next(numbers) - 1, next(numbers) - 1) for _ in range(length)]
        blocked = [[False] * m for _ in range(n)]
        for _ in range(next(numbers)):
            r, c = next(numbers), next(numbers)
            blocked[r - 1][c - 1] = True
        case += 1
        print(f"Case {case}: {solve(n, m, body, blocked)}")


main()
