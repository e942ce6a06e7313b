#include <iostream>
#include <queue>
#include <vector>

using namespace std;

struct Point {
    int row;
    int col;
    bool operator==(const Point& other) const { return row == other.row && col == other.col; }
};

class Snake {
public:
    void append(Point p) { parts[size++] = p; }
    Point head() const { return parts[0]; }

    bool occupies(Point p) const {
        for (int i = 0; i < size; i++) {
            if (parts[i] == p) return true;
        }
        return false;
    }

    Snake movedTo(Point p) const {
        Snake result;
        result.append(p);
        for (int i = 0; i + 1 < size; i++) result.append(parts[i]);
        return result;
    }

    int encode(int cols) const {
        int code = parts[0].row * cols + parts[0].col;
        for (int i = 1; i < size; i++) {
            int direction;
            if (parts[i].row < parts[i - 1].row) direction = 0;
            else if (parts[i].row > parts[i - 1].row) direction = 1;
            else if (parts[i].col < parts[i - 1].col) direction = 2;
            else direction = 3;
            code = code * 4 + direction;
        }
        return code;
    }

private:
    Point parts[8] = {};
    int size = 0;
};

int shortestPath(const Snake& start, const vector<vector<bool>>& stone, int rows, int cols) {
    const Point offsets[4] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const Point exitCell = {0, 0};
    vector<bool> visited(rows * cols * 16384, false);
    queue<pair<Snake, int>> pending;
    pending.push({start, 0});
    visited[start.encode(cols)] = true;
    while (!pending.empty()) {
        auto [snake, moves] = pending.front();
        pending.pop();
        if (snake.head() == exitCell) return moves;
        for (Point offset : offsets) {
            Point target = {snake.head().row + offset.row, snake.head().col + offset.col};
            if (target.row < 0 || target.row >= rows) continue;
            if (target.col < 0 || target.col >= cols) continue;
            if (stone[target.row][target.col] || snake.occupies(target)) continue;
            Snake moved = snake.movedTo(target);
            int code = moved.encode(cols);
            if (!visited[code]) {
                visited[code] = true;
                pending.push({moved, moves + 1});
            }
        }
    }
    return -1;
}

int main() {
    int rows, cols, length;
    int caseNumber = 0;
    while (cin >> rows >> cols >> length) {
        if (rows == 0 && cols == 0 && length == 0) break;
        Snake snake;
        for (int i = 0; i < length; i++) {
            int r, c;
            cin >> r >> c;
            snake.append({r - 1, c - 1});
        }
        vector<vector<bool>> stone(rows, vector<bool>(cols, false));
        int stoneCount;
        cin >> stoneCount;
        for (int i = 0; i < stoneCount; i++) {
            int r, c;
            cin >> r >> c;
            stone[r - 1][c - 1] = true;
        }
        caseNumber++;
        cout << "Case " << caseNumber << ": " << shortestPath(snake, stone, rows, cols) << endl;
    }
    return 0;
}
