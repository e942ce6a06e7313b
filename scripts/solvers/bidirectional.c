// A correct solver: BFS forward from the start, and backward from every state with the head on the
// exit. Each step expands a whole level of the side with the smaller frontier.
#include <stdio.h>
#include <string.h>

enum { WIDTH = 22, CELLS = WIDTH * WIDTH, EXIT = WIDTH + 1, FORWARD = 0, BACKWARD = 1 };

// A state is links * CELLS + head. The lowest two bits of the links lead from the head to the neck.
static struct side {
    int queue[800000], front, rear, depth;
} sides[2];

// One more than the side that reached the state, or 0.
static char owner[CELLS << 14], is_free[CELLS];
static int length, has_met;
static const int offset[] = {-WIDTH, -1, 1, WIDTH};

static void visit(int side, int head, int links) {
    int state = links * CELLS + head;
    if (owner[state] == 0) {
        owner[state] = side + 1;
        sides[side].queue[sides[side].rear++] = state;
    } else if (owner[state] != side + 1) {
        has_met = 1;
    }
}

static int contains(const int *body, int count, int cell) {
    for (int i = 0; i < count; i++)
        if (body[i] == cell) return 1;
    return 0;
}

// Visits every state whose first `count` cells are `body`.
static void add_goals(int *body, int count, int links) {
    if (count == length) {
        visit(BACKWARD, EXIT, links);
        return;
    }
    for (int direction = 0; direction < 4; direction++) {
        body[count] = body[count - 1] + offset[direction];
        if (is_free[body[count]] && !contains(body, count, body[count]))
            add_goals(body, count + 1, links | direction << (2 * count - 2));
    }
}

static void expand(int side, int state) {
    int body[8] = {state % CELLS}, links = state / CELLS, tail_shift = 2 * length - 4;
    for (int i = 1; i < length; i++) body[i] = body[i - 1] + offset[links >> (2 * i - 2) & 3];
    for (int direction = 0; direction < 4; direction++) {
        int cell = body[side == FORWARD ? 0 : length - 1] + offset[direction];
        if (!is_free[cell] || contains(body, length, cell)) continue;
        if (side == FORWARD) visit(side, cell, links % (1 << tail_shift) * 4 + 3 - direction);
        else visit(side, body[1], links / 4 + (direction << tail_shift));
    }
}

static int get_frontier_size(int side) { return sides[side].rear - sides[side].front; }

static int search(int head, int links) {
    int goal[8] = {EXIT};
    visit(FORWARD, head, links);
    add_goals(goal, 1, 0);
    while (!has_met) {
        int side = get_frontier_size(FORWARD) <= get_frontier_size(BACKWARD) ? FORWARD : BACKWARD;
        struct side *current = &sides[side];
        if (get_frontier_size(side) == 0) return -1;
        for (int end = current->rear; current->front < end; current->front++)
            expand(side, current->queue[current->front]);
        current->depth++;
    }
    return sides[FORWARD].depth + sides[BACKWARD].depth;
}

static void clear_side(struct side *side) {
    for (int i = 0; i < side->rear; i++) owner[side->queue[i]] = 0;
    side->front = side->rear = side->depth = 0;
}

static int read_cell(void) {
    int row, col;
    scanf("%d%d", &row, &col);
    return row * WIDTH + col;
}

int main(void) {
    int rows, cols, stone_count;
    for (int number = 1; scanf("%d%d%d", &rows, &cols, &length) == 3 && rows > 0; number++) {
        int body[8] = {0}, links = 0;
        memset(is_free, 0, sizeof is_free);
        for (int row = 1; row <= rows; row++) memset(&is_free[row * WIDTH + 1], 1, cols);
        for (int i = 0; i < length; i++) body[i] = read_cell();
        for (int i = length - 1; i > 0; i--)
            for (int j = 0; j < 4; j++)
                if (body[i] - body[i - 1] == offset[j]) links = links * 4 + j;
        for (scanf("%d", &stone_count); stone_count > 0; stone_count--) is_free[read_cell()] = 0;
        has_met = 0;
        printf("Case %d: %d\n", number, search(body[0], links));
        clear_side(&sides[FORWARD]);
        clear_side(&sides[BACKWARD]);
    }
    return 0;
}
