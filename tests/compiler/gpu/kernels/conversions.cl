// Conversions whose results OpenCL defines exactly. Each writes one ulong.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define MODES(F, T, X) F(T, X, ) F(T, X, _rte) F(T, X, _rtz) F(T, X, _rtp) F(T, X, _rtn)
#define TO_INTEGER(T, X, MODE) *out++ = convert_##T##_sat##MODE(X);
#define TO_FLOAT(T, X, MODE) *out++ = as_uint(convert_float##MODE(X));
#define TO_DOUBLE(T, X, MODE) *out++ = as_ulong(convert_double##MODE(X));
#define TO_HALF(T, X, MODE) vstore_half##MODE(X, 0, (global half*)out++);
#define TO_INTEGERS(X)                                                          \
  MODES(TO_INTEGER, char, X) MODES(TO_INTEGER, uchar, X) MODES(TO_INTEGER, short, X) \
  MODES(TO_INTEGER, ushort, X) MODES(TO_INTEGER, int, X) MODES(TO_INTEGER, uint, X)  \
  MODES(TO_INTEGER, long, X) MODES(TO_INTEGER, ulong, X)

// 126 results for each work-item.
kernel void convert(global const double* reals, global const ulong* integers, global ulong* out) {
  const double d = reals[get_global_id(0)];
  const float f = d;
  const ulong n = integers[get_global_id(0)];
  out += 126 * get_global_id(0);
  TO_INTEGERS(f)
  TO_INTEGERS(d)
  MODES(TO_FLOAT, , (int)n) MODES(TO_FLOAT, , (uint)n) MODES(TO_FLOAT, , (long)n) MODES(TO_FLOAT, , n)
  MODES(TO_DOUBLE, , (long)n) MODES(TO_DOUBLE, , n)
  const float real = isnan(f) ? 0 : f;
  const double wide = isnan(d) ? 0 : d;
  MODES(TO_FLOAT, , wide) MODES(TO_HALF, , real) MODES(TO_HALF, , wide)
  const ushort bits = n;
  const float loaded = vload_half(0, (const half*)&bits);
  *out = isnan(loaded) ? 1 : as_uint(loaded);
}
