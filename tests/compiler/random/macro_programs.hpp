// Random programs whose values depend on a vendor's definition or on the device, through a macro
// in some position. They take the arguments that generator.hpp describes.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace clpc::test::random {

struct MacroProgram {
  std::string source;
  /// By name. They go beside the source.
  std::map<std::string, std::string> headers;
};

MacroProgram generate_with_macros(unsigned seed);

/// What these programs are compiled with.
inline const std::vector<std::string> macro_options{"--vendor-define=intel:VENDOR=2",
                                                    "--vendor-define=pocl:VENDOR=4"};

}  // namespace clpc::test::random
