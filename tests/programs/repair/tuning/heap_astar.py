import heapq
import sys
from collections import deque

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def flood_fill(n: int, m: int, blocked: list[list[bool]]) -> list[list[int]]:
    dist = [[-1] * m for _ in range(n)]
    dist[0][0] = 0
    queue = deque([(0, 0)])
    while queue:
        r, c = queue.popleft()
        for dr, dc in MOVES:
            nr, nc = r + dr, c + dc
            if 0 <= nr < n and 0 <= nc < m and not blocked[nr][nc] and dist[nr][nc] < 0:
                dist[nr][nc] = dist[r][c] + 1
                queue.append((nr, nc))
    return dist


def solve(n: int, m: int, body: list[tuple[int, int]], blocked: list[list[bool]]) -> int:
    dist = flood_fill(n, m, blocked)
    r, c = body[0]
    if dist[r][c] < 0:
        return -1
    # 10 bits per segment, with the head in the lowest bits
    start = 0
    for row, col in reversed(body):
        start = start << 10 | row << 5 | col
    bits = 10 * len(body)
    mask = (1 << bits) - 1
    closed = set()
    heap = [(dist[r][c], dist[r][c], start)]
    while heap:
        total, left, state = heapq.heappop(heap)
        if left == 0:
            return total
        if state in closed:
            continue
        closed.add(state)
        steps = total - left + 1
        cells = [state >> shift & 1023 for shift in range(0, bits, 10)]
        r, c = divmod(cells[0], 32)
        for dr, dc in MOVES:
            nr, nc = r + dr, c + dc
            if not (0 <= nr < n and 0 <= nc < m) or blocked[nr][nc]:
                continue
            head = nr * 32 + nc
            if head not in cells:
                moved = (state << 10 | head) & mask
                heapq.heappush(heap, (steps + dist[nr][nc], dist[nr][nc], moved))
    return -1


def main() -> None:
    tokens = iter(sys.stdin.read().split())
    case = 0
    while True:
        n, m, length = int(next(tokens)), int(next(tokens)), int(next(tokens))
        if n == 0:
            break
        body = [(int(next(tokens)) - 1, int(next(tokens)) - 1) for _ in range(length)]
        blocked = [[False] * m for _ in range(n)]
        for _ in range(int(next(tokens))):
            r, c = int(next(tokens)), int(next(tokens))
            blocked[r - 1][c - 1] = True
        case += 1
        print(f"Case {case}: {solve(n, m, body, blocked)}")


if __name__ == "__main__":
    main()
