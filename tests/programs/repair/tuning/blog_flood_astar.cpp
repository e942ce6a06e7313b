/* pku 1324  A*, h = distance to (1,1) without the snake */
#include <stdio.h>
#include <string.h>
#include <queue>
using namespace std ;
#define INF 0x3f3f3f3f
#define REP( i , n ) for ( int i = 0 ; i < ( n ) ; ++ i )

const int mx[] = { -1 , 1 , 0 , 0 } , my[] = { 0 , 0 , -1 , 1 } ;
int R , C , L , h[22][22] , qx[405] , qy[405] ;
bool rock[22][22] , done[400][16384] ;

struct S {
    char x[8] , y[8] ;
    int g , f ;
    bool operator < ( const S &o ) const {
        if ( f != o.f ) return f > o.f ;
        return g < o.g ;
    }
} st ;

bool ok ( int x , int y ) { return x > 0 && y > 0 && x <= R && y <= C && !rock[x][y] ; }

void flood () {
    int fr = 0 , re = 0 ;
    memset ( h , 0x3f , sizeof h ) ;
    h[1][1] = 0 ; qx[re] = 1 ; qy[re ++] = 1 ;
    while ( fr < re ) {
        int x = qx[fr] , y = qy[fr ++] ;
        REP ( d , 4 ) {
            int tx = x + mx[d] , ty = y + my[d] ;
            if ( ok ( tx , ty ) && h[tx][ty] == INF ) {
                h[tx][ty] = h[x][y] + 1 ;
                qx[re] = tx ; qy[re ++] = ty ;
            }
        }
    }
}

bool &flag ( S &a ) {
    int c = 0 ;
    for ( int i = 1 ; i < L ; ++ i ) {
        c <<= 2 ;
        if ( a.x[i] == a.x[i-1] ) c |= a.y[i] > a.y[i-1] ? 3 : 2 ;
        else c |= a.x[i] > a.x[i-1] ? 1 : 0 ;
    }
    return done[( a.x[0] - 1 ) * C + a.y[0] - 1][c] ;
}

int astar () {
    if ( h[st.x[0]][st.y[0]] == INF ) return -1 ;
    memset ( done , 0 , sizeof ( done[0] ) * R * C ) ;
    priority_queue < S > Q ;
    st.g = 0 ; st.f = h[st.x[0]][st.y[0]] ;
    Q.push ( st ) ;
    while ( !Q.empty () ) {
        S u = Q.top () , v ; Q.pop () ;
        if ( u.x[0] == 1 && u.y[0] == 1 ) return u.g ;
        if ( flag ( u ) ) continue ;
        flag ( u ) = true ;
        REP ( d , 4 ) {
            int tx = u.x[0] + mx[d] , ty = u.y[0] + my[d] , j ;
            if ( !ok ( tx , ty ) ) continue ;
            for ( j = 1 ; j < L ; ++ j ) if ( u.x[j] == tx && u.y[j] == ty ) break ;
            if ( j < L ) continue ;
            for ( j = L - 1 ; j > 0 ; -- j ) v.x[j] = u.x[j-1] , v.y[j] = u.y[j-1] ;
            v.x[0] = tx ; v.y[0] = ty ;
            v.g = u.g + 1 ; v.f = v.g + h[tx][ty] ;
            if ( !flag ( v ) ) Q.push ( v ) ;
        }
    }
    return -1 ;
}

int main () {
    int T = 0 , K , a , b ;
    while ( scanf ( "%d %d %d" , &R , &C , &L ) != EOF && R ) {
        memset ( rock , 0 , sizeof rock ) ;
        REP ( i , L ) { scanf ( "%d %d" , &a , &b ) ; st.x[i] = a ; st.y[i] = b ; }
        scanf ( "%d" , &K ) ;
        REP ( i , K ) { scanf ( "%d %d" , &a , &b ) ; rock[a][b] = true ; }
        flood () ;
        printf ( "Case %d: %d\n" , ++ T , astar () ) ;
    }
    return 0 ;
}
