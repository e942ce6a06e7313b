// A correct solver: branch and bound in breadth-first order, with a trie of visited bodies. Once the
// body cannot block any shortest route of the head, the head's distance completes the answer.
#include <stdio.h>
#include <string.h>

enum { WIDTH = 22, CELLS = WIDTH * WIDTH, EXIT = WIDTH + 1, UNREACHED = 9999 };

static struct snake {
    short body[8], depth;
} queue[800000];

// The first CELLS nodes are the roots, one for each head. A node has a child for each direction.
static int trie[1400000][4], node_count, distance[CELLS], length;
static char is_free[CELLS];
static const int offset[] = {-WIDTH, -1, 1, WIDTH};

static void compute_distances(void) {
    int cells[CELLS] = {EXIT}, count = 1;
    for (int cell = 0; cell < CELLS; cell++) distance[cell] = UNREACHED;
    distance[EXIT] = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < 4; j++) {
            int cell = cells[i] + offset[j];
            if (!is_free[cell] || distance[cell] != UNREACHED) continue;
            distance[cell] = distance[cells[i]] + 1;
            cells[count++] = cell;
        }
}

// Inserts `body` into the trie, and returns whether it was absent.
static int insert(const short *body) {
    int node = body[0], previous_count = node_count;
    for (int i = 1; i < length; i++) {
        int direction = 0;
        while (body[i] - body[i - 1] != offset[direction]) direction++;
        if (trie[node][direction] == 0) trie[node][direction] = node_count++;
        node = trie[node][direction];
    }
    return node_count > previous_count;
}

// Cell i is occupied for the next length - i moves. A shortest route could enter it only at the
// move whose number is the difference of the distances.
static int can_body_block(const short *body) {
    for (int i = 1; i < length; i++) {
        int move = distance[body[0]] - distance[body[i]];
        if (move >= 1 && move <= length - i) return 1;
    }
    return 0;
}

static int search(void) {
    int best = UNREACHED, rear = 1;
    memset(trie, 0, node_count * sizeof trie[0]);
    node_count = CELLS;
    insert(queue[0].body);
    for (int front = 0; front < rear; front++) {
        const short *body = queue[front].body;
        int depth = queue[front].depth, estimate = depth + distance[body[0]];
        if (estimate >= best) continue;
        if (!can_body_block(body)) {
            best = estimate;
            continue;
        }
        for (int direction = 0; direction < 4; direction++) {
            struct snake next = {{body[0] + offset[direction]}, depth + 1};
            int is_legal = is_free[next.body[0]];
            for (int i = 1; i < length; i++) {
                if (body[i] == next.body[0]) is_legal = 0;
                next.body[i] = body[i - 1];
            }
            if (is_legal && insert(next.body)) queue[rear++] = next;
        }
    }
    return best == UNREACHED ? -1 : best;
}

static int read_cell(void) {
    int row, col;
    scanf("%d%d", &row, &col);
    return row * WIDTH + col;
}

int main(void) {
    int rows, cols, stone_count;
    for (int number = 1; scanf("%d%d%d", &rows, &cols, &length) == 3 && rows > 0; number++) {
        memset(is_free, 0, sizeof is_free);
        for (int row = 1; row <= rows; row++) memset(&is_free[row * WIDTH + 1], 1, cols);
        for (int i = 0; i < length; i++) queue[0].body[i] = read_cell();
        for (scanf("%d", &stone_count); stone_count > 0; stone_count--) is_free[read_cell()] = 0;
        compute_distances();
        printf("Case %d: %d\n", number, search());
    }
    return 0;
}
