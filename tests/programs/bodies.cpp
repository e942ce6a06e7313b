// A solver that keeps whole bodies in a set, counts from 0, and tests for the exit when it pushes.
// It is correct by default. Each argument names a mistake to inject, with its limit if it has one:
// `bodies tail-free prune-depth=150`.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <map>
#include <string>
#include <unordered_set>

using Body = std::u16string;  // Head first. A cell is 32 * row + column.

std::map<std::string, int> mistakes;
int rows, cols;
std::unordered_set<int> stones;
std::unordered_set<Body> seen;

bool makes(const char* name) { return mistakes.count(name); }
int limit(const char* name) { return makes(name) ? mistakes[name] : 1 << 30; }
int distance(int cell) { return cell / 32 + cell % 32; }

bool is_clear_up_to(int head) {
    return std::none_of(stones.begin(), stones.end(),
                        [=](int stone) { return stone / 32 <= head / 32 && stone % 32 <= head % 32; });
}

int search(const Body& start) {
    size_t key = makes("key-cell") ? 1 : makes("key-direction") ? 2 : 9;
    for (int cells = 3; cells < 8; cells++)
        if (makes(("key-" + std::to_string(cells)).c_str())) key = cells;
    const size_t kept = start.size() + makes("body-too-long"), freed = makes("tail-free");
    const size_t pool = limit("small-pool"), width = limit("small-queue");
    const int depth = limit("prune-depth"), body_test = limit("body-ignored"), most_visits = limit("prune-visits");
    const int farthest = distance(start[0]) + limit("prune-distance");
    const bool shortcut = makes("shortcut"), exit_first = makes("exit-before-body");

    if (start[0] == 0 && !makes("start-on-exit")) return 0;
    if (!makes("stale-visited")) seen = {};
    seen.insert(start.substr(0, key));
    int visits[32 * 32] = {};
    size_t pushed = 0;
    for (std::deque<std::pair<Body, int>> queue = {{start, 0}}; !queue.empty(); queue.pop_front()) {
        const Body& body = queue.front().first;
        const int moves = queue.front().second;
        if (shortcut && is_clear_up_to(body[0])) return moves + distance(body[0]);
        if (moves >= depth) continue;
        for (int step : {-1, 32, -32, 1}) {
            const int head = body[0] + step;
            if (head == 0 && exit_first) return moves + 1;
            if (head < 0 || head / 32 >= rows || head % 32 >= cols || stones.count(head)) continue;
            if (moves < body_test && body.find(head) < body.size() - freed) continue;
            if (distance(head) > farthest || visits[head] >= most_visits) continue;
            if (head == 0) return moves + 1;
            const Body next = (char16_t(head) + body).substr(0, kept);
            if (!seen.insert(next.substr(0, key)).second) continue;
            if (++pushed > pool || queue.size() > width) std::abort();
            visits[head]++;
            queue.emplace_back(next, moves + 1);
        }
    }
    return -1;
}

int read_cell(bool swapped) {
    int row, col;
    std::cin >> row >> col;
    return swapped ? 32 * col + row - 33 : 32 * row + col - 33;
}

int main(int count, char** words) {
    for (int i = 1; i < count; i++) {
        const std::string word = words[i];
        const size_t sign = word.find('=');
        mistakes[word.substr(0, sign)] = sign == word.npos ? 0 : std::stoi(word.substr(sign + 1));
    }
    for (int number = 1, left; std::cin >> rows >> cols >> left && rows; number++) {
        if (makes("swapped-sizes")) std::swap(rows, cols);
        if (makes("small-board")) rows = std::min(rows, 19), cols = std::min(cols, 19);
        if (!makes("stale-stones")) stones.clear();
        Body body;
        while (left--) body += read_cell(false);
        if (makes("small-body")) body = body.substr(0, 7);
        if (makes("body-as-stones")) stones.insert(body.begin(), body.end());
        for (std::cin >> left; left--;) stones.insert(read_cell(makes("swapped-stones")));
        int answer = search(body);
        if (makes("steps-7bit")) answer = static_cast<signed char>(answer);
        if (makes("steps-8bit") && answer > 0) answer %= 256;
        std::cout << "Case " << (makes("case-counter-8bit") ? number % 256 : number) << ": " << answer;
        if (!makes("no-newline")) std::cout << std::endl;
    }
}
