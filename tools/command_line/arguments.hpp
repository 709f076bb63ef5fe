// The command line, as plain data.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "compiler/options/response_files.hpp"
#include "compiler/options/source_options.hpp"
#include "compiler/targets/table.hpp"
#include "compiler/usage/budget.hpp"
#include "tools/application/run_options.hpp"

namespace clpc::tools {

using namespace compiler;

enum class Command : std::uint8_t {
  done,
  compile,
  check,
  devices,
  targets,
  inspect,
  merge,
  cache,
  record,
  precompile,
  replay,
  prune,
  ship,
  sanitize,
  instrument
};

/// `-E` and `-S`.
enum class ListingKind : std::uint8_t { none, preprocessed, assembly };

struct DepfileOptions {
  bool wanted = false;
  std::string path;
  /// Already escaped.
  std::vector<std::string> targets;
  bool phony = false;
  std::vector<std::string> response_files;
};

/// What only `clpc check` takes. For it, `name` links the inputs and `output` takes the findings.
struct CheckOptions {
  std::vector<std::string> profiles;
  std::string format = "text";
  std::string stamp;
  bool report = false;
  bool list_profiles = false;
};

/// What only the other commands around recordings take.
struct RecordingOptions {
  bool lists_known = false;
  /// With clpc's own compiler, even where a driver's PTX is recorded.
  bool recompiles = false;
  bool with_source = false;
  /// The folder of clpc's release for Windows, to ship for that system.
  std::string windows_release;
};

/// What only `clpc sanitize` takes. Its format is that of `CheckOptions`.
struct SanitizeOptions {
  std::vector<std::string> only;
  std::vector<std::string> skipped;
  std::uint64_t groups = 16;
  std::vector<std::string> source_folders;
};

struct Arguments {
  Command command = Command::compile;
  std::vector<std::string> inputs;

  SourceOptions source;
  bool language_given = false;
  DepfileOptions depfile;

  TargetTable target_table;
  std::vector<std::string> targets;
  ToolSettings tools;
  std::vector<std::string> local_sizes;
  std::vector<std::string> variants;
  std::vector<std::string> vendor_macros;
  /// Other files are given the same definitions and local sizes.
  bool shares_options = false;
  Budget budget;
  ListingKind listing = ListingKind::none;
  bool concatenates = false;
  bool no_source = false;
  bool no_cache = false;
  /// The latest that may be written.
  bundle::Format format = bundle::Format::latest;

  std::string output;
  std::string output_folder;
  /// An extension, without its dot.
  std::string emit;
  std::string data_file;
  std::string embed = "auto";
  std::string name;
  std::optional<std::string> name_space;
  unsigned jobs = 1;

  CheckOptions check;

  RunOptions running;
  RecordingOptions recordings;
  SanitizeOptions sanitizing;

  bool json = false;
  bool clear = false;
  std::string selector;
  std::string shown_image;

  bool is_one_of_several() const {
    return shares_options || (inputs.size() > 1 && !output_folder.empty());
  }
  Input input_for(const std::string& path) const;
  /// The files of one program: those to link, or with `--concatenate` the one that they make.
  std::vector<Input> inputs_for(const std::vector<std::string>& paths) const;
};

/// Whether the word is a command after whose `--` comes another program's command line.
bool runs_application(const std::string& word);

/// `words` do not include the program's name. Help and the version go to `out`, and give `done`.
Arguments parse_arguments(const std::vector<std::string>& words, TargetTable targets,
                          std::ostream& out, Pipes pipes = Pipes::read);

/// Takes the options that are spelled as in Clang, which CLI11 cannot express, and gives the rest.
std::vector<std::string> take_compiler_options(const std::vector<std::string>& words,
                                               Arguments& arguments);

/// Those options, for the help text.
extern const char* const compiler_options_help;

}  // namespace clpc::tools
