// OpenCL's bounds on the error of each maths function, against the host's long double. The cubin is
// built with libdevice, and the PTX without. A CPU device runs what the PTX is made from.
#include <cmath>
#include <cstring>
#include <random>

#include "compiler/gpu/gpu_kernels.hpp"

namespace clpc::test {
namespace {

using Real = long double;

const Real pi = std::acos(Real{-1});

Real sin_pi(Real x) {
  const Real near = std::remainder(x, Real{2});
  const Real folded = std::abs(near) > 0.5 ? std::copysign(Real{1}, near) - near : near;
  return std::sin(pi * folded);
}

Real cos_pi(Real x) {
  return sin_pi(Real{0.5} - std::abs(std::remainder(x, Real{2})));
}

Real root(Real x, int n) {
  const bool defined = n != 0 && (n % 2 != 0 || !(x < 0));
  return defined ? std::copysign(std::pow(std::abs(x), Real{1} / n), n % 2 != 0 ? x : 1) : NAN;
}

Real power_of_positive(Real x, Real y) {
  const bool undefined = x < 0 || std::isunordered(x, y) || (y == 0 && (x == 0 || std::isinf(x))) ||
                         (x == 1 && std::isinf(y));
  return undefined ? NAN : std::pow(std::abs(x), y);
}

Real low_quotient_bits(Real x, Real y) {
  if (!std::isfinite(x) || std::isnan(y) || y == 0) {
    return 0;
  }
  const Real low = std::fmod(std::abs(x), 128 * std::abs(y));
  return std::isinf(y)
             ? 0
             : std::fmod(std::round((low - std::remainder(low, std::abs(y))) / std::abs(y)),
                         Real{128});
}

struct Function {
  /// In terms of x and y, an int n, and for second results the variables `real` and `whole`.
  const char* expression;
  /// In units of the last place.
  Real bound;
  Real (*exact)(Real x, Real y, int n);
};

#define EXACT(expression)                                                                \
  []([[maybe_unused]] Real x, [[maybe_unused]] Real y, [[maybe_unused]] int n) -> Real { \
    return expression;                                                                   \
  }
#define AS_IN_C(expression, bound) {#expression, bound, EXACT(std::expression)}

const Function every_function[] = {
    AS_IN_C(acos(x), 4),
    AS_IN_C(acosh(x), 4),
    AS_IN_C(asin(x), 4),
    AS_IN_C(asinh(x), 4),
    AS_IN_C(atan(x), 5),
    AS_IN_C(atan2(x, y), 6),
    AS_IN_C(atanh(x), 5),
    AS_IN_C(cbrt(x), 2),
    AS_IN_C(ceil(x), 0),
    AS_IN_C(cos(x), 4),
    AS_IN_C(cosh(x), 4),
    AS_IN_C(erf(x), 16),
    AS_IN_C(erfc(x), 16),
    AS_IN_C(exp(x), 3),
    AS_IN_C(exp2(x), 3),
    AS_IN_C(expm1(x), 3),
    AS_IN_C(fdim(x, y), 0.5),
    AS_IN_C(floor(x), 0),
    AS_IN_C(fmax(x, y), 0),
    AS_IN_C(fmin(x, y), 0),
    AS_IN_C(fmod(x, y), 0),
    AS_IN_C(hypot(x, y), 4),
    AS_IN_C(ldexp(x, n), 0.5),
    AS_IN_C(log(x), 3),
    AS_IN_C(log10(x), 3),
    AS_IN_C(log1p(x), 2),
    AS_IN_C(log2(x), 3),
    AS_IN_C(logb(x), 0),
    AS_IN_C(pow(x, y), 16),
    AS_IN_C(remainder(x, y), 0),
    AS_IN_C(rint(x), 0),
    AS_IN_C(round(x), 0),
    AS_IN_C(sin(x), 4),
    AS_IN_C(sinh(x), 4),
    AS_IN_C(sqrt(x), 3),
    AS_IN_C(tan(x), 5),
    AS_IN_C(tanh(x), 5),
    AS_IN_C(tgamma(x), 16),
    AS_IN_C(trunc(x), 0),
    {"x / y", 2.5, EXACT(x / y)},
    {"1 / x", 2.5, EXACT(1 / x)},
    {"acospi(x)", 5, EXACT(std::acos(x) / pi)},
    {"asinpi(x)", 5, EXACT(std::asin(x) / pi)},
    {"atanpi(x)", 5, EXACT(std::atan(x) / pi)},
    {"atan2pi(x, y)", 6, EXACT(std::atan2(x, y) / pi)},
    {"cospi(x)", 4, EXACT(cos_pi(x))},
    {"sinpi(x)", 4, EXACT(sin_pi(x))},
    {"fabs(tanpi(x))", 6, EXACT(std::abs(sin_pi(x) / cos_pi(x)))},
    {"exp10(x)", 3, EXACT(std::pow(Real{10}, x))},
    {"pown(x, n)", 16, EXACT(std::pow(x, n))},
    {"powr(x, y)", 16, EXACT(power_of_positive(x, y))},
    {"rootn(x, n)", 16, EXACT(root(x, n))},
    {"sincos(x, &real)", 4, EXACT(std::sin(x))},
    {"(sincos(x, &real), real)", 4, EXACT(std::cos(x))},
    {"modf(x, &real)", 0, EXACT(std::modf(x, &y))},
    {"(fract(x, &real), real)", 0, EXACT(std::floor(x))},
    {"frexp(x, &whole)", 0, EXACT(std::frexp(x, &n))},
    {"(frexp(x, &whole), REAL(whole))", 0,
     EXACT(std::isfinite(x) && x != 0 ? std::logb(x) + 1 : 0)},
    {"REAL(ilogb(x) / 2)", 0,
     EXACT(std::isnormal(x) ? std::trunc(std::logb(x) / 2)
           : x == 0         ? -0x1p30
                            : 0x1p30 - 1)},
    {"remquo(x, y, &whole)", 0, EXACT(std::remainder(x, y))},
    {"(remquo(x, y, &whole), REAL(abs(whole) & 127))", 0, EXACT(low_quotient_bits(x, y))},
    {"fract(x, &real)", 1, EXACT(std::isinf(x) ? 0 : x - std::floor(x))},
    {"degrees(x)", 2, EXACT(x * 180 / pi)},
    {"nextafter(x, y)", 1, EXACT(std::isnan(y) ? y : x)},
    {"rsqrt(x)", 2, EXACT(1 / std::sqrt(x))},  // Last, since that of a float is PTX.
};

template <class T>
struct Inputs {
  std::vector<T> x;
  std::vector<T> y;
  std::vector<int> n;

