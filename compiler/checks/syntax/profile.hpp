#pragma once

#include <algorithm>

#include "base/text.hpp"
#include "compiler/frontend/environment.hpp"

namespace clpc::compiler::checks {

/// A device to check against. Findings call it by its `name`.
struct Profile {
  devices::Description device;
  Environment environment = Environment::of(device);

  /// Whether it has one of these extensions or features, which spaces separate.
  bool has_any(std::string_view names) const {
    return std::ranges::any_of(base::split(names), [&](const std::string& each) {
      return environment.extensions.contains(each);
    });
  }
};

}  // namespace clpc::compiler::checks
