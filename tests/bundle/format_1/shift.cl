// shift.hpp and shift.h are this file as clpc 0.1.0 compiled it, with no option.
// Never make them again: they show that generated headers go on working with later runtimes.
typedef struct {
  char sign;
  int2 by;
} Step;

kernel void shift(global int* values, constant int* weights, local int* room, Step step, uint n) {
  const size_t i = get_global_id(0);
  room[get_local_id(0)] = values[i] * weights[0];
  values[i] = room[get_local_id(0)] + step.sign * step.by.y + n;
}
