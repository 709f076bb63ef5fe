// The built-ins on each of the 65,536 halves, against those on doubles. Each work-item writes the
// line of a case that is wrong, or 0.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Whether it is within so many units in the last place. Infinity counts as 65,536.
bool is_near(double found, double exact, double units) {
  if (isnan(found) || isnan(exact)) return isnan(found) && isnan(exact);
  found = clamp(found, -65536.0, 65536.0);
  exact = clamp(exact, -65536.0, 65536.0);
  return fabs(found - exact) <= units * ldexp(1.0, clamp(ilogb(exact), -14, 15) - 10);
}

#define IS(found, wanted) if ((found) != (wanted)) wrong = __LINE__;
#define NEAR(found, exact, units) IS(is_near(found, exact, units), true)
#define OF_X(f) NEAR(f(x), f(X), 0.51)
#define OF_XY(f) NEAR(f(x, y), f(X, Y), 0.51)
#define OPERANDS                                                                    \
  const ushort i = get_global_id(0);                                                \
  const half x = as_half(i), y = as_half((ushort)(i * 40503)), z = as_half((ushort)(i * 25173)); \
  const double X = x, Y = y, Z = z;                                                 \
  int wrong = 0

kernel void maths(global int* out) {
  OPERANDS;
  OF_X(acos) OF_X(asinh) OF_X(atan) OF_X(cbrt) OF_X(cos) OF_X(erf) OF_X(exp) OF_X(exp2)
  OF_X(log) OF_X(log1p) OF_X(sin) OF_X(sinpi) OF_X(tanh) OF_X(tgamma) OF_X(degrees)
  OF_X(ceil) OF_X(fabs) OF_X(logb) OF_X(rint) OF_X(round) OF_X(sign)
  OF_XY(atan2) OF_XY(fdim) OF_XY(fmod)
  OF_XY(hypot)
  OF_XY(pow)
  NEAR(fmax((half3)(x), 1.0h).z, isnan(X) ? 1 : fmax(X, 1.0), 0)
  NEAR(sqrt(x), sqrt(X), 0.5)
  NEAR(ldexp((half2)(x), -9).y, ldexp(X, -9), 0.5)
  NEAR(dot((half2)(x, 2), (half2)(0.5h, 3)), X / 2 + 6, 0.51)
  half2 part;
  int2 exponent;
  NEAR(modf((half2)(x), &part).y, isinf(X) ? 0 : X - trunc(X), 0) NEAR(part.y, trunc(X), 0)
  NEAR(ldexp((double)frexp((half2)(x), &exponent).x, exponent.x), X, 0)
  IS(fract(x, (half*)&part) >= 1, false)
  out[i] = wrong;
}

kernel void bits(global int* out) {
  OPERANDS;
  IS(isnormal(x), isfinite(X) && fabs(X) >= 0x1p-14) IS(isnormal((half2)(x)).y, -isnormal(x))
  IS(isless((half4)(x), (half4)(y)).w, X < Y ? -1 : 0) IS(isnan(nan(i)), 1)
  IS(signbit(x), i >> 15) IS(signbit((half2)(x)).y, -(i >> 15))
  IS(as_ushort(copysign(1.0h, x)), (i & 0x8000) | 0x3c00)
  if (X < Y || X > Y) {
    const int outward = fabs(X) < fabs(Y) && X * Y > 0 ? 1 : -1;
    IS(as_ushort(nextafter(x, y)), X == 0 ? (Y < 0) << 15 | 1 : i + outward)
  }
  IS(as_ushort2(select((half2)(y), (half2)(x), (short2)(0, -1))).y, i)
  IS(as_ushort2(select((half2)(x), (half2)(y), (ushort2)(0x8000, 1))).y, i)
  IS(as_ushort(bitselect(x, y, z)), bitselect(i, as_ushort(y), as_ushort(z)))
  IS(as_ushort2(shuffle((half4)(y, y, x, y), (ushort2)(0, 2))).y, i)
  half row[6];
  vstore3((half3)(y, z, x), 1, row);
  IS(as_ushort2(vload2(2, row)).y, i)
  NEAR(convert_float2((half2)(x)).y, X, 0)
  out[i] = wrong;
}

#ifndef WITHOUT_PTX
kernel void conversions(global int* out) {
  OPERANDS;
  NEAR(fma(x, y, z), X * Y + Z, 0.5)
  NEAR(rsqrt(x), rsqrt(X), 0.51)
  IS(convert_char_sat_rtn(x), convert_char_sat_rtn(X))
  const double between = X * (1 + 0x1p-12);
  if (isfinite(X) && X != 0) {
    IS(convert_half_rtz(between), x) IS(convert_half2((float2)(between)).y, x)
    IS(convert_half_rtp(between), X > 0 ? nextafter(x, (half)INFINITY) : x)
    IS(convert_half_rtn((float)between), X < 0 ? nextafter(x, -(half)INFINITY) : x)
  }
  NEAR(convert_half(i), i, 0.5) NEAR(convert_half((char)i), (char)i, 0)
  IS(convert_half_rtz((long)i << 40), i == 0 ? 0 : 65504) IS(convert_half_rtp(-(int)i) >= -(double)i, true)
  out[i] = wrong;
}
#endif
