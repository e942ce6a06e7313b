import sys
from collections import deque
from functools import cache

W = 22
STEP = [-W, -1, 1, W]
EXIT = W + 1


@cache
def get_moves(shape: int, length: int) -> list[int]:
    # What each move that avoids the body adds to a state (head << 14 | shape).
    offsets = []
    offset = 0
    for i in range(length - 1):
        offset += STEP[(shape >> (2 * i)) & 3]
        offsets.append(offset)
    moves = []
    for d in range(4):
        if STEP[d] not in offsets:
            new_shape = (shape * 4 + 3 - d) % 4 ** (length - 1)
            moves.append((STEP[d] << 14) + new_shape - shape)
    return moves


def flood_fill(free: list[bool], obstacles: list[int]) -> dict[int, int]:
    dist = {EXIT: 0} if EXIT not in obstacles else {}
    cells = list(dist)
    for cell in cells:
        for step in STEP:
            if free[cell + step] and cell + step not in dist and cell + step not in obstacles:
                dist[cell + step] = dist[cell] + 1
                cells.append(cell + step)
    return dist


def run_bfs(snake: list[int], free: list[bool]) -> int:
    if snake[0] == EXIT:
        return 0
    lower = flood_fill(free, [])
    if snake[0] not in lower:
        return -1
    # A route around the initial body is always possible, so no longer one is needed.
    limit = flood_fill(free, snake[1:]).get(snake[0], 10**9)
    length = len(snake)
    state = snake[0] << 14
    for i in range(length - 1):
        state += STEP.index(snake[i + 1] - snake[i]) << (2 * i)
    visited = bytearray(len(free) << 14)
    visited[state] = 1
    q = deque([state])
    steps = 0
    while q:
        steps += 1
        for _ in range(len(q)):
            state = q.popleft()
            for move in get_moves(state & 16383, length):
                new = state + move
                if free[new >> 14] and not visited[new]:
                    if new >> 14 == EXIT:
                        return steps
                    visited[new] = 1
                    if steps + lower[new >> 14] <= limit:
                        q.append(new)
    return -1


def read_ints() -> list[int]:
    for line in sys.stdin:
        if line.strip():
            return [int(word) for word in line.split()]
    return [0, 0, 0]


def main() -> None:
    t = 1
    n, m, length = read_ints()
    while length > 0:
        snake = []
        for _ in range(length):
            x, y = read_ints()
            snake.append(x * W + y)
        free = [1 <= p // W <= n and 1 <= p % W <= m for p in range((n + 2) * W)]
        for _ in range(read_ints()[0]):
            x, y = read_ints()
            free[x * W + y] = False
        print("Case " + str(t) + ": " + str(run_bfs(snake, free)))
        t += 1
        n, m, length = read_ints()


if __name__ == "__main__":
    main()
