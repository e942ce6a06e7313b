from collections import deque

SIDE = 22
GOAL = SIDE + 1
UNKNOWN = 10**6


def read_ints() -> list[int]:
    line = input()
    while not line.strip():
        line = input()
    return list(map(int, line.split()))


class Maze:
    def __init__(self, height: int, width: int) -> None:
        self.cells = {y * SIDE + x for y in range(1, height + 1) for x in range(1, width + 1)}
        self.edges: list[list[int]] = [[] for _ in range(SIDE * SIDE)]
        self.distance = [UNKNOWN] * (SIDE * SIDE)

    def build_graph(self) -> None:
        for cell in self.cells:
            for other in (cell - SIDE, cell - 1, cell + 1, cell + SIDE):
                if other in self.cells:
                    self.edges[cell].append(other)
        self.distance[GOAL] = 0
        order = [GOAL]
        for cell in order:
            for other in self.edges[cell]:
                if self.distance[other] == UNKNOWN:
                    self.distance[other] = self.distance[cell] + 1
                    order.append(other)

    def find_route(self, snake: list[int]) -> int:
        """0-1 BFS on the number of moves that lead away from the goal."""
        if self.distance[snake[0]] == UNKNOWN:
            return -1
        weights = [512**i for i in range(len(snake))]
        start = sum(cell * weight for cell, weight in zip(snake, weights, strict=True))
        visited: set[int] = set()
        pending = deque([(start, 0)])
        while pending:
            state, moves = pending.popleft()
            if state in visited:
                continue
            visited.add(state)
            body = [state // weight % 512 for weight in weights]
            if body[0] == GOAL:
                return moves
            rest = state % weights[-1] * 512
            for cell in self.edges[body[0]]:
                if cell in body:
                    continue
                if self.distance[cell] < self.distance[body[0]]:
                    pending.appendleft((rest + cell, moves + 1))
                else:
                    pending.append((rest + cell, moves + 1))
        return -1


def main() -> None:
    number = 1
    while True:
        height, width, length = read_ints()
        if length == 0:
            return
        maze = Maze(height, width)
        snake = []
        for _ in range(length):
            y, x = read_ints()
            snake.append(y * SIDE + x)
        for _ in range(read_ints()[0]):
            y, x = read_ints()
            maze.cells.discard(y * SIDE + x)
        maze.build_graph()
        print(f"Case {number}:", maze.find_route(snake))
        number += 1


main()
