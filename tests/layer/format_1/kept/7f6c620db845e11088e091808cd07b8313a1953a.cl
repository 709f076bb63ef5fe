#line 1 "<source>"
kernel void k(global int* out) {
  *out = 1
#
#line 1 "once.h"
_Pragma("once")
+ 10
#line 4 "<source>"
#
#line 1 "once.h"
_Pragma("once")
+ 10
#line 5 "<source>"
      ;
}