  /// Every pair of special values, and then random ones of every size and of ordinary sizes.
  Inputs() {
    using Limits = std::numeric_limits<T>;
    std::vector<T> special{NAN};
    for (const T each : {T{0}, T{0.5}, T{1}, T{2}, T{3}, T{100}, Limits::denorm_min(),
                         Limits::min() / 3, Limits::min(), Limits::max(), Limits::infinity()}) {
      special.insert(special.end(), {each, -each});
    }
    for (const T first : special) {
      x.insert(x.end(), special.size(), first);
      y.insert(y.end(), special.begin(), special.end());
    }
    std::mt19937_64 random{1};  // NOLINT(bugprone-random-generator-seed)
    const auto draw = [&](bool ordinary) {
      const int lowest = ordinary ? -6 : Limits::min_exponent - Limits::digits;
      const int exponent =
          std::uniform_int_distribution{lowest, ordinary ? 10 : Limits::max_exponent}(random);
      return std::ldexp(std::uniform_real_distribution<T>{-1, 1}(random), exponent);
    };
    while (x.size() < 200'000) {
      x.push_back(draw(x.size() % 2 == 0));
      y.push_back(draw(y.size() % 8 < 4));
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      const int most = i % 5 == 0 ? 2 * Limits::max_exponent : 9;
      n.push_back(std::uniform_int_distribution{-most, most}(random));
    }
  }
};

template <class T>
Real error_in_units(T found, Real exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(exact) || std::isnan(found)) {
    return std::isnan(exact) && std::isnan(found) ? 0 : INFINITY;
  }
  if (found == static_cast<T>(exact)) {
    return 0;
  }
  // Infinity counts as the number after the largest.
  const Real beyond = std::ldexp(Real{1}, Limits::max_exponent);
  const auto limited = [&](Real x) { return std::clamp(x, -beyond, beyond); };
  const int exponent = exact == 0 ? Limits::min_exponent - 1
                                  : std::clamp(std::ilogb(limited(exact)), Limits::min_exponent - 1,
                                               Limits::max_exponent - 1);
  return std::abs(limited(found) - limited(exact)) /
         std::ldexp(Real{1}, exponent - Limits::digits + 1);
}

class Accuracy : public ImageTest {
 protected:
  bool is_on_cpu() const { return GetParam() == "spirv:1.4"; }

