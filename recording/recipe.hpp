// All that decides what a driver makes of a program, in a form that depends on no file or path.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace clpc::bundle {

/// What one call of `clBuildProgram` or `clCompileProgram` compiles.
struct Unit {
  bool is_spirv = false;
  /// A source has its included files inside it.
  std::string text;
  /// As the application wrote them, without those that only say where files are.
  std::string options;
  /// The bytes of SPIR-V's specialisation constants.
  std::map<std::uint32_t, std::string> constants = {};

  std::string key() const;
};

struct Recipe {
  std::vector<Unit> units;
  /// Nothing for one unit that is built in one step.
  std::optional<std::string> link_options = {};

  /// Names its files in a recording. The first `text_key_size` digits come from its text alone.
  std::string key() const;
  /// None unless it is linked.
  std::vector<std::string> unit_keys() const;
  /// Those that a driver needs again when it is given the machine code.
  std::string binary_options() const;
};

inline constexpr std::size_t text_key_size = 8;
inline constexpr std::size_t key_size = text_key_size + 32;

/// Where a recording holds several sources in one file, this line stands between them.
inline constexpr std::string_view between_units = "/* clpc: the next unit */\n";

/// Reads the files that the source can include. `headers` are `clCompileProgram`'s, by name.
/// Throws, with the reason, if what the driver would read cannot be known.
Unit source_unit(std::string_view source, const std::string& options,
                 const std::map<std::string, std::string>& headers = {});

/// With one space between words.
std::string tidied_options(const std::string& options);

}  // namespace clpc::bundle
