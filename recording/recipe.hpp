// All that an application gave a driver to build, with stand-ins for its paths.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clpc::recording {

/// With a number, this stands for a folder that the options name. A slash comes before it if that
/// folder is searched as an absolute path is.
inline constexpr const char* path_stand_in = "clpc_path_";

/// One that is given to `clCompileProgram`.
struct Header {
  std::string name;
  std::string text;
};

struct File {
  /// Byte for byte. Empty if it is the same as another.
  std::string text;
  /// The first path at which this very file was found, unless that is this one. `#pragma once` can
  /// tell a link from a copy.
  std::string same_as = {};
};

/// What one call of `clBuildProgram` or `clCompileProgram` compiles.
struct Unit {
  bool is_spirv = false;
  std::string text;
  /// As the application spelt them, but for their paths.
  std::string options;
  /// The bytes of SPIR-V's specialisation constants.
  std::map<std::uint32_t, std::string> constants = {};
  std::vector<Header> headers = {};
  /// Every file that any driver could find for an `#include`, under any condition. A path starts
  /// with "./" for the working folder, with a stand-in, or as an absolute one in the text does.
  std::map<std::string, File> files = {};
  /// Where there was none. This follows from the rest, and so is not in the key.
  std::set<std::string> absent = {};
  /// For a stand-in whose folder has an earlier one, that one or ".".
  std::map<std::string, std::string> same_folders = {};

  /// Format 1 has the included files inside `text`, and no `-I`.
  bool is_format_1 = false;
  /// What each stand-in is in this process. This is never stored.
  std::map<std::string, std::string> paths = {};

  std::string key() const;
  /// With this process's paths in the place of the stand-ins.
  std::string with_paths(std::string stored) const;
  /// The main text, the headers and the files.
  std::vector<const std::string*> texts() const;
  /// A name for which drivers find different texts, since each has its own order for the working
  /// folder, the headers and `-I`. Empty if there is none.
  std::string ambiguous_name() const;
};

struct Recipe {
  std::vector<Unit> units;
  /// Nothing for one unit that is built in one step.
  std::optional<std::string> link_options = {};

  /// Names its files in a recording. The first `text_key_size` digits come from its texts alone.
  std::string key() const;
  /// None unless it is linked.
  std::vector<std::string> unit_keys() const;
  /// Those that a driver needs again when it is given the machine code.
  std::string binary_options() const;
  bool has_option(const std::string& option) const;
};

inline constexpr std::size_t text_key_size = 8;
inline constexpr std::size_t key_size = text_key_size + 32;

/// The path in `Unit::files` at which a name is looked for in a folder.
std::string path_in(const std::string& folder, const std::string& name);
/// The folder, as `path_in` takes it, that holds what was found at such a path.
std::string folder_of(const std::string& path);

}  // namespace clpc::recording
