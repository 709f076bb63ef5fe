// Each runs on a square of `side` × `side` work-items, in groups of 16 × 16.
#define KERNEL(name) kernel void name(global float* out, global const float* in, int side)
#define x ((int)get_global_id(0))
#define y ((int)get_global_id(1))

KERNEL(scale) {
  out[y * side + x] = 2 * in[y * side + x] + 1;
}

KERNEL(blur) {
  float sum = 0;
  for (int row = -2; row <= 2; ++row) {
    for (int column = -2; column <= 2; ++column) {
      sum += in[clamp(y + row, 0, side - 1) * side + clamp(x + column, 0, side - 1)];
    }
  }
  out[y * side + x] = sum / 25;
}

KERNEL(transpose) {
  local float tile[16][17];
  const int column = get_local_id(0), row = get_local_id(1);
  tile[row][column] = in[y * side + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(x - column + row) * side + y - row + column] = tile[column][row];
}

// Of a matrix of 64 columns and one of 64 rows.
KERNEL(multiply) {
  local float left[16][16], right[16][16];
  const int column = get_local_id(0), row = get_local_id(1);
  float sum = 0;
  for (int start = 0; start < 64; start += 16) {
    left[row][column] = in[y * 64 + start + column];
    right[row][column] = in[(start + row) * side + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 16; ++i) {
      sum += left[row][i] * right[i][column];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[y * side + x] = sum;
}

KERNEL(reduce) {
  local float sums[256];
  const int own = get_local_id(1) * 16 + get_local_id(0);
  sums[own] = in[y * side + x];
  for (int step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step) {
      sums[own] += sums[own + step];
    }
  }
  if (own == 0) {
    out[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sums[0];
  }
}

KERNEL(tone_curve) {
  const float value = in[y * side + x];
  out[y * side + x] = pow(value, 0.45f) * exp(-value) + in[(int)(value * 255)];
}
