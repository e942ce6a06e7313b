// A correct solver: BFS level by level, on sorted arrays of packed states and without a lookup table.
#include <stdio.h>
#include <string.h>

#define CAPACITY 800000

// A state is (row + col) << 19 | row << 14 | links, so states sort by their distance from the exit.
static unsigned level[CAPACITY], successors[CAPACITY], scratch[CAPACITY], visited[CAPACITY];
static int rows, cols, length, level_size, visited_size;
static char stone[20][20];
static const int row_step[] = {-1, 0, 0, 1}, col_step[] = {0, -1, 1, 0};

static unsigned pack(int row, int col, int links) { return (row + col) << 19 | row << 14 | links; }

static void sort_states(unsigned *states, int count) {
    if (count < 2) return;
    int half = count / 2, i = 0, j = half, size = 0;
    sort_states(states, half);
    sort_states(states + half, count - half);
    while (i < half) scratch[size++] = j < count && states[j] < states[i] ? states[j++] : states[i++];
    memcpy(states, scratch, size * sizeof *states);
}

// Returns whether the body, whose head is at the origin, covers the neighbour in `direction`.
static int hits_body(int links, int direction) {
    int row = 0, col = 0;
    for (int i = 1; i < length; i++, links >>= 2) {
        row += row_step[links & 3];
        col += col_step[links & 3];
        if (row == row_step[direction] && col == col_step[direction]) return 1;
    }
    return 0;
}

static int expand_level(void) {
    int count = 0, mask = (1 << (2 * length - 2)) - 1;
    for (int i = 0; i < level_size; i++) {
        int head_row = level[i] >> 14 & 31, head_col = (level[i] >> 19) - head_row;
        int links = level[i] & mask;
        for (int direction = 0; direction < 4; direction++) {
            int row = head_row + row_step[direction], col = head_col + col_step[direction];
            if (row < 0 || col < 0 || row >= rows || col >= cols || stone[row][col]) continue;
            if (hits_body(links, direction)) continue;
            successors[count++] = pack(row, col, (links << 2 | (3 - direction)) & mask);
        }
    }
    return count;
}

// Makes the distinct, unvisited states among the `count` sorted successors the next level.
static void select_level(int count) {
    level_size = 0;
    for (int i = 0, j = 0; i < count; i++) {
        if (i > 0 && successors[i] == successors[i - 1]) continue;
        while (j < visited_size && visited[j] < successors[i]) j++;
        if (j == visited_size || visited[j] != successors[i]) level[level_size++] = successors[i];
    }
}

static void merge_level(void) {
    int i = visited_size, j = level_size;
    visited_size += level_size;
    for (int end = visited_size; j > 0;)
        visited[--end] = i > 0 && visited[i - 1] > level[j - 1] ? visited[--i] : level[--j];
}

static int search(unsigned start) {
    level[0] = start;
    level_size = 1;
    visited_size = 0;
    for (int depth = 0; level_size > 0; depth++) {
        if (level[0] >> 19 == 0) return depth;
        merge_level();
        int count = expand_level();
        sort_states(successors, count);
        select_level(count);
    }
    return -1;
}

int main(void) {
    for (int number = 1; scanf("%d%d%d", &rows, &cols, &length) == 3 && rows > 0; number++) {
        int r[8] = {0}, c[8] = {0}, links = 0, stone_count, row, col;
        for (int i = 0; i < length; i++) scanf("%d%d", &r[i], &c[i]);
        for (int i = length - 1; i > 0; i--)
            for (int j = 0; j < 4; j++)
                if (r[i] - r[i - 1] == row_step[j] && c[i] - c[i - 1] == col_step[j])
                    links = links << 2 | j;
        memset(stone, 0, sizeof stone);
        for (scanf("%d", &stone_count); stone_count > 0; stone_count--) {
            scanf("%d%d", &row, &col);
            stone[row - 1][col - 1] = 1;
        }
        printf("Case %d: %d\n", number, search(pack(r[0] - 1, c[0] - 1, links)));
    }
    return 0;
}
