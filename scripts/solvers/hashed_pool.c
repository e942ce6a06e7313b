// A correct solver: BFS on a flat board with a sentinel border, with a chained hash table of states.
#include <stdio.h>

#define POOL 700000
#define BUCKETS 1048573

enum { WIDTH = 22, EXIT = WIDTH + 1 };

struct state {
    short body[8];
    int chain;
} pool[POOL];

static int bucket[BUCKETS], stamp[BUCKETS], blocked[WIDTH * WIDTH];
static int length, used, test;
static const int offset[] = {-WIDTH, -1, 1, WIDTH};

static int same(const short *a, const short *b) {
    int i = 0;
    while (i < length && a[i] == b[i]) i++;
    return i == length;
}

// Inserts the state `pool[used]` into the hash table and increments `used`, unless it is a duplicate.
static void keep(void) {
    unsigned hash = 0;
    for (int i = 0; i < length; i++) hash = hash * 487 + pool[used].body[i];
    hash %= BUCKETS;
    if (stamp[hash] != test) {
        stamp[hash] = test;
        bucket[hash] = -1;
    }
    for (int at = bucket[hash]; at >= 0; at = pool[at].chain)
        if (same(pool[at].body, pool[used].body)) return;
    pool[used].chain = bucket[hash];
    bucket[hash] = used++;
}

static int solve(void) {
    int next = 0;
    for (int depth = 0; next < used; depth++) {
        for (int end = used; next < end; next++) {
            const short *body = pool[next].body;
            if (body[0] == EXIT) return depth;
            for (int i = 1; i < length; i++) blocked[body[i]] += 1;
            for (int way = 0; way <= 3; way++) {
                int head = body[0] + offset[way];
                if (blocked[head] > 0) continue;
                pool[used].body[0] = head;
                for (int i = 1; i < length; i++) pool[used].body[i] = body[i - 1];
                keep();
            }
            for (int i = 1; i < length; i++) blocked[body[i]] -= 1;
        }
    }
    return -1;
}

static int read_cell(void) {
    int row, col;
    scanf("%d%d", &row, &col);
    return row * WIDTH + col;
}

int main(void) {
    int rows, cols, stones;
    for (test = 1; scanf("%d%d%d", &rows, &cols, &length) != EOF && length != 0; test++) {
        for (int r = 0; r <= rows + 1; r++)
            for (int c = 0; c <= cols + 1; c++)
                blocked[r * WIDTH + c] = r == 0 || c == 0 || r > rows || c > cols;
        used = 0;
        for (int i = 0; i < length; i++) pool[0].body[i] = read_cell();
        scanf("%d", &stones);
        for (int i = 0; i < stones; i++) blocked[read_cell()] = 1;
        keep();
        printf("Case %d: %d\n", test, solve());
    }
    return 0;
}
