// Homework 5: breadth-first search, one level at a time.
#include <algorithm>
#include <bitset>
#include <deque>
#include <iostream>
#include <set>
#include <utility>
#include <vector>

typedef std::pair<int, int> Cell;
typedef std::deque<Cell> Body;

const int SIDE = 21;
std::bitset<SIDE * SIDE * (1 << 14)> seen;

struct Maze {
    int height, width;
    std::set<Cell> stones;

    bool isFree(const Cell& cell) const {
        return cell.first >= 1 && cell.first <= height && cell.second >= 1 &&
               cell.second <= width && stones.count(cell) == 0;
    }
};

Cell neighbour(Cell cell, int direction) {
    switch (direction) {
        case 0: cell.first--; break;
        case 1: cell.second++; break;
        case 2: cell.first++; break;
        case 3: cell.second--; break;
    }
    return cell;
}

int pack(const Body& body) {
    int shape = 0;
    for (size_t i = body.size() - 1; i >= 1; --i) {
        int direction = 0;
        while (direction < 3 && neighbour(body[i - 1], direction) != body[i]) ++direction;
        shape = shape * 4 + direction;
    }
    return shape * SIDE * SIDE + body.front().first * SIDE + body.front().second;
}

void unpack(int key, int length, Body& body) {
    body.clear();
    body.push_back(Cell(key / SIDE % SIDE, key % SIDE));
    int shape = key / (SIDE * SIDE);
    for (int i = 1; i < length; ++i) {
        body.push_back(neighbour(body.back(), shape % 4));
        shape /= 4;
    }
}

int search(const Maze& maze, Body body) {
    const int length = body.size();
    seen.reset();
    std::vector<int> level(1, pack(body));
    seen.set(level[0]);
    for (int depth = 0; !level.empty(); ++depth) {
        std::vector<int> nextLevel;
        for (int key : level) {
            unpack(key, length, body);
            if (body.front() == Cell(1, 1)) return depth;
            for (int direction = 0; direction < 4; ++direction) {
                Cell head = neighbour(body.front(), direction);
                if (std::find(body.begin(), body.end(), head) != body.end()) continue;
                if (!maze.isFree(head)) continue;
                Cell tail = body.back();
                body.pop_back();
                body.push_front(head);
                int nextKey = pack(body);
                body.pop_front();
                body.push_back(tail);
                if (seen.test(nextKey)) continue;
                seen.set(nextKey);
                nextLevel.push_back(nextKey);
            }
        }
        level.swap(nextLevel);
    }
    return -1;
}

int main() {
    Maze maze;
    int length;
    for (int test = 1; std::cin >> maze.height >> maze.width >> length && length != 0; ++test) {
        Body body(length);
        for (Cell& cell : body) std::cin >> cell.first >> cell.second;
        int count;
        std::cin >> count;
        maze.stones.clear();
        while (count-- > 0) {
            Cell stone;
            std::cin >> stone.first >> stone.second;
            maze.stones.insert(stone);
        }
        std::cout << "Case " << test << ": " << search(maze, body) << "\n";
    }
}
