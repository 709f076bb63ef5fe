typedef struct {
  char tag;
  T amount;
} Step;

kernel void add(global T* values, Step step) {
  values[get_global_id(0)] += STEP * step.amount;
}
