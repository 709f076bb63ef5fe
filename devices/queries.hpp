// How a description follows from a driver's answers, live or stored.
#pragma once

#include <functional>

#include "devices/description.hpp"

namespace clpc::devices {

/// Gives the answer to a query about a device or its platform, if the driver has one.
using Ask = std::function<std::optional<std::string>(std::uint32_t query)>;

/// Whether the query is one for `clGetPlatformInfo`.
constexpr bool is_about_platform(std::uint32_t query) {
  return query < 0x1000;
}

/// Leaves out the clock and the size of global memory, which can be slow to ask for.
Description describe(const Ask& ask);

/// Has those two as well, and keeps the answers.
Description describe(std::vector<RawAnswer> answers);

std::optional<std::string> find_answer(const std::vector<RawAnswer>& answers, std::uint32_t query);

}  // namespace clpc::devices
