/* 1324 Holedox Moving: BFS, one byte pair per joint, chained hash */
#include <stdio.h>
#include <string.h>

#define PRIME 1000003
#define MAXQ 1200000

typedef struct { char r[8], c[8]; } Snake;

Snake Q[MAXQ];
int first[PRIME], link_[MAXQ], slot[MAXQ];
int maze[22][22];
int N, M, L, rear;
int mv[4][2] = { {-1,0}, {0,-1}, {1,0}, {0,1} };

void push(Snake *s)
{
	unsigned h = 0;
	int i;
	for (i = 0; i < L; i++)
		h = h * 521 + s->r[i] * 21 + s->c[i];
	h %= PRIME;
	for (i = first[h]; i; i = link_[i])
		if (!memcmp(Q[i].r, s->r, L) && !memcmp(Q[i].c, s->c, L))
			return;
	Q[rear] = *s;
	slot[rear] = h;
	link_[rear] = first[h];
	first[h] = rear++;
}

int search(void)
{
	int front = 1, step, end, i, j, r, c;
	Snake t, *p;
	for (step = 0; front < rear; step++)
		for (end = rear; front < end; front++) {
			p = &Q[front];
			if (p->r[0] == 1 && p->c[0] == 1)
				return step;
			for (i = 0; i < 4; i++) {
				r = p->r[0] + mv[i][0];
				c = p->c[0] + mv[i][1];
				if (r < 1 || r > N || c < 1 || c > M || maze[r][c])
					continue;
				for (j = 0; j < L; j++)
					if (p->r[j] == r && p->c[j] == c)
						goto skip;
				memcpy(t.r + 1, p->r, 7);
				memcpy(t.c + 1, p->c, 7);
				t.r[0] = r; t.c[0] = c;
				push(&t);
skip:				;
			}
		}
	return -1;
}

int main(void)
{
	int i, r, c, K, no = 0;
	Snake s = { {0}, {0} };
	while (scanf("%d %d %d", &N, &M, &L) == 3 && N != 0) {
		memset(maze, 0, sizeof maze);
		for (i = 0; i < L; i++) {
			scanf("%d %d", &r, &c);
			s.r[i] = r; s.c[i] = c;
		}
		scanf("%d", &K);
		for (i = 0; i < K; i++) {
			scanf("%d %d", &r, &c);
			maze[r][c] = 1;
		}
		rear = 1;
		push(&s);
		printf("Case %d: %d\n", ++no, search());
		for (i = 1; i < rear; i++)
			first[slot[i]] = 0;
	}
	return 0;
}
