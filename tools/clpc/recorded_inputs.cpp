#include "tools/clpc/recorded_inputs.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "bundle/option_words.hpp"

namespace clpc::tools {
namespace {

/// These ask a driver for messages, or tune its code, and change no result.
bool is_hint(const std::string& option) {
  constexpr const char* starts[] = {"-W",      "-cl-intel-", "-cl-no-subgroup-ifp",
                                    "-cl-nv-", "-fno-bin-",  "-save-temps"};
  return std::ranges::any_of(starts, [&](const char* start) { return option.starts_with(start); });
}

}  // namespace

std::vector<Input> inputs_of(const std::string& stem, const layer::Recorded& program) {
  std::vector<Input> inputs;
  std::size_t lines_before = 0;
  for (const bundle::Unit& unit : program.recipe.units) {
    if (unit.is_spirv) {
      throw base::kernel_failure("'" + stem +
                                 "' is SPIR-V, which only a driver can build; use -t native");
    }
    std::vector<std::string> words;
    for (const bundle::BuildOption& option : bundle::parse_options(unit.options)) {
      if (!is_hint(option.word())) {
        words.push_back(option.word());
      }
    }
    Arguments parsed;
    if (const auto unknown = take_compiler_options(words, parsed); !unknown.empty()) {
      throw base::kernel_failure("'" + stem + ".json' has the option '" + unknown[0] +
                                 "', which only its driver knows");
    }
    Input& input = inputs.emplace_back(Input{stem + ".cl", parsed.source, unit.text});
    if (program.recipe.units.size() > 1) {
      // Linked files share their definitions, and units do not. Lines keep the numbers that they
      // have in the file, unless the code can see them.
      const std::size_t first_line = base::contains(unit.text, "__LINE__") ? 1 : lines_before + 1;
      input.text = input.options.macro_directives() + "#line " + std::to_string(first_line) + "\n" +
                   unit.text;
      input.options.macros.clear();
    }
    lines_before += std::ranges::count(unit.text, '\n') + 1;
  }
  return inputs;
}

}  // namespace clpc::tools
