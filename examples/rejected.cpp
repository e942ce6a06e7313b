// A solver with one slip. `holedox fuzz` says what goes wrong, and `holedox fix` finds the line.
#include <cstdio>
#include <queue>
#include <vector>

struct Snake {
    short cell[8];  // Head first. A cell is 32 * row + column.
    int moves;
};

int rows, cols, length;

// A number for each way in which the snake can lie.
int key(const Snake& snake) {
    int number = (snake.cell[0] / 32 - 1) * cols + snake.cell[0] % 32 - 1;
    for (int i = 1; i < length; i++) {
        const int step = snake.cell[i] - snake.cell[i - 1];
        number = 4 * number + 2 * (step > 0) + (step % 32 == 0);
    }
    return number;
}

bool bites(const Snake& snake, int head) {
    for (int i = 1; i < length - 1; i++)
        if (snake.cell[i] == head) return true;
    return false;
}

int fewest_moves(const Snake& start, const std::vector<bool>& open) {
    std::vector<bool> seen(rows * cols << 2 * (length - 1));
    std::queue<Snake> queue;
    for (queue.push(start); !queue.empty(); queue.pop()) {
        const Snake now = queue.front();
        if (now.cell[0] == 32 + 1) return now.moves;
        for (int step : {-32, 32, -1, 1}) {
            const short head = now.cell[0] + step;
            if (!open[head] || bites(now, head)) continue;
            Snake next = {{head}, now.moves + 1};
            for (int i = 1; i < length; i++) next.cell[i] = now.cell[i - 1];
            if (!seen[key(next)]) queue.push(next);
            seen[key(next)] = true;
        }
    }
    return -1;
}

int read_cell() {
    int row = 0, col = 0;
    scanf("%d %d", &row, &col);
    return 32 * row + col;
}

int main() {
    for (int number = 1; scanf("%d %d %d", &rows, &cols, &length) == 3 && rows > 0; number++) {
        Snake start = {};
        for (int i = 0; i < length; i++) start.cell[i] = read_cell();
        std::vector<bool> open(32 * 32);
        for (int row = 1; row <= rows; row++)
            for (int col = 1; col <= cols; col++) open[32 * row + col] = true;
        int stones = 0;
        for (scanf("%d", &stones); stones > 0; stones--) open[read_cell()] = false;
        printf("Case %d: %d\n", number, fewest_moves(start, open));
    }
}
