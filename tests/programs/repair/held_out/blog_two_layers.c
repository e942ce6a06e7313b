#include<stdio.h>
#include<string.h>
#define SZ 300000
#define KEY(x,y,s) ((((x)*21+(y))<<14)+(s))
int Q[2][SZ],cnt[2];
char used[21*21<<14],map[22][22];
int fx[4]={0,0,1,-1},fy[4]={1,-1,0,0};
int n,m,L,px[8],py[8];
int enc()
{
	int i,s=0;
	for(i=L-1;i>=1;i--)
	{
		s<<=2;
		if(px[i]==px[i-1]) s+=py[i]>py[i-1]?0:1;
		else s+=px[i]>px[i-1]?2:3;
	}
	return s;
}
void dec(int v)
{
	int i,s=v&16383;
	px[0]=(v>>14)/21; py[0]=(v>>14)%21;
	for(i=1;i<L;i++,s>>=2)
	{
		px[i]=px[i-1]+fx[s&3];
		py[i]=py[i-1]+fy[s&3];
	}
}
int go()
{
	int i,j,d,x,y,v,c=0,ans=0,mod=1<<2*(L-1);
	memset(used,0,sizeof(used));
	Q[0][0]=KEY(px[0],py[0],enc()); cnt[0]=1;
	used[Q[0][0]]=1;
	for(;cnt[c];c^=1,ans++)
	{
		cnt[c^1]=0;
		for(i=0;i<cnt[c];i++)
		{
			dec(Q[c][i]);
			if(px[0]==1&&py[0]==1) return ans;
			for(d=0;d<4;d++)
			{
				x=px[0]+fx[d]; y=py[0]+fy[d];
				if(x<1||y<1||x>n||y>m||map[x][y]) continue;
				for(j=1;j<L;j++) if(px[j]==x&&py[j]==y) break;
				if(j!=L) continue;
				v=KEY(x,y,((Q[c][i]&16383)*4+(d^1))%mod);
				if(!used[v]) { used[v]=1; Q[c^1][cnt[c^1]++]=v; }
			}
		}
	}
	return -1;
}
int main()
{
	int t=0,i,k,x,y;
	while(scanf("%d%d%d",&n,&m,&L)==3&&n+m+L)
	{
		memset(map,0,sizeof(map));
		for(i=0;i<L;i++) scanf("%d%d",px+i,py+i);
		scanf("%d",&k);
		for(i=0;i<k;i++) { scanf("%d%d",&x,&y); map[x][y]=1; }
		printf("Case %d: %d\n",++t,go());
	}
	return 0;
}
