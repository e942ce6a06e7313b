// A correct solver: BFS with whole bodies in a circular queue, and a bitset of visited states.
#include <stdio.h>
#include <string.h>

#define QUEUE 131072

typedef struct {
    char x[8], y[8];
    int steps;
} Snake;

int n, m, len;
char map[22][22];
unsigned char visited[21][21][2048];
Snake queue[QUEUE];
int dx[4] = {0, 1, 0, -1};
int dy[4] = {1, 0, -1, 0};

int encode(const Snake *s) {
    int code = 0;
    for (int i = 1; i < len; i++) {
        code *= 4;
        if (s->x[i] > s->x[i - 1]) code += 1;
        else if (s->y[i] < s->y[i - 1]) code += 2;
        else if (s->x[i] < s->x[i - 1]) code += 3;
    }
    return code;
}

int first_visit(const Snake *s) {
    int code = encode(s);
    unsigned char *byte = &visited[(int)s->x[0]][(int)s->y[0]][code / 8];
    if (*byte & (1 << code % 8)) return 0;
    *byte |= 1 << code % 8;
    return 1;
}

int is_free(const Snake *s, int x, int y) {
    if (x <= 0 || y <= 0 || x > n || y > m) return 0;
    if (map[x][y] == 1) return 0;
    for (int i = 0; i < len; i++)
        if (s->x[i] == x && s->y[i] == y) return 0;
    return 1;
}

int search(Snake start) {
    int front = 0, rear = 1;
    queue[0] = start;
    first_visit(&start);
    while (front != rear) {
        Snake now = queue[front];
        front = (front + 1) % QUEUE;
        if (now.x[0] == 1 && now.y[0] == 1) return now.steps;
        for (int d = 0; d < 4; d++) {
            int x = now.x[0] + dx[d], y = now.y[0] + dy[d];
            if (!is_free(&now, x, y)) continue;
            Snake next = now;
            for (int i = len - 1; i > 0; i--) {
                next.x[i] = now.x[i - 1];
                next.y[i] = now.y[i - 1];
            }
            next.x[0] = x;
            next.y[0] = y;
            next.steps++;
            if (first_visit(&next)) {
                queue[rear] = next;
                rear = (rear + 1) % QUEUE;
            }
        }
    }
    return -1;
}

int main(void) {
    int cases = 0, k, x, y;
    while (scanf("%d %d %d", &n, &m, &len) == 3) {
        if (n == 0 && m == 0 && len == 0) break;
        Snake start = {{0}, {0}, 0};
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++) {
                map[i][j] = 0;
                memset(visited[i][j], 0, sizeof visited[i][j]);
            }
        for (int i = 0; i < len; i++) {
            scanf("%d %d", &x, &y);
            start.x[i] = x;
            start.y[i] = y;
        }
        scanf("%d", &k);
        while (k > 0) {
            scanf("%d %d", &x, &y);
            map[x][y] = 1;
            k--;
        }
        printf("Case %d: %d\n", ++cases, search(start));
    }
    return 0;
}
