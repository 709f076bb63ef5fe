#include "support/drivers.hpp"

#include <filesystem>

#include "base/this_process.hpp"

namespace clpc::test {

const Driver& Driver::named(const std::string& name) {
  static const Driver drivers[] = {
      {"pocl", false, false, "install pocl-opencl-icd"},
      {"oclgrind", false, false, "install oclgrind"},
      {"intel", true, false, "run scripts/install-test-drivers, and then scripts/test again"},
      {"pocl7", true, false, "run scripts/install-test-drivers, and then scripts/test again"},
      {"nvidia", false, true, "it needs an NVIDIA GPU"},
  };
  for (const Driver& driver : drivers) {
    if (driver.name == name) {
      return driver;
    }
  }
  throw std::runtime_error{"there is no test driver named '" + name + "'"};
}

const Driver& Driver::current() {
  const std::string name = base::environment("CLPC_TEST_DRIVER");
  return named(name.empty() ? "pocl" : name);
}

std::string Driver::missing() const {
  return std::filesystem::exists(alone().at("OCL_ICD_VENDORS"))
             ? ""
             : "the driver '" + name + "' is missing: " + how_to_install;
}

Variables Driver::alone() const {
  return {{"OCL_ICD_VENDORS", built("tests/vendors/" + name + "/")}};
}

Words Driver::images() const {
  Words names{"native:binary", "source"};
  if (takes_spirv) {
    names.insert(names.end(), {"spirv:1.4", "spirv:1.0"});
  }
  if (name == "nvidia") {
    names.insert(names.end(), {"native:cubin", CLPC_TEST_NVIDIA ":cubin", CLPC_TEST_NVIDIA ":ptx"});
  }
  return names;
}

}  // namespace clpc::test
