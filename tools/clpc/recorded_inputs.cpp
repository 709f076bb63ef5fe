#include "tools/clpc/recorded_inputs.hpp"

#include <algorithm>
#include <filesystem>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "bundle/option_words.hpp"
#include "recording/files/layout.hpp"
#include "source/reading.hpp"

namespace clpc::tools {
namespace {

namespace fs = std::filesystem;

/// These only ask a driver for messages, or for what its binary holds.
bool is_hint(const std::string& option) {
  constexpr const char* starts[] = {"-W", "-cl-nv-verbose", "-fno-bin-", "-save-temps"};
  return std::ranges::any_of(starts, [&](const char* start) { return option.starts_with(start); });
}

void require_one_meaning(const recording::Unit& unit, const recording::Location& location) {
  if (unit.is_spirv) {
    throw base::kernel_failure("'" + location.file("") +
                               "' is SPIR-V, which only a driver can build; use -t native");
  }
  std::string name = unit.ambiguous_name();
  for (const recording::Header& header : unit.headers) {
    if (header.name.starts_with('/') || base::contains(header.name, "..")) {
      name = header.name;
    }
  }
  if (!name.empty()) {
    throw base::kernel_failure("drivers differ in which file they take for '" + name + "' in '" +
                               location.file("") + "'; use -t native");
  }
}

}  // namespace

SourceOptions source_options_of(const std::string& options, const std::string& subject) {
  std::vector<std::string> words;
  for (const bundle::BuildOption& option : bundle::parse_options(options)) {
    if (!is_hint(option.word())) {
      words.push_back(option.word());
    }
  }
  Arguments parsed;
  if (const auto unknown = take_compiler_options(words, parsed); !unknown.empty()) {
    throw base::kernel_failure(subject + " has the option '" + unknown[0] +
                               "', which only its driver knows");
  }
  return parsed.source;
}

RecordedInputs::RecordedInputs(const recording::Location& location,
                               const recording::Recorded& program) {
  std::size_t lines_before = 0;
  for (const recording::Unit& unit : program.recipe.units) {
    require_one_meaning(unit, location);
    Input input = lay_out(unit, location);
    if (program.recipe.units.size() > 1) {
      // Linked files share their definitions, and units do not. Format 1 has all units in one file,
      // whose numbers the lines keep unless the code can see them.
      const bool is_shifted = unit.is_format_1 && !base::contains(unit.text, "__LINE__");
      input.text = input.options.macro_directives() + "#line " +
                   std::to_string(is_shifted ? lines_before + 1 : 1) + "\n" +
                   source::normalised(unit.text);
      input.options.macros.clear();
    }
    inputs_.push_back(std::move(input));
    lines_before += std::ranges::count(unit.text, '\n') + 1;
  }
}

Input RecordedInputs::lay_out(const recording::Unit& unit, const recording::Location& location) {
  const fs::path folder = scratch_ / std::to_string(inputs_.size());
  const recording::Layout layout{unit, folder / "files"};
  const auto write = [&](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    base::write_file(path, text);
    note_file(path, unit.is_format_1 ? location.file(".cl")
                                     : recording::stored_path(location.folder, text));
  };
  Input input{folder / "source" / (location.key + ".cl"),
              source_options_of(layout.options(), "'" + location.file(".json") + "'")};
  write(input.path, unit.text);
  for (const recording::Header& header : unit.headers) {
    write(folder / "headers" / header.name, header.text);
  }
  for (const auto& [path, file] : unit.files) {
    if (file.same_as.empty()) {
      note_file(layout.place_of(path), recording::stored_path(location.folder, file.text));
    }
  }
  auto& folders = input.options.include_folders;
  folders.insert(folders.begin(), {folder / "headers", layout.working_folder()});
  input.options.prefix_maps = {{scratch_.path(), ""}};
  return input;
}

void RecordedInputs::note_file(const std::string& path, const std::string& stored) {
  stored_paths_[base::file_identity(path)] = stored;
}

std::string RecordedInputs::stored_path(const std::string& path) const {
  for (const std::string& whole : {path, scratch_.path() + path}) {
    if (const auto found = stored_paths_.find(base::file_identity(whole));
        found != stored_paths_.end()) {
      return found->second;
    }
  }
  return {};
}

}  // namespace clpc::tools
