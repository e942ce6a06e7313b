/* Holedox Moving: BFS with a linked list as the queue. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct State {
    signed char row[8], col[8];
    int steps;
    struct State *next;
} State;

static State *front, *rear;
static int rows, cols, length;
static bool stone[21][21];

static void enqueue(const State *state) {
    State *node = malloc(sizeof *node);
    *node = *state;
    node->next = NULL;
    if (front == NULL) front = node;
    else rear->next = node;
    rear = node;
}

static State dequeue(void) {
    State state = *front;
    free(front);
    front = state.next;
    return state;
}

static size_t get_index(const State *s) {
    size_t index = (s->row[0] - 1) * cols + (s->col[0] - 1);
    for (int i = 1; i < length; i++) {
        int dr = s->row[i] - s->row[i - 1], dc = s->col[i] - s->col[i - 1];
        index = index * 4 + (dr != 0 ? dr + 1 : dc + 2);
    }
    return index;
}

static bool can_enter(const State *s, int r, int c) {
    if (r < 1 || r > rows || c < 1 || c > cols) return false;
    if (stone[r][c]) return false;
    for (int i = 0; i < length; i++)
        if (s->row[i] == r && s->col[i] == c) return false;
    return true;
}

static int solve(const State *start) {
    static const int delta[5] = {0, 1, 0, -1, 0};
    bool *visited = calloc((size_t)rows * cols << (2 * (length - 1)), sizeof(bool));
    int answer = -1;
    enqueue(start);
    visited[get_index(start)] = true;
    while (front != NULL) {
        State current = dequeue();
        if (current.row[0] == 1 && current.col[0] == 1) {
            answer = current.steps;
            break;
        }
        for (int d = 0; d < 4; d++) {
            int r = current.row[0] + delta[d], c = current.col[0] + delta[d + 1];
            if (!can_enter(&current, r, c)) continue;
            State moved = current;
            memcpy(moved.row + 1, current.row, length - 1);
            memcpy(moved.col + 1, current.col, length - 1);
            moved.row[0] = r;
            moved.col[0] = c;
            moved.steps++;
            size_t index = get_index(&moved);
            if (visited[index]) continue;
            visited[index] = true;
            enqueue(&moved);
        }
    }
    while (front != NULL) dequeue();
    free(visited);
    return answer;
}

int main(void) {
    int case_number = 0;
    while (scanf("%d %d %d", &rows, &cols, &length) == 3) {
        if (rows == 0) break;
        State start = {0};
        int r, c, stone_count;
        for (int i = 0; i < length; i++) {
            scanf("%d %d", &r, &c);
            start.row[i] = r;
            start.col[i] = c;
        }
        memset(stone, 0, sizeof stone);
        scanf("%d", &stone_count);
        for (int i = 0; i < stone_count; i++) {
            scanf("%d %d", &r, &c);
            stone[r][c] = true;
        }
        printf("Case %d: %d\n", ++case_number, solve(&start));
    }
    return 0;
}