  AnyProgram load_for_nvidia(const std::string& source, Words options) const {
    if (!is_on_cpu()) {
      return load(source, std::move(options));
    }
    write("test.cl", source);
    options.insert(options.begin(),
                   {built("tests/compiler/gpu/clpc_nvidia_on_cpu"), "test.cl", "-w",
                    "-DWITHOUT_PTX", "--target=nvidia-on-cpu", "-o", "test.clpb"});
    EXPECT_THAT(run(options), Succeeds());
    return {Bundle::open(path("test.clpb")), queue, Options{}.image("nvidia-on-cpu")};
  }

  template <class T>
  void check_special_values(const std::string& type, const std::string& largest,
                            const std::string& smallest) {
    const AnyProgram program =
        load_for_nvidia(gpu_kernel("special_values.cl"),
                        {"-DT=" + type, "-DLARGEST=" + largest, "-DSMALLEST=" + smallest});
    EXPECT_THAT(wrong_lines(program, queue, "special", 256, 256, T{1}), testing::IsEmpty());
  }

  /// `type` is T, or a vector of two.
  template <class T>
  void check(const std::string& type, const Words& options = {}) {
    const bool is_vector = type.back() == '2';
    std::vector<Function> functions{std::begin(every_function), std::end(every_function)};
    if (type != "double" && is_on_cpu()) {
      functions.pop_back();
    }
    std::string source = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\ntypedef " + type +
                         " T;\n" + "typedef int" + (is_vector ? "2" : "") +
                         " I;\n#define REAL convert_" + type + "\n";
    for (std::size_t i = 0; i < std::size(functions); ++i) {
      source +=
          "kernel void f" + std::to_string(i) +
          "(global T* out, global T* xs, global T* ys, global I* ns) {\n"
          "  const int i = get_global_id(0); T x = xs[i], y = ys[i], real; I n = ns[i], whole;\n"
          "  out[i] = " +
          functions[i].expression + ";\n}\n";
    }
    const AnyProgram program = load_for_nvidia(source, options);
    const Inputs<T> in;
    const Buffer<T> xs{queue, in.x};
    const Buffer<T> ys{queue, in.y};
    const Buffer<int> ns{queue, in.n};
    const Buffer<T> out{queue, in.x.size()};
    for (std::size_t f = 0; f < std::size(functions); ++f) {
      program.run("f" + std::to_string(f), in.x.size() / (is_vector ? 2 : 1), out, xs, ys, ns);
      const std::vector<T> found = out.read(queue);
      const std::string expression = functions[f].expression;
      const bool is_exact =
          (sizeof(T) == 8 || !options.empty()) &&
          (expression == "sqrt(x)" || expression == "x / y" || expression == "1 / x");
      int failures = 0;
      for (std::size_t i = 0; i < found.size() && failures < 3; ++i) {
        const Real exact = functions[f].exact(in.x[i], in.y[i], in.n[i]);
        // The reference is rounded too, in its own last place.
        if (error_in_units(found[i], exact) > (is_exact ? 0.5 : functions[f].bound) * 1.002) {
          ++failures;
          ADD_FAILURE() << type << ' ' << expression << std::hexfloat << " of x=" << in.x[i]
                        << " y=" << in.y[i] << " n=" << in.n[i] << " is " << found[i] << ", not "
                        << static_cast<double>(exact);
        }
      }
    }
  }
};

ON_IMAGES(Accuracy, "nvidia spirv:1.4");

TEST_P(Accuracy, OfSinglePrecision) {
  check<float>("float");
}

TEST_P(Accuracy, OfVectorsWithCorrectRounding) {
  // A CPU's division is its own.
  check<float>("float2", is_on_cpu() ? Words{} : Words{"-cl-fp32-correctly-rounded-divide-sqrt"});
}

TEST_P(Accuracy, OfDoublePrecision) {
  check<double>("double");
}

TEST_P(Accuracy, OfSpecialFloatsIsExact) {
  check_special_values<float>("float", "FLT_MAX", "0x1p-149f");
}

TEST_P(Accuracy, OfSpecialDoublesIsExact) {
  check_special_values<double>("double", "DBL_MAX", "0x1p-1074");
}

using HalfAccuracy = Accuracy;
ON_IMAGES(HalfAccuracy, with_extensions());

TEST_P(HalfAccuracy, OfEveryValue) {
  const AnyProgram program = load_for_nvidia(gpu_kernel("halves.cl"), {"-cl-ext=+cl_khr_fp16"});
  for (const std::string kernel : {"maths", "bits", "conversions"}) {
    if (kernel != "conversions" || !is_on_cpu()) {
      EXPECT_THAT(wrong_lines(program, queue, kernel, 65'536, 65'536), testing::IsEmpty())
          << kernel;
    }
  }
}

TEST_P(Accuracy, OfSaturatingConversionsIsExact) {
  const Buffer<long4> out{queue, 5};
  load_for_nvidia(R"(kernel void k(global long4* out, global float* in) {
      const float x = in[get_global_id(0)];
      out[get_global_id(0)] = (long4)(convert_char_sat_rtp(x), convert_ushort2_sat_rte((float2)x).y,
                                      convert_long_sat((double)x), convert_short_sat_rtn(x)); })",
                  {})
      .run("k", 5, out,
           Buffer<float>{queue, std::vector<float>{NAN, 2.5F, -2.5F, 1e30F, -INFINITY}});
  std::vector<std::int64_t> found;
  for (const long4& each : out.read(queue)) {
    found.insert(found.end(), {each[0], each[1], each[2], each[3]});
  }
  EXPECT_THAT(found, testing::ElementsAreArray<std::int64_t>(
                         {0,  0,   0,          0,         3,      2,    2, 2,         -2,     0, -2,
                          -3, 127, UINT16_MAX, INT64_MAX, 32'767, -128, 0, INT64_MIN, -32'768}));
}

