// What NVIDIA's own compiler lacks. Writes the line of a case that is wrong, or 0.
#define IS(found, wanted) if ((found) != (wanted)) *out = __LINE__;

int doubled(int* anywhere) { return 2 * *anywhere; }

kernel void k(global int* out) {
  const int one = 1 + *out;
#if !defined(__opencl_c_generic_address_space) || !defined(cl_khr_integer_dot_product) || defined(cl_khr_fp16)
  *out = __LINE__;
#endif
  local int shared;
  int own = 3 * one;
  shared = 4 * one;
  IS(doubled(one ? (int*)&shared : (int*)&own) + doubled(&own) + doubled(out), 14)
  IS(to_local((int*)&shared) != 0 && to_global((int*)&own) == 0, true)
  IS(dot((char4)(1, -2, 3, -128) * (char)one, (char4)(5, 6, 7, -128)), 16398)
  IS(dot_4x8packed_us_int(0xFF010203 * one, 0x80010101), -32634)
  IS(dot_acc_sat((uchar4)(255 * one), (uchar4)(255), UINT_MAX - 5), UINT_MAX)
  IS(bit_reverse(one), INT_MIN) IS(bitfield_extract_signed(0xF0 * one, 4, 4), -1)
  const float x = 0.75f * one;
  IS(__builtin_sinf(x), sin(x)) IS(__builtin_pow(x, 2.5), pow((double)x, 2.5))
  IS(__builtin_erff(x), erf(x)) IS(__builtin_erf(x), erf((double)x)) IS(__builtin_fmodf(x, 0.5f), 0.25f)
  IS(__builtin_elementwise_exp2((float2)(x)).y, exp2(x)) IS(__builtin_powif(x, 2 * one), pown(x, 2 * one))
  IS(__builtin_tgamma(5 * one), 24) IS(__builtin_ldexpf(x, 2 * one), 3) IS(__builtin_ilogbf(x), -1)
}
