#include "factor.h"

typedef struct {
  char step;
  long start;
} Line;

kernel void scale(global long* values, Line line) {
  const int i = get_global_id(0);
  values[i] = FACTOR * (line.start + i * line.step);
}
