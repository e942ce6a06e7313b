// A correct solver: IDA* with a memo table. The body is the end of the path of the recursion.
#include <stdio.h>

enum { WIDTH = 22, CELLS = WIDTH * WIDTH, EXIT = WIDTH + 1, UNREACHED = 9999 };

// The fewest moves to a state, and the bound of the last iteration that expanded it, or 0.
static struct entry {
    short depth, bound;
} memo[CELLS << 14];

static int keys[800000], key_count, path[2000], distance[CELLS], length, bound;
static char is_free[CELLS];
static const int offset[] = {-WIDTH, -1, 1, WIDTH};

static void compute_distances(void) {
    int queue[CELLS] = {EXIT}, rear = 1;
    for (int cell = 0; cell < CELLS; cell++) distance[cell] = UNREACHED;
    distance[EXIT] = 0;
    for (int front = 0; front < rear; front++)
        for (int direction = 0; direction < 4; direction++) {
            int cell = queue[front] + offset[direction];
            if (!is_free[cell] || distance[cell] != UNREACHED) continue;
            distance[cell] = distance[queue[front]] + 1;
            queue[rear++] = cell;
        }
}

// Returns whether the exit is reachable within `bound`. The body is head[0], head[-1], ...
static int search(int *head, int links, int depth) {
    if (depth + distance[*head] > bound) return 0;
    if (*head == EXIT) return 1;
    int key = links * CELLS + *head;
    struct entry *entry = &memo[key];
    if (entry->bound == 0) keys[key_count++] = key;
    else if (depth > entry->depth || (depth == entry->depth && entry->bound == bound)) return 0;
    entry->depth = depth;
    entry->bound = bound;
    for (int direction = 0; direction < 4; direction++) {
        int cell = *head + offset[direction], i = 1;
        while (i < length && head[-i] != cell) i++;
        if (i < length || !is_free[cell]) continue;
        head[1] = cell;
        if (search(head + 1, (links * 4 + direction) % (1 << (2 * length - 2)), depth + 1)) return 1;
    }
    return 0;
}

// A move raises depth + distance by 0 or 2, so an iteration without a new state is the last.
static int solve(int *head, int links) {
    if (distance[*head] == UNREACHED) return -1;
    for (bound = distance[*head];; bound += 2) {
        int previous_count = key_count;
        if (search(head, links, 0)) return bound;
        if (key_count == previous_count) return -1;
    }
}

static int read_cell(void) {
    int row, col;
    scanf("%d%d", &row, &col);
    return row * WIDTH + col;
}

int main(void) {
    int rows, cols, stone_count;
    for (int number = 1; scanf("%d%d%d", &rows, &cols, &length) == 3 && rows > 0; number++) {
        int links = 0;
        for (int r = 0; r < WIDTH; r++)
            for (int c = 0; c < WIDTH; c++)
                is_free[r * WIDTH + c] = r >= 1 && r <= rows && c >= 1 && c <= cols;
        for (int i = length - 1; i >= 0; i--) path[i] = read_cell();
        for (int i = 1; i < length; i++)
            for (int j = 0; j < 4; j++)
                if (path[i] - path[i - 1] == offset[j]) links = links * 4 + j;
        for (scanf("%d", &stone_count); stone_count > 0; stone_count--) is_free[read_cell()] = 0;
        compute_distances();
        printf("Case %d: %d\n", number, solve(&path[length - 1], links));
        while (key_count > 0) memo[keys[--key_count]].bound = 0;
    }
    return 0;
}
