#include "compiler/options/source_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "base/this_process.hpp"
#include "source/image_text.hpp"

namespace clpc::compiler {
namespace {

struct KnownLanguage {
  const char* name;
  unsigned version;
  bool cpp;
};

constexpr KnownLanguage languages[] = {
    {"CL1.0", 100, false}, {"CL1.1", 110, false},   {"CL1.2", 120, false},
    {"CL2.0", 200, false}, {"CL3.0", 300, false},   {"CL3.1", 310, false},
    {"CLC++", 200, true},  {"CLC++1.0", 200, true}, {"CLC++2021", 300, true},
};

}  // namespace

std::string source_date() {
  const std::string given = base::environment("SOURCE_DATE_EPOCH");
  return given.empty() ? "0" : given;
}

Language Language::named(const std::string& name) {
  std::vector<std::string> names;
  for (const KnownLanguage& language : languages) {
    if (base::lower_case(name) == base::lower_case(language.name)) {
      return {language.name, language.version, language.cpp};
    }
    names.emplace_back(language.name);
  }
  throw base::setup_failure(
      fmt::format("unknown language '-cl-std={}'; use one of {}", name, base::join(names, ", ")));
}

std::string Language::driver_option() const {
  // Drivers have no option for 1.0, which 1.1 contains.
  const unsigned known = std::max(version, 110U);
  return fmt::format("-cl-std=CL{}.{}", known / 100, known % 100 / 10);
}

bool SourceOptions::has_opencl_option(const std::string& option) const {
  return std::ranges::count(opencl_options, option) != 0;
}

bool SourceOptions::shows_warnings() const {
  return std::ranges::count(warning_options, "-w") == 0;
}

bool SourceOptions::warnings_are_errors() const {
  bool fatal = false;
  for (const std::string& option : warning_options) {
    fatal = option == "-Werror" || (fatal && option != "-Wno-error");
  }
  return fatal && shows_warnings();
}

bool SourceOptions::optimises() const {
  return optimisation != "0" && !has_opencl_option("-cl-opt-disable");
}

std::string SourceOptions::driver_options() const {
  std::vector<std::string> words = opencl_options;
  if (!optimises()) {
    words.emplace_back("-cl-opt-disable");
  }
  if (language.version < 200) {
    // Implied before 2.0, and unknown to drivers of that age.
    std::erase(words, "-cl-uniform-work-group-size");
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  words.insert(words.begin(), language.driver_option());
  words.insert(words.end(), vendor_options.begin(), vendor_options.end());
  return base::join(words, " ");
}

std::string SourceOptions::macro_directives() const {
  std::string text;
  for (const Macro& macro : macros) {
    text += macro.value ? source::define_directive(macro.name, *macro.value)
                        : "#undef " + macro.name + "\n";
  }
  return text;
}

std::string SourceOptions::mapped(const std::string& path) const {
  // As in GCC, the last map that matches wins.
  for (auto map = prefix_maps.rbegin(); map != prefix_maps.rend(); ++map) {
    if (path.starts_with(map->name)) {
      return map->value + path.substr(map->name.size());
    }
  }
  return path;
}

std::vector<bundle::Setting> SourceOptions::effective_maps() const {
  std::vector<bundle::Setting> maps;
  for (const bundle::Setting& map : prefix_maps) {
    std::erase_if(
        maps, [&](const bundle::Setting& earlier) { return earlier.name.starts_with(map.name); });
    maps.push_back(map);
  }
  return maps;
}

}  // namespace clpc::compiler
