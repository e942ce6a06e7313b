#include <cstdio>
#include <cstring>
#include <queue>
using namespace std;
#define FOR(i,a,b) for (int i=a;i<=b;i++)
#define oo 1000000

struct P { int r,c; } sn[9];
struct Node { short r,c,t; unsigned short z; };
int  dr[4]={1,-1,0,0},dc[4]={0,0,1,-1};
int  n,m,L,ub,tc;
int  a[23][23],lo[23][23],hi[23][23];	// a: 1 stone, 2 snake
int  mk[21][21][1<<14];

void dfs(int d[][23],int r,int c,int v,int ban)
{
	if (r<1 || c<1 || r>n || c>m) return;
	if ((a[r][c]&ban) || d[r][c]<=v) return;
	d[r][c]=v;
	FOR(i,0,3) dfs(d,r+dr[i],c+dc[i],v+1,ban);
}

int hit(Node u,int r,int c)
{
	int x=u.r,y=u.c;
	for (int i=L-2;i>=0;i--)
	{
		int w=(u.z>>(i*2))&3;
		x-=dr[w];  y-=dc[w];
		if (x==r && y==c) return 1;
	}
	return 0;
}

int work()
{
	FOR(i,0,22) FOR(j,0,22) lo[i][j]=hi[i][j]=oo;
	dfs(lo,1,1,0,1);
	dfs(hi,1,1,0,3);
	if (lo[sn[1].r][sn[1].c]==oo) return -1;
	ub=hi[sn[1].r][sn[1].c];	// the body as stones gives an upper bound
	Node u,v;
	u.r=sn[1].r;  u.c=sn[1].c;  u.t=0;  u.z=0;
	FOR(i,2,L) FOR(j,0,3)
		if (sn[i].r+dr[j]==sn[i-1].r && sn[i].c+dc[j]==sn[i-1].c) u.z=u.z*4+j;
	queue<Node> Q;
	Q.push(u);  mk[u.r][u.c][u.z]=tc;
	while (!Q.empty())
	{
		u=Q.front();  Q.pop();
		if (u.r==1 && u.c==1) return u.t;
		FOR(i,0,3)
		{
			v.r=u.r+dr[i];  v.c=u.c+dc[i];  v.t=u.t+1;
			if (lo[v.r][v.c]==oo || v.t+lo[v.r][v.c]>ub) continue;
			v.z=(u.z>>2)+(i<<(2*L-4));
			if (mk[v.r][v.c][v.z]==tc || hit(u,v.r,v.c)) continue;
			mk[v.r][v.c][v.z]=tc;
			Q.push(v);
		}
	}
	return -1;
}

int main()
{
	int k,x,y;
	while (scanf("%d%d%d",&n,&m,&L),n)
	{
		tc++;
		memset(a,0,sizeof(a));
		FOR(i,1,L) scanf("%d%d",&sn[i].r,&sn[i].c);
		FOR(i,2,L) a[sn[i].r][sn[i].c]=2;
		scanf("%d",&k);
		FOR(i,1,k) { scanf("%d%d",&x,&y);  a[x][y]=1; }
		printf("Case %d: %d\n",tc,work());
	}
	return 0;
}
