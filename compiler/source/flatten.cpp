#include "compiler/source/flatten.hpp"

#include "base/failure.hpp"

namespace clpc::compiler {

FlatSource flatten(const Input& input, const Preprocessing& observed) {
  const SourceOptions& options = input.options;
  source::FileSet files{options.include_folders};
  const source::Inclusion main = input.text.empty()
                                     ? files.open(input.path)
                                     : files.supply(input.path, input.path, input.text);
  source::Roots roots;
  // The line directive stands where it does in the front end's copy, so that lines agree.
  roots.definitions = files.supply(command_line_file, "<command line>",
                                   "#line 1 \"<command line>\"\n" + options.macro_directives());
  for (const std::string& name : options.forced_includes) {
    const auto found = files.find(name, false, roots.definitions, false);
    if (!found) {
      throw base::kernel_failure("'" + name + "' file not found");
    }
    roots.files.push_back(*found);
  }
  roots.files.push_back(main);
  if (options.language.version == 100) {
    roots.preamble = "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 100\n";
  }
  roots.shown = [&](const std::string& path) { return options.mapped(path); };
  return source::flatten(files, roots, observed);
}

}  // namespace clpc::compiler
