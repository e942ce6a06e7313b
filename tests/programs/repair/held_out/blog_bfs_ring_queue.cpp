//poj 1324 bfs + state compression
#include<cstdio>
#include<cstring>
#define MAXQ 600000
#define CLR(a) memset(a,0,sizeof(a))
using namespace std;
struct node
{
	int x,y,s,d;
}q[MAXQ];
bool vis[21][21][1<<14],g[22][22];
int dir[4][2]={{0,1},{1,0},{0,-1},{-1,0}};
int n,m,l,k,bx[10],by[10];
bool ok(int x,int y,node t)
{
	if(x<1||x>n||y<1||y>m||g[x][y]) return false;
	for(int i=1;i<l;i++)
	{
		int p=t.s&3;
		t.x+=dir[p][0];t.y+=dir[p][1];
		if(t.x==x&&t.y==y) return false;
		t.s>>=2;
	}
	return true;
}
int bfs(node st)
{
	if(st.x==1&&st.y==1) return 0;
	int head=0,tail=0,mask=(1<<((l-1)*2))-1;
	CLR(vis);
	q[tail++]=st;
	vis[st.x][st.y][st.s]=1;
	while(head!=tail)
	{
		node u=q[head++],v;
		if(head==MAXQ) head=0;
		for(int i=0;i<4;i++)
		{
			v.x=u.x+dir[i][0];
			v.y=u.y+dir[i][1];
			if(!ok(v.x,v.y,u)) continue;
			v.s=((u.s<<2)&mask)|((i+2)%4);
			v.d=u.d+1;
			if(v.x==1&&v.y==1) return v.d;
			if(vis[v.x][v.y][v.s]) continue;
			vis[v.x][v.y][v.s]=1;
			q[tail++]=v;
			if(tail==MAXQ) tail=0;
		}
	}
	return -1;
}
int main()
{
	int cas=1,i,j,a,b;
	while(scanf("%d%d%d",&n,&m,&l)!=EOF&&(n||m||l))
	{
		for(i=0;i<l;i++) scanf("%d%d",&bx[i],&by[i]);
		CLR(g);
		scanf("%d",&k);
		while(k--)
		{
			scanf("%d%d",&a,&b);
			g[a][b]=1;
		}
		node st;
		st.x=bx[0];st.y=by[0];st.s=st.d=0;
		for(i=l-1;i>0;i--)
			for(j=0;j<4;j++)
				if(bx[i-1]+dir[j][0]==bx[i]&&by[i-1]+dir[j][1]==by[i])
					st.s=st.s<<2|j;
		printf("Case %d: %d\n",cas++,bfs(st));
	}
	return 0;
}
