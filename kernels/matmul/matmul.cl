// c = a * b, for row-major matrices of any size: a is rows x depth, and b is depth x columns.
// Each work-group computes one tile of c from tiles of a and b that it keeps in local memory.
#define TILE 16

__attribute__((reqd_work_group_size(TILE, TILE, 1))) kernel void multiply(
    global const float* a, global const float* b, global float* c, int rows, int depth,
    int columns) {
  local float a_tile[TILE][TILE];
  local float b_tile[TILE][TILE];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int column = get_global_id(0);
  const int row = get_global_id(1);

  float sum = 0.0f;
  for (int start = 0; start < depth; start += TILE) {
    a_tile[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0.0f;
    b_tile[y][x] = column < columns && start + y < depth ? b[(start + y) * columns + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; ++k) {
      sum += a_tile[y][k] * b_tile[k][x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && column < columns) {
    c[row * columns + column] = sum;
  }
}