using NativeAccuracy = ImageTest;
ON_IMAGES(NativeAccuracy, "nvidia");

TEST_P(NativeAccuracy, OfNativeAndRelaxedFunctions) {
  const char* source = R"(
      #define ALL(P) P##cos(x), P##sin(x), P##tan(x), P##exp(x), P##exp2(x), P##exp10(x), P##log(x), \
                     P##log2(x), P##log10(x), P##sqrt(x), P##rsqrt(x), P##powr(x, x)
      kernel void k(global float16* out, float x) {
        out[0] = (float16)(ALL(native_), native_recip(x), native_divide(3.0f, x), 0, 0);
        out[1] = (float16)(ALL(half_), half_recip(x), half_divide(3.0f, x), 0, 0);
        out[2] = (float16)(ALL(), 1 / x, 3 / x, 0, 0);
      })";
  const double x = 0.75;
  const std::vector<double> exact{std::cos(x),
                                  std::sin(x),
                                  std::tan(x),
                                  std::exp(x),
                                  std::exp2(x),
                                  std::pow(10, x),
                                  std::log(x),
                                  std::log2(x),
                                  std::log10(x),
                                  std::sqrt(x),
                                  1 / std::sqrt(x),
                                  std::pow(x, x),
                                  1 / x,
                                  3 / x,
                                  0,
                                  0};
  for (const Words& options : {Words{}, Words{"-cl-fast-relaxed-math"}, Words{"-cl-opt-disable"}}) {
    const Buffer<float> out{queue, 48};
    load(source, options).run("k", 1, out, 0.75F);
    const std::vector<float> found = out.read(queue);
    for (std::size_t i = 0; i < found.size(); ++i) {
      EXPECT_NEAR(found[i], exact[i % 16], 1e-5) << i;
    }
  }
}

}  // namespace
}  // namespace clpc::test
