#include "compiler/targets/spirv/spirv.hpp"

#include <fmt/core.h>

#include "base/failure.hpp"
#include "compiler/targets/spirv/translation.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

constexpr unsigned highest_minor = 4;

class Spirv : public Target {
 public:
  Spirv(unsigned address_bits, unsigned minor) : address_bits_{address_bits}, minor_{minor} {}

  std::string name() const override {
    return fmt::format("spirv{}:1.{}", address_bits_ == 32 ? "32" : "", minor_);
  }

  Environment environment(std::ostream& /*log*/) const override {
    Environment environment = Environment::typical();
    environment.triple = fmt::format("spirv{}", address_bits_);
    environment.address_bits = address_bits_;
    return environment;
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    const spirv::Translated module = spirv::translate(job.input, job.environment, minor_, log);
    bundle::Image image;
    image.name = name();
    image.kind = bundle::ImageKind::spirv;
    image.preference = minor_;
    image.options = job.variant.options;
    image.conditions = {{devices::condition::spirv, fmt::format("1.{}", minor_)},
                        {devices::condition::address_bits, std::to_string(address_bits_)}};
    for (const std::string& names : module.needs) {
      image.conditions.push_back({devices::condition::needs, names});
    }
    image.conditions.insert(image.conditions.end(), job.macro_conditions.begin(),
                            job.macro_conditions.end());
    image.payload = bundle::Payload::of(spirv::bytes_of(module.words));
    return {image};
  }

 private:
  unsigned address_bits_;
  unsigned minor_;
};

Targets make_spirv(unsigned address_bits, const std::string& version) {
  if (version.empty()) {
    return {std::make_shared<Spirv>(address_bits, highest_minor),
            std::make_shared<Spirv>(address_bits, 0)};
  }
  for (unsigned minor = 0; minor <= highest_minor; ++minor) {
    if (version == fmt::format("1.{}", minor)) {
      return {std::make_shared<Spirv>(address_bits, minor)};
    }
  }
  throw base::setup_failure("unknown SPIR-V version '" + version +
                            "'; the versions are 1.0 to 1.4");
}

}  // namespace

Targets make_spirv64(const std::string& argument, const ToolSettings& /*settings*/) {
  return make_spirv(64, argument);
}

Targets make_spirv32(const std::string& argument, const ToolSettings& /*settings*/) {
  return make_spirv(32, argument);
}

}  // namespace clpc::compiler
