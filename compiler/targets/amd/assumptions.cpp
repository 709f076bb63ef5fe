#include "compiler/targets/amd/assumptions.hpp"

#include <fmt/core.h>

#include <llvm/ADT/StringExtras.h>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler::amd {
namespace {

constexpr const char* variable_size_macro = "CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE";

/// ROCm 7.2 dropped the first, and older releases lack the second. The third follow the card's
/// settings, which a target need not name.
constexpr const char* varying_macros[] = {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_CUMODE__",
                                          "__amdgcn_feature_"};

/// Each is like `defined(A)` or `B == 1`.
std::vector<std::string> tests_of_macros(const Job& job) {
  std::vector<std::string> tests;
  for (const bundle::Setting& condition : job.macro_conditions) {
    if (condition.name == devices::condition::compiler_test) {
      for (const llvm::StringRef test :
           llvm::split(llvm::StringRef{condition.value}.split(' ').second, " && ")) {
        tests.push_back(test.str());
      }
    }
  }
  return tests;
}

}  // namespace

std::vector<bundle::Setting> varying_macro_conditions(const Job& job, const std::string& target_id,
                                                      bool has_own_wave_size, std::ostream& log) {
  std::vector<bundle::Setting> conditions;
  std::vector<std::string> kept;
  for (const std::string& test : tests_of_macros(job)) {
    if (has_own_wave_size && base::contains(test, "__AMDGCN_WAVEFRONT_SIZE")) {
      continue;  // The driver's compiler would not agree, and was not meant to.
    }
    if (test.starts_with(variable_size_macro)) {
      kept.push_back(test);
      if (job.input.options.shows_warnings()) {
        base::warn(log, fmt::format("'{}' uses the value of {}, which follows a card's memory; the "
                                    "image for amd:{} serves only a card where {}",
                                    job.input.path, variable_size_macro, target_id, test));
      }
    } else if (test == "defined(__amdgcn_target_id__)") {
      // The preprocessor cannot compare a string, but this one is the device's name.
      conditions.push_back({"device_name", target_id});
    } else if (llvm::any_of(varying_macros,
                            [&](const char* macro) { return base::contains(test, macro); })) {
      kept.push_back(test);
    }
  }
  if (!kept.empty()) {
    // The driver may not take the program's own language, and these do not depend on it.
    const char* option =
        job.input.options.language.version >= 200 ? "-cl-std=CL2.0 " : "-cl-std=CL1.2 ";
    conditions.push_back({devices::condition::compiler_test, option + base::join(kept, " && ")});
  }
  return conditions;
}

}  // namespace clpc::compiler::amd
