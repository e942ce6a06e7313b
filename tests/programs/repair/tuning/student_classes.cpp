#include <iostream>
#include <queue>
#include <utility>
#include <vector>
using namespace std;

struct Position {
    int row;
    int col;
};

class Snake {
public:
    vector<Position> body;

    bool occupies(Position p) const {
        for (size_t i = 0; i < body.size(); i++) {
            if (body[i].row == p.row && body[i].col == p.col) return true;
        }
        return false;
    }

    void moveTo(Position p) {
        body.pop_back();
        body.insert(body.begin(), p);
    }

    // The head's cell, followed by one base-4 digit for every joint.
    int encode() const {
        int code = body[0].row * 21 + body[0].col;
        for (size_t i = 1; i < body.size(); i++) {
            int digit = 3;
            if (body[i].row < body[i - 1].row) digit = 0;
            else if (body[i].row > body[i - 1].row) digit = 1;
            else if (body[i].col < body[i - 1].col) digit = 2;
            code = code * 4 + digit;
        }
        return code;
    }
};

class Lair {
    int height, width;
    vector<vector<bool>> stones;

public:
    Lair(int h, int w) : height(h), width(w), stones(h + 1, vector<bool>(w + 1, false)) {}

    void addStone(Position p) { stones[p.row][p.col] = true; }

    bool isFree(Position p) const {
        if (p.row < 1 || p.row > height) return false;
        if (p.col < 1 || p.col > width) return false;
        return !stones[p.row][p.col];
    }

    int findShortestPath(const Snake& start) const {
        const int rowChange[4] = {-1, 1, 0, 0};
        const int colChange[4] = {0, 0, -1, 1};
        vector<bool> visited(21 * 21 * 16384, false);
        queue<pair<Snake, int>> waiting;
        waiting.push(make_pair(start, 0));
        visited[start.encode()] = true;
        Snake moved;
        while (!waiting.empty()) {
            pair<Snake, int> current = waiting.front();
            waiting.pop();
            Position head = current.first.body.front();
            if (head.row == 1 && head.col == 1) return current.second;
            for (int d = 0; d < 4; d++) {
                Position target = {head.row + rowChange[d], head.col + colChange[d]};
                if (!isFree(target) || current.first.occupies(target)) continue;
                moved = current.first;
                moved.moveTo(target);
                int code = moved.encode();
                if (!visited[code]) {
                    visited[code] = true;
                    waiting.push(make_pair(moved, current.second + 1));
                }
            }
        }
        return -1;
    }
};

int main() {
    int n, m, length;
    int caseNumber = 0;
    while (cin >> n >> m >> length) {
        if (n == 0 && m == 0 && length == 0) break;
        Lair lair(n, m);
        Snake snake;
        for (int i = 0; i < length; i++) {
            Position p;
            cin >> p.row >> p.col;
            snake.body.push_back(p);
        }
        int stoneCount;
        cin >> stoneCount;
        for (int i = 0; i < stoneCount; i++) {
            Position p;
            cin >> p.row >> p.col;
            lair.addStone(p);
        }
        caseNumber++;
        cout << "Case " << caseNumber << ": " << lair.findShortestPath(snake) << endl;
    }
    return 0;
}
