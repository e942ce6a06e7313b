// A correct solver: A* with a custom binary heap. The heuristic is the distance around the stones.
#include <cstdio>
#include <cstring>

const int FAR = 1000000;
const int DR[] = {1, -1, 0, 0}, DC[] = {0, 0, 1, -1};

struct Node {
    int r, c, shape, cost, bound;
    bool before(const Node &other) const {
        return bound < other.bound || (bound == other.bound && cost > other.cost);
    }
};

int R, C, L, size, dist[20][20];
bool rock[20][20];
unsigned done[20][20][512];
Node heap[1000000];

bool inside(int r, int c) { return r >= 0 && r < R && c >= 0 && c < C && !rock[r][c]; }

void push(Node node) {
    int at = ++size;
    for (; at > 1 && node.before(heap[at / 2]); at /= 2) heap[at] = heap[at / 2];
    heap[at] = node;
}

Node pop() {
    Node top = heap[1], last = heap[size--];
    int at = 1;
    for (int child = 2; child <= size; at = child, child *= 2) {
        if (child < size && heap[child + 1].before(heap[child])) child++;
        if (!heap[child].before(last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

void flood(int r, int c, int d) {
    if (!inside(r, c) || dist[r][c] <= d) return;
    dist[r][c] = d;
    for (int k = 0; k < 4; k++) flood(r + DR[k], c + DC[k], d + 1);
}

bool bites(const Node &node, int r, int c) {
    int br = node.r, bc = node.c;
    for (int i = L - 2; i >= 0; i--) {
        int k = (node.shape >> (2 * i)) & 3;
        br -= DR[k];
        bc -= DC[k];
        if (br == r && bc == c) return true;
    }
    return false;
}

int astar(Node start) {
    if (dist[start.r][start.c] == FAR) return -1;
    size = 0;
    push(start);
    while (size > 0) {
        Node node = pop();
        if (node.r + node.c == 0) return node.cost;
        unsigned &word = done[node.r][node.c][node.shape >> 5];
        if (word >> (node.shape & 31) & 1) continue;
        word |= 1u << (node.shape & 31);
        for (int k = 0; k < 4; k++) {
            int r = node.r + DR[k], c = node.c + DC[k];
            if (!inside(r, c) || bites(node, r, c)) continue;
            int shape = (node.shape >> 2) + (k << (2 * L - 4));
            push({r, c, shape, node.cost + 1, node.cost + 1 + dist[r][c]});
        }
    }
    return -1;
}

int main() {
    int t = 1;
    while (scanf("%d%d%d", &R, &C, &L) == 3 && R + C + L > 0) {
        int r[8] = {}, c[8] = {}, K, shape = 0;
        for (int i = 0; i < L; i++) scanf("%d%d", r + i, c + i);
        for (int i = 1; i < L; i++)
            for (int k = 0; k < 4; k++)
                if (r[i] + DR[k] == r[i - 1] && c[i] + DC[k] == c[i - 1]) shape = shape * 4 + k;
        for (int i = 0; i < R; i++)
            for (int j = 0; j < C; j++) {
                rock[i][j] = false;
                dist[i][j] = FAR;
                memset(done[i][j], 0, sizeof(done[i][j]));
            }
        scanf("%d", &K);
        for (int a, b; K > 0; K--) {
            scanf("%d%d", &a, &b);
            rock[a - 1][b - 1] = true;
        }
        flood(0, 0, 0);
        printf("Case %d: %d\n", t++, astar({r[0] - 1, c[0] - 1, shape, 0, 0}));
    }
}
