#include <stdio.h>
#include <string.h>
#include <queue>
using namespace std;
#define REP(i,n) for(int i=0;i<(n);++i)
const int INF = 0x3f3f3f3f;
const int dx[] = {-1,0,0,1}, dy[] = {0,-1,1,0};
int N,M,L,K;
int h[25][25], mp[25][25];
short best[400][16384];
struct S {
    char x[8], y[8];
    int g, f;
    bool operator < (const S &o) const {
        if( f != o.f ) return f > o.f;
        return g < o.g;
    }
} s0;
int Hash( const S &s ) {
    int r = 0;
    for( int i = 1; i < L; ++i )
        REP(d,4) if( s.x[i]-s.x[i-1] == dx[d] && s.y[i]-s.y[i-1] == dy[d] ) r = r*4 + d;
    return r;
}
inline int ID( int x, int y ) { return (x-1)*M + y-1; }
inline bool in( int x, int y ) { return x >= 1 && x <= N && y >= 1 && y <= M; }
void flood() {      // h = distance to the exit without the snake
    int qx[405], qy[405], fr = 0, re = 1;
    memset( h, 0x3f, sizeof h );
    qx[0] = qy[0] = 1; h[1][1] = 0;
    while( fr < re ) {
        int x = qx[fr], y = qy[fr++];
        REP(d,4) {
            int a = x+dx[d], b = y+dy[d];
            if( !in(a,b) || mp[a][b] || h[a][b] != INF ) continue;
            h[a][b] = h[x][y] + 1;
            qx[re] = a; qy[re++] = b;
        }
    }
}
int Astar() {
    if( h[s0.x[0]][s0.y[0]] == INF ) return -1;
    REP(i,N*M) memset( best[i], 0x3f, sizeof(short) << (2*L-2) );
    priority_queue<S> Q;
    s0.g = 0; s0.f = h[s0.x[0]][s0.y[0]];
    Q.push( s0 );
    while( !Q.empty() ) {
        S c = Q.top(); Q.pop();
        if( c.x[0] == 1 && c.y[0] == 1 ) return c.g;
        REP(d,4) {
            int a = c.x[0]+dx[d], b = c.y[0]+dy[d], j;
            if( !in(a,b) || mp[a][b] ) continue;
            for( j = 1; j < L; ++j ) if( c.x[j] == a && c.y[j] == b ) break;
            if( j < L ) continue;
            S t = c;
            for( j = L-1; j > 0; --j ) t.x[j] = c.x[j-1], t.y[j] = c.y[j-1];
            t.x[0] = a; t.y[0] = b;
            t.g = c.g + 1; t.f = t.g + h[a][b];
            short &r = best[ID(a,b)][Hash(t)];
            if( r <= t.g ) continue;
            r = t.g;
            Q.push( t );
        }
    }
    return -1;
}
int main() {
    int T = 0, a, b;
    while( scanf("%d %d %d",&N,&M,&L) == 3 && N ) {
        memset( mp, 0, sizeof mp );
        REP(i,L) { scanf("%d %d",&a,&b); s0.x[i] = a; s0.y[i] = b; }
        scanf("%d",&K);
        REP(i,K) { scanf("%d %d",&a,&b); mp[a][b] = 1; }
        flood();
        printf("Case %d: %d\n", ++T, Astar());
    }
    return 0;
}
