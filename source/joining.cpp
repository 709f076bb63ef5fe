#include "source/joining.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "source/file_writer.hpp"

namespace clpc::source {
namespace {

/// As in Clang.
constexpr std::size_t max_include_depth = 200;
constexpr std::size_t max_includes = 100'000;

void require_limits(Joining& joining, const Inclusion& inclusion) {
  if (++joining.includes > max_includes) {
    throw base::kernel_failure("'" + joining.roots.files.back().name +
                               "' includes files more often than the limit of " +
                               std::to_string(max_includes) + " times");
  }
  if (joining.open_files.size() >= max_include_depth) {
    throw base::kernel_failure("#include is nested too deeply at '" + inclusion.name +
                               "': the limit is " + std::to_string(max_include_depth) + " files");
  }
}

void write_contents(Joining& joining, const Inclusion& inclusion, std::size_t level) {
  std::vector<const SourceFile*>& open = joining.open_files;
  if (!inclusion.file->is_balanced) {
    joining.output.write_error("clpc: an included file has an #if or an #endif too many");
  } else if (std::count(open.begin(), open.end(), inclusion.file) >=
             std::max<std::ptrdiff_t>(2, joining.hints.recursion)) {
    joining.output.write_error(
        "clpc: this file includes itself more deeply than it did at build time");
  } else {
    open.push_back(inclusion.file);
    write_lines(joining, inclusion, level);
    open.pop_back();
  }
}

}  // namespace

void write_file(Joining& joining, const Inclusion& inclusion, std::size_t level) {
  require_limits(joining, inclusion);
  const auto once = joining.once_macros.find(inclusion.file);
  if (once == joining.once_macros.end()) {
    write_contents(joining, inclusion, level);
    return;
  }
  // The file has had its `#pragma once`, in some branch. That works as a guard does.
  const std::string& macro = once->second[0].text;
  MacroTable& macros = joining.macros;
  joining.output.write("#ifndef " + macro + "\n");
  if (macros.is_defined(macro)) {
    joining.output.write_error(left_out);
  } else {
    macros.open_condition();
    write_contents(joining, inclusion, level);
    macros.end_branch(true);
    macros.assume_defined(macro);
    macros.end_branch(true);
    macros.close_condition(!joining.hints.is_cautious);
  }
  joining.output.write("#endif\n");
}

std::string redefining_built_ins(const std::string& directives) {
  return "#pragma clang diagnostic push\n"
         "#pragma clang diagnostic ignored \"-Wbuiltin-macro-redefined\"\n" +
         directives + "#pragma clang diagnostic pop\n";
}

}  // namespace clpc::source
