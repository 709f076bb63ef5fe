#line 1 "<source>"
#
#line 1 "twice.h"
int twice(int);
#line 2 "<source>"
#
#line 1 "passing.h"
#define PASSING 3
#line 3 "<source>"
kernel void k(global int* out) { *out = twice(VALUE) + PASSING; }
/* clpc: the next unit */
int twice(int x) { return x * VALUE; }
