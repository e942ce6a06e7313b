#include<iostream>
#include<stdio.h>
#include<string.h>
using namespace std;
#define MOD 262144
#define BIG 9999
#define P(x,y) ((x)*22+(y))
int n,m,len,lo[484],hi[484],b[8];
int off[4]={-22,-1,1,22};
char g[484],g2[484];
unsigned char mark[484][2048];
struct Q{short p[8];short t;}que[MOD];
void spfa(char *w,int *d){
	int s[500],l=0,r=0,i;
	for(i=0;i<484;i++)d[i]=BIG;
	if(w[P(1,1)])return;
	d[s[r++]=P(1,1)]=0;
	while(l<r){
		int u=s[l++];
		for(i=0;i<4;i++)if(!w[u+off[i]]&&d[u+off[i]]>d[u]+1)
			d[s[r++]=u+off[i]]=d[u]+1;
	}
}
int ins(Q &a){
	int c=0,i,j;
	for(i=1;i<len;i++){
		for(j=0;j<3;j++)if(a.p[i]-a.p[i-1]==off[j])break;
		c=c*4+j;
	}
	if(mark[a.p[0]][c>>3]>>(c&7)&1)return 0;
	mark[a.p[0]][c>>3]|=1<<(c&7);
	return 1;
}
int solve(){
	int i,j,head=0,tail=1;
	//lower bound: no body.  upper bound: the body is stone
	memcpy(g2,g,sizeof(g));
	for(i=1;i<len;i++)g2[b[i]]=1;
	spfa(g,lo);spfa(g2,hi);
	int mn=lo[b[0]],mx=hi[b[0]];
	if(mn==BIG)return -1;
	if(mn==mx)return mn;
	memset(mark,0,sizeof(mark));
	for(i=0;i<len;i++)que[0].p[i]=b[i];
	que[0].t=0;ins(que[0]);
	while(head!=tail){
		Q u=que[head],v;head=(head+1)%MOD;
		if(u.p[0]==P(1,1))return u.t;
		for(i=0;i<4;i++){
			int np=u.p[0]+off[i];
			if(g[np])continue;
			if(u.t+1+lo[np]>mx)continue;
			for(j=len-1;j>0;j--){
				if(u.p[j]==np)break;
				v.p[j]=u.p[j-1];
			}
			if(j)continue;
			v.p[0]=np;v.t=u.t+1;
			if(ins(v)){que[tail]=v;tail=(tail+1)%MOD;}
		}
	}
	return -1;
}
int main(){
	int i,j,x,y,k,ca=0;
	while(scanf("%d%d%d",&n,&m,&len),n||m||len){
		memset(g,1,sizeof(g));
		for(i=1;i<=n;i++)for(j=1;j<=m;j++)g[P(i,j)]=0;
		for(i=0;i<len;i++){scanf("%d%d",&x,&y);b[i]=P(x,y);}
		for(scanf("%d",&k);k;k--){scanf("%d%d",&x,&y);g[P(x,y)]=1;}
		printf("Case %d: %d\n",++ca,solve());
	}
	return 0;
}
