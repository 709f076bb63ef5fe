// The last store of each round is to one of several elements, and LLVM chooses among their
// addresses.
kernel void k(global int* out) {
  int values[4];
  for (int i = 0; i < 4; ++i) {
    values[i] = out[i];
  }
  for (int i = 1; i < 4; ++i) {
    const int next = values[i];
    int at = i;
    for (; at > 0 && values[at - 1] < next; --at) {
      values[at] = values[at - 1];
    }
    values[at] = next;
  }
  for (int i = 0; i < 4; ++i) {
    out[i] = values[i];
  }
}
