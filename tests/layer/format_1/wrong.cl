kernel void k(global int* out) {
  *out = 1
#include "once.h"
#include "once.h"
      ;
}
