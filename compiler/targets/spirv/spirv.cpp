#include "compiler/targets/spirv/spirv.hpp"

#include <fmt/core.h>

#include "base/failure.hpp"
#include "compiler/targets/spirv/binary/module.hpp"
#include "compiler/targets/spirv/translation.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler {
namespace {

constexpr unsigned highest_minor = 4;

class Spirv : public Target {
 public:
  /// A version that `is_spare` is left out if the program needs a later one.
  Spirv(unsigned address_bits, unsigned minor, bool is_spare = false)
      : address_bits_{address_bits}, minor_{minor}, is_spare_{is_spare} {}

  std::string name() const override {
    return fmt::format("spirv{}:1.{}", address_bits_ == 32 ? "32" : "", minor_);
  }

  bool gives_spirv() const override { return true; }

  Environment environment(std::ostream& /*log*/) const override {
    Environment environment = Environment::typical();
    environment.triple = fmt::format("spirv{}", address_bits_);
    environment.address_bits = address_bits_;
    return environment;
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    try {
      return {image_of(spirv::translate(job, minor_, log), job)};
    } catch (const spirv::Untranslatable& fault) {
      report(fault, job, log);
      return {};
    }
  }

 private:
  /// Throws unless the bundle is only to go without this version.
  void report(const spirv::Untranslatable& fault, const Job& job, std::ostream& log) const {
    const bool is_left_out = is_spare_ && fault.needed_minor != 0;
    const std::string reason =
        fault.needed_minor != 0
            ? fmt::format("{} needs SPIR-V 1.{}", fault.what(), fault.needed_minor)
            : fmt::format("cannot translate {} to SPIR-V", fault.what());
    const std::string place = fault.location.empty() ? job.input.path : fault.location;
    if (!is_left_out && !job.may_fail) {
      log << fmt::format("{}: error: {}\n", place, reason);
      throw base::ReportedFailure{};
    }
    if (!is_left_out) {
      throw base::kernel_failure(place + ": " + reason);
    }
    if (job.input.options.shows_warnings()) {
      log << fmt::format("{}: note: {}, so the bundle has no {} image\n", place, reason, name());
    }
  }

  bundle::Image image_of(const spirv::Written& module, const Job& job) const {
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
    return image;
  }

  unsigned address_bits_;
  unsigned minor_;
  bool is_spare_;
};

Targets make_spirv(unsigned address_bits, const std::string& version) {
  if (version.empty()) {
    return {std::make_shared<Spirv>(address_bits, highest_minor),
            std::make_shared<Spirv>(address_bits, 0, true)};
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
