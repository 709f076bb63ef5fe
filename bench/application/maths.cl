// A kernel for each maths function, for application_speed. Compile it with -DT=float or -DT=double.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define JOIN(first, second) first##second
#define FOUR(type) JOIN(type, 4)
#define VECTOR (FOUR(T))

#define TIME(name, expression)                                             \
  kernel void time_##name(global float* values, int width, int n) {        \
    const int at = get_global_id(1) * width + get_global_id(0);            \
    T x = values[at], y = values[at + 1] + 0.25f, sum = 0, real;           \
    int whole;                                                             \
    n += 2;                                                                \
    for (int i = 0; i < 8 * n; ++i, x = x * 0.9f + 0.01f, y = y + 0.01f) { \
      sum += expression;                                                   \
    }                                                                      \
    values[at + width * width + 1] = sum;                                  \
  }
#define OF_ONE(name) TIME(name, name(x))
#define OF_TWO(name) TIME(name, name(x, y))

OF_ONE(acos)
OF_ONE(acospi)
OF_ONE(asin)
OF_ONE(asinh)
OF_ONE(asinpi)
OF_ONE(atan)
OF_ONE(atanh)
OF_ONE(atanpi)
OF_ONE(cbrt)
OF_ONE(cos)
OF_ONE(cosh)
OF_ONE(cospi)
OF_ONE(erf)
OF_ONE(erfc)
OF_ONE(exp)
OF_ONE(exp2)
OF_ONE(exp10)
OF_ONE(expm1)
OF_ONE(lgamma)
OF_ONE(log)
OF_ONE(log2)
OF_ONE(log10)
OF_ONE(log1p)
OF_ONE(logb)
OF_ONE(round)
OF_ONE(rsqrt)
OF_ONE(sin)
OF_ONE(sinh)
OF_ONE(sinpi)
OF_ONE(sqrt)
OF_ONE(tan)
OF_ONE(tanh)
OF_ONE(tanpi)
OF_ONE(tgamma)
TIME(acosh, acosh(x + 1))
OF_TWO(atan2)
OF_TWO(atan2pi)
OF_TWO(fdim)
OF_TWO(fmod)
OF_TWO(hypot)
OF_TWO(maxmag)
OF_TWO(nextafter)
OF_TWO(pow)
OF_TWO(powr)
OF_TWO(remainder)
OF_TWO(step)
TIME(divide, x / y)
TIME(fract, fract(x, &real) + real)
TIME(frexp, frexp(x, &whole) + whole)
TIME(ilogb, ilogb(x))
TIME(ldexp, ldexp(x, n))
TIME(lgamma_r, lgamma_r(x, &whole) + whole)
TIME(modf, modf(x, &real) + real)
TIME(pown, pown(x, n))
TIME(remquo, remquo(x, y, &whole) + whole)
TIME(rootn, rootn(x, n))
TIME(sincos, sincos(x, &real) + real)
TIME(smoothstep, smoothstep((T)0, y, x))
TIME(length, length(VECTOR(x, y, x, 1)))
TIME(distance, distance(VECTOR(x, y, x, 1), VECTOR(y, y, 2, x)))
TIME(normalize, normalize(VECTOR(x, y, x, 1)).y)
