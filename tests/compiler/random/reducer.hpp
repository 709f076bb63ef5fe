#pragma once

#include <functional>
#include <string>

namespace clpc::test::random {

/// Makes a generated program as small as it can while `still_fails`, which must be false for one
/// that does not compile. It removes statements and simplifies numbers, so the program stays well
/// defined.
std::string reduce(std::string program, const std::function<bool(const std::string&)>& still_fails);

}  // namespace clpc::test::random
