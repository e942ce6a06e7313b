//POJ 1324 bfs + state compression
#include<cstdio>
#include<cstring>
#include<queue>
using namespace std;
#define CLR(a) memset(a,0,sizeof(a))
const int N=21;
struct node
{
	int x,y,st,step;
};
bool vis[N][N][1<<14],mp[N][N];
int dir[4][2]={{0,1},{1,0},{0,-1},{-1,0}};
int n,m,l,k;
bool check(int x,int y,node t)
{
	if(x<1||x>n||y<1||y>m||mp[x][y]) return false;
	int a=t.x,b=t.y;
	for(int i=0;i<l-1;i++)
	{
		int d=(t.st>>(2*i))&3;
		a+=dir[d][0];
		b+=dir[d][1];
		if(a==x&&b==y) return false;
	}
	return true;
}
int bfs(node s)
{
	if(s.x==1&&s.y==1) return 0;
	queue<node> q;
	CLR(vis);
	vis[s.x][s.y][s.st]=1;
	q.push(s);
	while(!q.empty())
	{
		node now=q.front(),nt;
		q.pop();
		for(int i=0;i<4;i++)
		{
			nt.x=now.x+dir[i][0];
			nt.y=now.y+dir[i][1];
			if(!check(nt.x,nt.y,now)) continue;
			if(nt.x==1&&nt.y==1) return now.step+1;
			nt.st=(now.st*4+(i+2)%4)%(1<<(2*l-2));
			nt.step=now.step+1;
			if(vis[nt.x][nt.y][nt.st]) continue;
			vis[nt.x][nt.y][nt.st]=1;
			q.push(nt);
		}
	}
	return -1;
}
int main()
{
	int cas=1,x,y,px,py;
	while(~scanf("%d%d%d",&n,&m,&l),n+m+l)
	{
		node s;
		scanf("%d%d",&s.x,&s.y);
		s.st=s.step=0;
		px=s.x,py=s.y;
		for(int i=0;i<l-1;i++)
		{
			scanf("%d%d",&x,&y);
			for(int j=0;j<4;j++)
				if(px+dir[j][0]==x&&py+dir[j][1]==y) s.st|=j<<(2*i);
			px=x,py=y;
		}
		CLR(mp);
		scanf("%d",&k);
		while(k--)
		{
			scanf("%d%d",&x,&y);
			mp[x][y]=1;
		}
		printf("Case %d: %d\n",cas++,bfs(s));
	}
	return 0;
}
