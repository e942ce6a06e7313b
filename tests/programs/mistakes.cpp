// A solver in the usual contest style, with static arrays that are cleared for each case. It is
// correct by default. Each macro that names a known mistake injects it, as in -DTAIL_FREE -DKEY_7.
// It differs from the built-in solvers in move order, state packing, and position of the exit test.
#include <algorithm>
#include <cstdio>
#include <cstring>

#if defined(KEY_CELL)
#define KEY_LINKS 0
#elif defined(KEY_DIRECTION)
#define KEY_LINKS 1
#elif defined(KEY_3)
#define KEY_LINKS 2
#elif defined(KEY_4)
#define KEY_LINKS 3
#elif defined(KEY_5)
#define KEY_LINKS 4
#elif defined(KEY_6)
#define KEY_LINKS 5
#elif defined(KEY_7)
#define KEY_LINKS 6
#else
#define KEY_LINKS 7
#endif

#if defined(SMALL_POOL)
const int CAPACITY = 100000;
#define SLOT(i) (i)
#elif defined(SMALL_QUEUE)
const int CAPACITY = 1 << 15;
#define SLOT(i) ((i) % CAPACITY)
#else
const int CAPACITY = 400 * 2172;
#define SLOT(i) (i)
#endif

#if defined(STEPS_8BIT)
typedef unsigned char Steps;
#elif defined(STEPS_7BIT)
typedef signed char Steps;
#elif defined(STEPS_BOOL)
typedef bool Steps;
#else
typedef int Steps;
#endif

#ifdef CASE_COUNTER_8BIT
typedef unsigned char Counter;
#else
typedef int Counter;
#endif

const int DX[4] = {0, 1, 0, -1}, DY[4] = {1, 0, -1, 0};
struct Node {
    int x, y, body;
    Steps steps;
};
int n, m, len, visits[22][22];
bool stone[22][22], flooded[22][22];
unsigned char stamp, seen[21][21][1 << 14];
Node* const queue = new Node[CAPACITY];

bool bites(const Node& now, int x, int y) {
    int links = len - 1;
#if defined(TAIL_FREE)
    links--;
#elif defined(BODY_TOO_LONG)
    links++;
#endif
#ifdef BODY_IGNORED
    if (now.steps >= 20) return false;
#endif
    for (int i = 0, bx = now.x, by = now.y; i < links; i++) {
        bx += DX[now.body >> 2 * i & 3], by += DY[now.body >> 2 * i & 3];
        if (bx == x && by == y) return true;
    }
    return false;
}

bool visit(const Node& node) {
#if defined(KEY_MODULO) || defined(KEY_HASH)
    unsigned long long key = (node.x * 21 + node.y) << 14 | node.body;
#ifdef KEY_MODULO
    key %= 4000037;
#else
    key *= 0x9e3779b97f4a7c15, key ^= key >> 32, key *= 0xd6e8feb86659fd93, key >>= 64 - 22;
#endif
    unsigned char& mark = reinterpret_cast<unsigned char*>(seen)[key];
#else
    unsigned char& mark = seen[node.x][node.y][node.body & ((1 << 2 * KEY_LINKS) - 1)];
#endif
    if (mark == stamp) return false;
#ifndef STATES_REVISITED
    mark = stamp;
#endif
    return true;
}

