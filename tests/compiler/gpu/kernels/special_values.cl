// Results that OpenCL C prescribes exactly, with the sign of zero. T is the type, LARGEST its largest
// number and SMALLEST its smallest. Each work-item writes the line of a case that is wrong, or 0.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define IS(expression, expected)                                                          \
  if (++count == get_global_id(0) + 1) {                                                  \
    const T found = (expression);                                                         \
    const T wanted = (T)(expected);                                                       \
    const bool same = found == wanted && signbit(found) == signbit(wanted);               \
    out[get_global_id(0)] = same || (isnan(found) && isnan(wanted)) ? 0 : __LINE__;       \
  }
#define KEEPS_ZEROS(f) IS(f(zero), 0.0) IS(f(-zero), -0.0)

// `one` comes from the host, so that no compiler works the cases out.
kernel void special(global int* out, T one) {
  const T zero = one - one, two = one + one, half_ = one / two, inf = one * (T)INFINITY;
  const T nan_ = inf - inf, most = one * LARGEST, least = one * SMALLEST;
  const int unit = (int)one;
  T real;
  int whole;
  uint count = 0;
  out[get_global_id(0)] = 0;
  KEEPS_ZEROS(asin) KEEPS_ZEROS(asinh) KEEPS_ZEROS(atan) KEEPS_ZEROS(atanh) KEEPS_ZEROS(cbrt)
  KEEPS_ZEROS(erf) KEEPS_ZEROS(expm1) KEEPS_ZEROS(log1p) KEEPS_ZEROS(sin) KEEPS_ZEROS(sinh)
  KEEPS_ZEROS(sqrt) KEEPS_ZEROS(tan) KEEPS_ZEROS(tanh)
  KEEPS_ZEROS(asinpi)
  KEEPS_ZEROS(atanpi)
  KEEPS_ZEROS(sinpi)
  KEEPS_ZEROS(tanpi)
  IS(acospi(one), 0.0) IS(acospi(two), NAN) IS(asinpi(two), NAN)
  IS(atanpi(inf), 0.5) IS(atanpi(-inf), -0.5)
  IS(atan2pi(zero, -zero), 1) IS(atan2pi(-zero, -zero), -1) IS(atan2pi(-zero, zero), -0.0)
  IS(atan2pi(-zero, -one), -1) IS(atan2pi(-zero, one), -0.0) IS(atan2pi(-one, zero), -0.5)
  IS(atan2pi(one, -inf), 1) IS(atan2pi(-one, inf), -0.0) IS(atan2pi(-inf, one), -0.5)
  IS(atan2pi(inf, -inf), 0.75) IS(atan2pi(-inf, inf), -0.25)
  IS(ceil(-half_), -0.0) IS(trunc(-half_), -0.0) IS(rint(-half_), -0.0) IS(round(-half_ / two), -0.0)
  IS(cospi(zero), 1) IS(cospi(inf), NAN)
  IS(cospi(half_), 0.0) IS(cospi(-half_), 0.0) IS(cospi(one + half_), 0.0)
  IS(sinpi(one), 0.0) IS(sinpi(two), 0.0) IS(sinpi(-one), -0.0) IS(sinpi(-most), -0.0)
  IS(sinpi(inf), NAN) IS(tanpi(inf), NAN)
  IS(tanpi(one), -0.0) IS(tanpi(-one), 0.0) IS(tanpi(two), 0.0) IS(tanpi(-two), -0.0)
  IS(tanpi(half_), INFINITY) IS(tanpi(one + half_), -INFINITY) IS(tanpi(-half_), -INFINITY)
  IS(exp10(zero), 1) IS(exp10(-inf), 0.0) IS(exp10(inf), INFINITY)
  IS(fdim(one, nan_), NAN) IS(fdim(nan_, one), NAN) IS(fmod(zero, nan_), NAN) IS(fmod(-two, one), -0.0)
  IS(fract(-zero, &real), -0.0)
  IS(fract(inf, &real), 0.0) IS(fract(-inf, &real), -0.0) IS(fract(nan_, &real), NAN)
  IS(frexp(-inf, &whole), -INFINITY) IS((frexp(nan_, &whole), whole), 0)
  IS(modf(-inf, &real), -0.0) IS(modf(-two, &real), -0.0)
  IS(isinf(hypot(one, most)), 0) IS(isinf(hypot(most, one)), 0) IS(hypot(inf, nan_), INFINITY)
  IS(ldexp(two * two, INT_MAX * unit), INFINITY) IS(ldexp(-least, INT_MAX * unit), -INFINITY)
  IS(ldexp(least, INT_MIN * unit), 0.0) IS(ldexp(-most, INT_MIN * unit), -0.0)
  IS(ldexp(-zero, INT_MAX * unit), -0.0) IS(ldexp(inf, INT_MIN * unit), INFINITY)
  IS(nextafter(-zero, one), SMALLEST) IS(nextafter(zero, -one), -SMALLEST)
  IS(pow(zero, -inf), INFINITY) IS(pow(-zero, -one), -INFINITY) IS(pow(nan_, zero), 1)
  IS(pown(nan_, 0 * unit), 1) IS(pown(-zero, -unit), -INFINITY) IS(pown(-zero, -2 * unit), INFINITY)
  IS(pown(-zero, 3 * unit), -0.0) IS(pown(-zero, 2 * unit), 0.0)
  IS(powr(two, -zero), 1) IS(powr(-zero, -one), INFINITY) IS(powr(-zero, one), 0.0)
  IS(powr(-one, one), NAN) IS(powr(zero, zero), NAN) IS(powr(inf, zero), NAN) IS(powr(one, inf), NAN)
  IS(rootn(-zero, -unit), -INFINITY) IS(rootn(-zero, -2 * unit), INFINITY)
  IS(rootn(-zero, 2 * unit), 0.0) IS(rootn(-zero, 3 * unit), -0.0)
  IS(rootn(-one, 2 * unit), NAN) IS(rootn(one, 0 * unit), NAN)
  IS(acos(one), 0.0) IS(acosh(one), 0.0) IS(acosh(half_), NAN) IS(atanh(-one), -INFINITY)
  IS(atan2(-zero, one), -0.0) IS(atan2(-one, inf), -0.0) IS(cbrt(-inf), -INFINITY) IS(sqrt(-one), NAN)
  IS(cos(zero), 1) IS(cos(inf), NAN) IS(sin(inf), NAN) IS(tan(inf), NAN)
  IS(cosh(-zero), 1) IS(cosh(-inf), INFINITY) IS(sinh(-inf), -INFINITY) IS(tanh(-inf), -1)
  IS(erf(-inf), -1) IS(erfc(-inf), 2) IS(erfc(inf), 0.0)
  IS(exp(zero), 1) IS(exp(-inf), 0.0) IS(exp2(-inf), 0.0) IS(expm1(-inf), -1)
  IS(log(-zero), -INFINITY) IS(log(one), 0.0) IS(log2(one), 0.0) IS(log10(one), 0.0) IS(log(-one), NAN)
  IS(log1p(-one), -INFINITY) IS(logb(zero), -INFINITY) IS(logb(-inf), INFINITY)
  IS(lgamma(one), 0.0) IS(lgamma(two), 0.0) IS(lgamma(-one), INFINITY) IS(lgamma(-inf), INFINITY)
  IS(tgamma(-zero), -INFINITY) IS(tgamma(-one), NAN) IS(tgamma(-inf), NAN) IS(tgamma(inf), INFINITY)
  IS(floor(-zero), -0.0) IS(copysign(zero, -one), -0.0) IS(fmax(nan_, one), 1) IS(fmin(one, nan_), 1)
  IS(maxmag(-two, one), -2) IS(minmag(-one, one), -1) IS(sign(-zero), -0.0) IS(fabs(sign(nan_)), 0.0)
  IS(remainder(-two, one), -0.0) IS(remainder(one, inf), 1) IS(fmod(one, inf), 1) IS(fma(inf, zero, one), NAN)
  IS(sincos(-zero, &real), -0.0) IS(lgamma_r(-inf, &whole), INFINITY) IS(rsqrt((double)-zero), -INFINITY)
  IS((lgamma_r(half_, &whole), whole), 1) IS((lgamma_r(-half_, &whole), whole), -1)
  IS((lgamma_r(-one - half_, &whole), whole), 1) IS((lgamma_r(-two, &whole), whole), 0)
  IS((lgamma_r(zero, &whole), whole), 0)
  IS(remquo(inf, one, &whole), NAN) IS((remquo(one, zero, &whole), whole), 0)
}
