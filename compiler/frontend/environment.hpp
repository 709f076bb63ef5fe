// The device that the front end pretends to compile for.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compiler/options/source_options.hpp"
#include "devices/description.hpp"

namespace clpc::compiler {

struct Environment {
  std::string triple = "spirv64";
  /// Further options for Clang's front end, such as `-target-cpu`.
  std::vector<std::string> clang_options;
  unsigned address_bits = 64;
  /// Extensions, and OpenCL C 3.0's features.
  std::set<std::string> extensions;
  /// Those of them whose macro, and so whose functions, a program has only if it asks.
  std::set<std::string> unannounced;
  /// Further features for C++ for OpenCL, which no driver compiles from source.
  std::set<std::string> for_cpp;
  /// Of `devices::disputed_warnings`.
  std::set<std::string> errors;
  /// Defined, or without a value undefined, once the built-ins have been declared.
  std::map<std::string, std::optional<std::string>> macros;

  /// As the device's own compiler would read a program.
  static Environment of(const devices::Description& device);

  /// Khronos' extensions and features that desktop drivers commonly have. Clang's own default also
  /// has vendors' extensions and its own, which few devices or none do.
  static Environment typical();

  /// As NVIDIA's compiler does. No SPIR-V can then be made.
  void allow_inline_ptx();

  /// With this device's extensions and version. All else that a driver predefines stays.
  Environment as_on(const devices::Description& device) const;

  /// What a program with these options gets beyond the device's own extensions: by `-cl-ext=`, or
  /// because its language has them.
  std::set<std::string> additions(const SourceOptions& options) const;

  bool operator==(const Environment&) const = default;
};

/// What a predefined macro says something about.
enum class MacroOwner : std::uint8_t {
  /// It is the user's, or the same in every compiler.
  nobody,
  /// The format that is being compiled to: `__SPIRV__`.
  image,
  /// A property that the runtime can query: an extension, or `__IMAGE_SUPPORT__`.
  device,
  /// Anything else that a driver's compiler may predefine: `__AMDGCN__`, `FP_FAST_FMAF`.
  driver,
};

MacroOwner owner_of(const std::string& macro, unsigned language_version);

inline constexpr const char* version_macro = "__OPENCL_VERSION__";
/// The values that devices give it.
inline constexpr const char* opencl_versions[] = {"120", "200", "210", "220", "300", "310"};

}  // namespace clpc::compiler