int search(Node start) {
    int front = 0, back = 0;
    queue[back++] = start;
    visit(start);
    while (SLOT(front) != SLOT(back)) {
#ifdef PRUNE_LEVEL
        const int WIDTH = 10000;
        if (back - front > WIDTH && queue[front].steps == queue[back - 1].steps) {
            std::stable_sort(queue + front, queue + back,
                             [](const Node& a, const Node& b) { return a.x + a.y < b.x + b.y; });
            back = front + WIDTH;
        }
#endif
        const Node now = queue[SLOT(front++)];
#ifdef START_ON_EXIT
        if (front > 1)
#endif
            if (now.x == 1 && now.y == 1) return now.steps;
#if defined(PRUNE_DEPTH)
        if (now.steps >= n * m) break;
#endif
#ifdef SHORTCUT
        bool clear = true;
        for (int x = 1; x <= now.x; x++)
            for (int y = 1; y <= now.y; y++) clear &= !stone[x][y];
        if (clear) return now.steps + now.x + now.y - 2;
#endif
        for (int d = 0; d < 4; d++) {
            const int x = now.x + DX[d], y = now.y + DY[d];
#if defined(EXIT_BEFORE_BODY)
            if (x == 1 && y == 1) return now.steps + 1;
#endif
#ifdef SMALL_BOARD
            if (x >= 20 || y >= 20) continue;
#endif
#ifdef PRUNE_DISTANCE
            if (x + y > start.x + start.y + 10) continue;
#endif
#ifdef PRUNE_VISITS
            if (visits[x][y] >= 20) continue;
#endif
            if (x < 1 || x > n || y < 1 || y > m || stone[x][y] || bites(now, x, y)) continue;
#ifdef DIRECTION_NOT_REVERSED
            const int neck = d;
#else
            const int neck = (d + 2) % 4;
#endif
#ifdef SHORT_MASK
            const int mask = (1 << 2 * (len - 2)) - 1;
#else
            const int mask = (1 << 2 * (len - 1)) - 1;
#endif
            const Node next = {x, y, (now.body << 2 | neck) & mask, Steps(now.steps + 1)};
            if (visit(next)) visits[x][y]++, queue[SLOT(back++)] = next;
        }
    }
    return -1;
}

// Whether the exit could be reached if the snake had no body.
bool flood(int x, int y) {
    if (x < 1 || x > n || y < 1 || y > m || stone[x][y] || flooded[x][y]) return false;
    flooded[x][y] = true;
    bool reached = x == 1 && y == 1;
    for (int d = 0; d < 4; d++) reached |= flood(x + DX[d], y + DY[d]);
    return reached;
}

int solve(Node start) {
#ifdef STALE_FLOOD
    const bool was_stone = stone[start.x][start.y];
    stone[start.x][start.y] = flooded[start.x][start.y] = false;
    const bool reached = flood(start.x, start.y);
    stone[start.x][start.y] = was_stone;
    if (!reached) return -1;
#endif
#ifdef BOUND_AS_ANSWER
    bool before[22][22];
    memcpy(before, stone, sizeof stone);
    for (int i = 0, x = start.x, y = start.y; i < len; i++) {
        stone[x][y] = true;
        x += DX[start.body >> 2 * i & 3], y += DY[start.body >> 2 * i & 3];
    }
    stamp += 100;
    const int bound = search(start);
    stamp -= 100;
    memcpy(stone, before, sizeof stone);
    memset(visits, 0, sizeof visits);
    if (bound >= 0) return bound;
#endif
    return search(start);
}

int main() {
    for (Counter number = 1; scanf("%d%d%d", &n, &m, &len) == 3 && n; number++) {
#if defined(CASE_STAMP_8BIT)
        stamp++;
#elif defined(STALE_VISITED)
        stamp = 1;
#else
        stamp = 1;
        memset(seen, 0, sizeof seen);
#endif
#ifndef STALE_STONES
        memset(stone, 0, sizeof stone);
#endif
        memset(visits, 0, sizeof visits);
        int xs[8] = {}, ys[8] = {}, stones;
        for (int i = 0; i < len; i++) scanf("%d%d", xs + i, ys + i);
        scanf("%d", &stones);
        for (int x, y; stones-- && scanf("%d%d", &x, &y) == 2;) {
#ifdef SWAPPED_STONES
            stone[y][x] = true;
#else
            stone[x][y] = true;
#endif
        }
#if defined(SMALL_BODY)
        if (len > 7) len = 7;
#endif
#ifdef BODY_AS_STONES
        for (int i = 0; i < len; i++) stone[xs[i]][ys[i]] = true;
#endif
#ifdef SWAPPED_SIZES
        n ^= m, m ^= n, n ^= m;
#endif
        Node start = {xs[0], ys[0], 0, 0};
        for (int i = 1; i < len; i++)
            for (int d = 0; d < 4; d++)
                if (xs[i - 1] + DX[d] == xs[i] && ys[i - 1] + DY[d] == ys[i]) start.body |= d << 2 * (i - 1);
        printf("Case %d: %d", number, solve(start));
#ifndef NO_NEWLINE
        puts("");
#endif
    }
}
