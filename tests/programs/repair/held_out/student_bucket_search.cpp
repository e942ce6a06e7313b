#include <bits/stdc++.h>
using namespace std;

// Best-first search with one bucket for each estimate of the total length.
class Solver {
    int n = 0, m = 0, len = 0;
    vector<string> grid;
    vector<int> start, toExit;

    vector<int> adjacent(int cell) {
        vector<int> cells;
        int r = cell / m, c = cell % m;
        if (r > 0 && grid[r - 1][c] != '#') cells.push_back(cell - m);
        if (c > 0 && grid[r][c - 1] != '#') cells.push_back(cell - 1);
        if (r + 1 < n && grid[r + 1][c] != '#') cells.push_back(cell + m);
        if (c + 1 < m && grid[r][c + 1] != '#') cells.push_back(cell + 1);
        return cells;
    }

    void computeDistances() {
        toExit.assign(n * m, -1);
        toExit[0] = 0;
        list<int> todo = {0};
        while (!todo.empty()) {
            int cell = todo.front();
            todo.pop_front();
            for (int other : adjacent(cell)) {
                if (toExit[other] == -1) {
                    toExit[other] = toExit[cell] + 1;
                    todo.push_back(other);
                }
            }
        }
    }

    long long getKey(const vector<int>& snake) {
        long long key = snake[0];
        for (int i = 1; i < len; i++) {
            int diff = snake[i] - snake[i - 1];
            key = key * 4 + (diff == m ? 0 : diff == -m ? 1 : diff == 1 ? 2 : 3);
        }
        return key;
    }

public:
    bool read() {
        cin >> n >> m >> len;
        if (!cin || n == 0) return false;
        grid.assign(n, string(m, '.'));
        start.clear();
        int x, y, k;
        for (int i = 0; i < len; i++) {
            cin >> x >> y;
            start.push_back((x - 1) * m + (y - 1));
        }
        cin >> k;
        for (int i = 0; i < k; i++) {
            cin >> x >> y;
            grid[x - 1][y - 1] = '#';
        }
        return true;
    }

    int solve() {
        computeDistances();
        if (toExit[start[0]] < 0) return -1;
        map<int, vector<vector<int>>> buckets;
        unordered_set<long long> closed;
        buckets[toExit[start[0]]].push_back(start);
        while (!buckets.empty()) {
            auto first = buckets.begin();
            if (first->second.empty()) {
                buckets.erase(first);
                continue;
            }
            vector<int> snake = first->second.back();
            first->second.pop_back();
            int steps = first->first - toExit[snake[0]];
            if (snake[0] == 0) return steps;
            if (!closed.insert(getKey(snake)).second) continue;
            for (int cell : adjacent(snake[0])) {
                if (count(snake.begin(), snake.end(), cell) > 0) continue;
                vector<int> moved(snake.begin(), snake.end() - 1);
                moved.insert(moved.begin(), cell);
                buckets[steps + 1 + toExit[cell]].push_back(moved);
            }
        }
        return -1;
    }
};

int main() {
    ios::sync_with_stdio(false);
    Solver solver;
    int id = 1;
    while (solver.read()) {
        cout << "Case " << id << ": " << solver.solve() << '\n';
        id++;
    }
    return 0;
}
