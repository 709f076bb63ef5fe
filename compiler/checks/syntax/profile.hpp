#pragma once

#include <algorithm>

#include "base/text.hpp"
#include "compiler/frontend/environment.hpp"

namespace clpc::compiler::checks {

/// A device to check against. Findings call it by its `name`.
struct Profile {
  devices::Description device;
  Environment environment = Environment::of(device);
  /// By kernel, those that are declared or recorded. A side of 0 is the driver's choice.
  std::map<std::string, std::set<bundle::WorkSize>> local_sizes = {};

  /// Never empty. `required` is zeros unless the kernel has a `reqd_work_group_size`.
  std::vector<bundle::WorkSize> local_sizes_of(const std::string& kernel,
                                               const bundle::WorkSize& required) const {
    const auto known = local_sizes.find(kernel);
    return required != bundle::WorkSize{} || known == local_sizes.end()
               ? std::vector{required}
               : std::vector<bundle::WorkSize>{known->second.begin(), known->second.end()};
  }

  /// Whether it has one of these extensions or features, which spaces separate.
  bool has_any(std::string_view names) const {
    return std::ranges::any_of(base::split(names), [&](const std::string& each) {
      return environment.extensions.contains(each);
    });
  }
};

}  // namespace clpc::compiler::checks
