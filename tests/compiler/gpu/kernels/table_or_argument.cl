typedef struct {
  int values[8];
} Row;

constant Row standard = {{3, 1, 4, 1, 5, 9, 2, 6}};

// The table is copied whole, and is also read through a pointer that may be the argument.
kernel void copy_row(global Row* out, constant Row* given) {
  const int i = get_global_id(0);
  out[i] = standard;
  out[i].values[0] = (i % 2 ? given : &standard)->values[i + 4];
}
