#include "recording/capture/capture.hpp"

#include <algorithm>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "clpc/error.hpp"
#include "recording/capture/search.hpp"
#include "source/reading.hpp"

namespace clpc::recording {
namespace {

/// Drivers give the source a name of their own, and often a new one for each build.
constexpr const char* names_of_files = "__FILE__ __BASE_FILE__ __FILE_NAME__ __builtin_FILE";
constexpr const char* names_of_times = "__DATE__ __TIME__ __TIMESTAMP__";

/// PyOpenCL ends each source with a constant of a random name, so that no driver's cache has it.
std::string_view without_random_ending(std::string_view source) {
  constexpr std::string_view start = "\n\n__constant int pyopencl_defeat_cache_";
  constexpr std::string_view end = " = 0;";
  const std::size_t at = source.size() - std::min(source.size(), start.size() + 32 + end.size());
  const std::string_view ending = source.substr(at);
  return base::starts_with(ending, start) && base::ends_with(ending, end) &&
                 ending.find_first_not_of("0123456789abcdef", start.size()) == start.size() + 32
             ? source.substr(0, at)
             : source;
}

void require_plain_text(const std::string& text) {
  if (text.size() > source::max_source_size) {
    throw Error{"its source is larger than the limit of 64 MiB"};
  }
  if (text.find_first_not_of('\0', text.find('\0')) != std::string::npos) {
    throw Error{"its source has a NUL inside, which some drivers take for its end"};
  }
}

void require_repeatable(const Vocabulary& vocabulary) {
  const std::pair<const char*, const char*> kinds[] = {
      {names_of_files, "depends on where its files are"},
      {names_of_times, "depends on the clock"},
      {"__has_embed", "clpc does not follow"}};
  for (const auto& [names, reason] : kinds) {
    for (const std::string& name : base::split(names)) {
      if (vocabulary.reaches_compiler(name)) {
        throw Error{"it uses " + name + ", which " + reason};
      }
    }
  }
}

/// Whether the macro's value matters only for the files that it leads to.
bool is_only_a_path(const NamedFolder& folder, const std::set<std::string>& naming_macros,
                    const Vocabulary& vocabulary) {
  const source::Words words = source::scan_words(folder.path + "\n");
  // Any other value with a slash may be a quotient that the driver's own headers use.
  const bool is_path = naming_macros.count(folder.macro) != 0 || base::is_absolute(folder.path);
  return is_path && !vocabulary.reaches_compiler(folder.macro) &&
         std::none_of(words.begin(), words.end(),
                      [&](const source::Word& word) { return vocabulary.is_macro(word.text); });
}

Unit with_files(const Unit& given) {
  source::Snapshot disk;
  std::vector<NamedFolder> folders = folders_in(given.options, [&](const std::string& path) {
    return disk.at(path).kind == source::Snapshot::Kind::folder;
  });
  const bool is_cpp = base::contains(base::lower_case(given.options), "-cl-std=clc++");
  // Only the files tell which macros are paths. Any other must be followed as it is spelt.
  for (;;) {
    Unit unit = given;
    unit.options = with_stand_ins(given.options, folders);
    for (const NamedFolder& folder : folders) {
      unit.paths[folder.stand_in] = folder.path;
    }
    Vocabulary vocabulary{is_cpp ? source::Dialect::cpp : source::Dialect::c};
    const std::set<std::string> naming_macros =
        given.is_spirv ? std::set<std::string>{} : find_files(unit, folders, disk, vocabulary);
    const auto others =
        std::remove_if(folders.begin(), folders.end(), [&](const NamedFolder& each) {
          return !each.macro.empty() && !is_only_a_path(each, naming_macros, vocabulary);
        });
    if (others == folders.end()) {
      require_repeatable(vocabulary);
      return unit;
    }
    folders.erase(others, folders.end());
  }
}

}  // namespace

Unit capture(Unit given) {
  if (!given.is_spirv) {
    given.text.resize(without_random_ending(given.text).size());
    for (const std::string* text : given.texts()) {
      require_plain_text(*text);
    }
  }
  return with_files(given);
}

bool is_unchanged(const Unit& captured) try {
  return capture({captured.is_spirv, captured.text, captured.with_paths(captured.options),
                  captured.constants, captured.headers})
             .key() == captured.key();
} catch (const std::runtime_error&) {
  return false;
}

std::string capture_link_options(const std::string& options) {
  for (const bundle::BuildOption& option : read_options(options)) {
    if (option.kind == "-I") {
      throw Error{"its link has the option -I"};
    }
  }
  return options;
}

}  // namespace clpc::recording
