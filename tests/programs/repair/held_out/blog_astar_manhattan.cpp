/*
 * PKU 1324  Holedox Moving
 * A*, h = x+y-2
 */
#include<iostream>
#include<cstdio>
#include<cstring>
#include<vector>
#include<queue>
using namespace std;
#define MP make_pair
#define X first
#define Y second
typedef pair<int,int> PII;
int mv[4]={-32,1,32,-1};
char wall[32*22];
unsigned char done[32*22][2048];
int R,C,len,body[9],full;
int H(int p){return p/32+p%32-2;}
int way(int a,int b){
  if(b==a-32)return 0;
  if(b==a+1)return 1;
  if(b==a+32)return 2;
  return 3;
}
int solve(){
  int i,code=0;
  for(i=1;i<len;i++)code|=way(body[i-1],body[i])<<(2*i-2);
  full=(1<<(2*len-2))-1;
  memset(done,0,sizeof(done));
  priority_queue<PII,vector<PII>,greater<PII> > pq;
  pq.push(MP(H(body[0]),body[0]<<14|code));
  while(!pq.empty()){
    PII now=pq.top();pq.pop();
    int p=now.Y>>14,st=now.Y&16383,step=now.X-H(p);
    if(p==33)return step;
    if(done[p][st>>3]>>(st&7)&1)continue;
    done[p][st>>3]|=1<<(st&7);
    body[0]=p;
    for(i=1;i<len;i++)body[i]=body[i-1]+mv[st>>(2*i-2)&3];
    for(i=0;i<len;i++)wall[body[i]]=1;
    for(i=0;i<4;i++){
      int np=p+mv[i],ns=(st<<2|(i^2))&full;
      if(wall[np]||done[np][ns>>3]>>(ns&7)&1)continue;
      pq.push(MP(step+1+H(np),np<<14|ns));
    }
    for(i=0;i<len;i++)wall[body[i]]=0;
  }
  return -1;
}
int main(){
  int i,j,r,c,num,kase=0;
  while(~scanf("%d%d%d",&R,&C,&len)){
    if(R+C+len==0)break;
    memset(wall,1,sizeof(wall));
    for(i=1;i<=R;i++)for(j=1;j<=C;j++)wall[i*32+j]=0;
    for(i=0;i<len;i++){
      scanf("%d%d",&r,&c);
      body[i]=r*32+c;
    }
    for(scanf("%d",&num);num>0;num--){
      scanf("%d%d",&r,&c);
      wall[r*32+c]=1;
    }
    printf("Case %d: ",++kase);
    printf("%d\n",solve());
  }
  return 0;
}
