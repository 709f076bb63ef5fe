#include "first.h"
#include QUOTE(FOLDER/second.h)
#include "first.h"
kernel void k(global int* out) { *out = FIRST + SECOND + __LINE__; }
