// libclc's `tgamma` is off by hundreds of units in the last place. This one is Stirling's series.
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

constexpr const char* gamma_source = R"(
#define SERIES_START 12

// Gamma of z, as two factors, since it can overflow where its reciprocal is not yet zero.
static double2 stirling(double z) {
  const double r = 1 / (z * z);
  const double series = (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * (1.0 / 1680 -
                         r * (1.0 / 1188 - r * (691.0 / 360360 - r * (1.0 / 156))))))) / z;
  const double root_of_two_pi = 2.5066282746310005024;
  const double half_power = pow(z, (z - 0.5) / 2);
  return (double2)(half_power * exp(-z) * root_of_two_pi * exp(series), half_power);
}

// Gamma of x + n, over x (x + 1) ... (x + n - 1). `drift` sums what the roundings lose.
static double shifted(double x) {
  double product = 1, drift = 0, n = 0;
  for (; x + n < SERIES_START; ++n) {
    const double factor = x + n, next = product * factor;
    drift -= (x - (factor - n)) / factor + fma(product, factor, -next) / next;
    product = next;
  }
  const double z = x + n, slope = 2.5;  // Of the logarithm of gamma, near SERIES_START.
  drift += (x - (z - n)) * slope;
  const double2 factors = stirling(z);
  return factors.x * factors.y / product * (1 + drift);
}

double __clpc_tgamma(double x) {
  if (isnan(x) || fabs(x) < 0x1p-54) return 1 / x;
  if (x > 172) return INFINITY;
  if (x == floor(x) && x <= 23) {
    if (x < 0) return NAN;
    double factorial = 1;
    while (--x > 1) factorial *= x;
    return factorial;
  }
  if (x < -200) return copysign(0.0, sinpi(x));
  if (x > -SERIES_START) return shifted(x);
  const double2 factors = stirling(-x);
  return M_PI / (sinpi(x) * -x * factors.x) / factors.y;
}
)";

}  // namespace

void define_gamma(gpu::Compilation& compilation) {
  bool is_used = false;
  define_functions(compilation.module(), [&](Body& body) -> llvm::Value* {
    if (body.name != "tgamma") {
      return nullptr;
    }
    is_used = true;
    llvm::IRBuilder<>& builder = body.builder;
    return for_each_element(builder, body.type(), body.operands(), [&](const Values& x, unsigned) {
      llvm::Value* wide = builder.CreateFPCast(x[0], builder.getDoubleTy());
      return builder.CreateFPCast(body.call(wide->getType(), "__clpc_tgamma", wide),
                                  x[0]->getType());
    });
  });
  if (is_used) {
    compilation.link_source(gamma_source);
  }
}

}  // namespace clpc::compiler::nvidia
