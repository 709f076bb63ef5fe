kernel void k(global int*o){uint n=o[0]*2;global int*p=o; for(uint i=0;i<=n;i+=2)*p++=i+100;}
