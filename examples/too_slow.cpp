// Right answers, but far too slow: to learn whether a body is new, it reads all bodies so far.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>

using Cell = std::pair<int, int>;
using Body = std::vector<Cell>;

Body read_cells(int count) {
    Body cells(count);
    for (Cell& cell : cells) std::cin >> cell.first >> cell.second;
    return cells;
}

template <class Item>
bool holds(const std::vector<Item>& items, const Item& item) {
    return std::find(items.begin(), items.end(), item) != items.end();
}

int fewest_moves(int rows, int cols, const Body& start, const Body& stones) {
    std::vector<Body> bodies = {start};
    std::vector<int> moves = {0};
    for (std::size_t at = 0; at < bodies.size(); at++) {
        const Body body = bodies[at];
        const int row = body[0].first, col = body[0].second;
        if (row == 1 && col == 1) return moves[at];
        for (Cell head : Body{{row - 1, col}, {row + 1, col}, {row, col - 1}, {row, col + 1}}) {
            if (head.first < 1 || head.first > rows || head.second < 1 || head.second > cols) continue;
            if (holds(stones, head) || holds(body, head)) continue;
            Body next = {head};
            next.insert(next.end(), body.begin(), body.end() - 1);
            if (holds(bodies, next)) continue;  // The slow step: a table would tell at once.
            bodies.push_back(next);
            moves.push_back(moves[at] + 1);
        }
    }
    return -1;
}

int main() {
    int rows, cols, length, stones;
    for (int number = 1; std::cin >> rows >> cols >> length && rows > 0; number++) {
        const Body start = read_cells(length);
        std::cin >> stones;
        const int answer = fewest_moves(rows, cols, start, read_cells(stones));
        std::cout << "Case " << number << ": " << answer << "\n";
    }
}
