#include "compiler/source/flatten.hpp"

#include <ctime>

#include "base/failure.hpp"

namespace clpc::compiler {
namespace {

/// As Clang writes it, in the C locale, which this process never leaves.
std::string time_literal(const SourceOptions& options, const char* format) {
  const std::time_t seconds = std::strtoll(options.date.c_str(), nullptr, 0);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  char text[64];
  return directive_string({text, std::strftime(text, sizeof text, format, &parts)});
}

}  // namespace

FlatSource flatten(const Input& input, const source::Hints& hints) {
  const SourceOptions& options = input.options;
  source::FileSet files{*input.files, options.include_folders,
                        options.language.cpp ? source::Dialect::cpp : source::Dialect::c};
  const std::string path = input.path_for_clang();
  const source::Inclusion main =
      input.text.empty() ? files.open(path) : files.supply(path, input.text);
  source::Roots roots;
  roots.definitions = files.supply("<command line>", options.macro_directives());
  for (const std::string& name : options.forced_includes) {
    const auto found = files.find({name}, roots.definitions);
    if (!found) {
      throw base::kernel_failure("'" + name + "' file not found");
    }
    roots.files.push_back(*found);
  }
  roots.files.push_back(main);
  if (options.language.version == 100) {
    roots.preamble = "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 100\n";
  }
  roots.shown = [&](const std::string& name) {
    input.files->shown_names.insert(name);
    return options.mapped(name);
  };
  roots.fixed_macros = {{"__DATE__", time_literal(options, "%b %e %Y")},
                        {"__TIME__", time_literal(options, "%T")},
                        {"__TIMESTAMP__", time_literal(options, "%a %b %e %T %Y")},
                        {"__BASE_FILE__", directive_string(roots.shown(path))}};
  return source::flatten(files, roots, hints);
}

}  // namespace clpc::compiler
