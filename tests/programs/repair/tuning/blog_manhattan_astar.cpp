#include <cstdio>
#include <cstring>
#include <algorithm>
#include <queue>
#define rep(i,s,t) for(int i=s;i<=t;i++)
#define mp make_pair
#define fi first
#define se second
using namespace std;
typedef pair<int,int> pii;
const int maxn=20,maxs=1<<14;
const int fx[]={1,0,-1,0};
const int fy[]={0,1,0,-1};
short dis[maxn*maxn*maxs];
int  wall[maxn][maxn],X[10],Y[10];
int  n,m,L,kase,full;
priority_queue<pii> pq;

inline int ID(int x,int y,int s){ return (x*m+y)*(full+1)+s; }
inline int H(int x,int y){ return x+y; }
int getd(int i)
{
  if(X[i+1]==X[i]+1) return 0;
  if(Y[i+1]==Y[i]+1) return 1;
  if(X[i+1]==X[i]-1) return 2;
  return 3;
}
int Astar()
{
  int s=0;
  for(int i=L-1;i>=1;i--) s=(s<<2)+getd(i);
  while(!pq.empty()) pq.pop();
  memset(dis,-1,sizeof(short)*ID(n-1,m,0));
  dis[ID(X[1],Y[1],s)]=0;
  pq.push(mp(-H(X[1],Y[1]),ID(X[1],Y[1],s)));
  while(!pq.empty())
  {
    int f=-pq.top().fi,u=pq.top().se;  pq.pop();
    s=u&full;
    X[1]=u/(full+1)/m;  Y[1]=u/(full+1)%m;
    if(f>dis[u]+H(X[1],Y[1])) continue;
    if(!X[1] && !Y[1]) return dis[u];
    rep(i,2,L)
    {
      int d=s>>(i-2)*2&3;
      X[i]=X[i-1]+fx[d];  Y[i]=Y[i-1]+fy[d];
    }
    rep(d,0,3)
    {
      int xx=X[1]+fx[d],yy=Y[1]+fy[d],bad=0;
      if(xx<0 || yy<0 || xx>=n || yy>=m) continue;
      if(wall[xx][yy]==kase) continue;
      rep(i,2,L) if(X[i]==xx && Y[i]==yy) bad=1;
      if(bad) continue;
      int v=ID(xx,yy,(s<<2|d^2)&full);
      if(dis[v]==-1 || dis[v]>dis[u]+1)
      {
        dis[v]=dis[u]+1;
        pq.push(mp(-dis[v]-H(xx,yy),v));
      }
    }
  }
  return -1;
}
int main()
{
  while(scanf("%d%d%d",&n,&m,&L)==3)
  {
    if(n==0) break;
    kase++;
    full=(1<<2*(L-1))-1;
    rep(i,1,L) scanf("%d%d",X+i,Y+i),X[i]--,Y[i]--;
    int k,a,b;  scanf("%d",&k);
    rep(i,1,k) scanf("%d%d",&a,&b),wall[a-1][b-1]=kase;
    printf("Case %d: %d\n",kase,Astar());
  }
  return 0;
}
