// A wrong solver: it moves the tail away first, and only then looks where the head can go.
#include <algorithm>
#include <iostream>
#include <map>
#include <queue>
#include <set>
#include <vector>

using Snake = std::vector<short>;  // Head first. A cell is 32 * row + column.

short read_cell() {
    short row, col;
    std::cin >> row >> col;
    return 32 * row + col;
}

int fewest_moves(int rows, int cols, const Snake& start, const std::set<short>& stones) {
    std::map<Snake, int> moves = {{start, 0}};
    std::queue<Snake> queue({start});
    for (; !queue.empty(); queue.pop()) {
        const Snake& snake = queue.front();
        if (snake[0] == 32 + 1) return moves[snake];
        for (int step : {-32, -1, 1, 32}) {
            const short head = snake[0] + step;
            Snake next(snake.begin(), snake.end() - 1);
            if (head / 32 < 1 || head / 32 > rows || head % 32 < 1 || head % 32 > cols) continue;
            if (stones.count(head) || std::count(next.begin(), next.end(), head)) continue;
            next.insert(next.begin(), head);
            if (moves.emplace(next, moves[snake] + 1).second) queue.push(next);
        }
    }
    return -1;
}

int main() {
    int rows, cols, length, count;
    for (int number = 1; std::cin >> rows >> cols >> length && rows > 0; number++) {
        Snake snake(length);
        std::generate(snake.begin(), snake.end(), read_cell);
        std::set<short> stones;
        for (std::cin >> count; count > 0; count--) stones.insert(read_cell());
        std::cout << "Case " << number << ": " << fewest_moves(rows, cols, snake, stones) << "\n";
    }
}
