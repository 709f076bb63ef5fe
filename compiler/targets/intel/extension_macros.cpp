#include "compiler/targets/intel/extension_macros.hpp"

#include <clang/Lex/Lexer.h>
#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "devices/fit.hpp"

namespace clpc::compiler::intel {
namespace {

std::string probe_kernel(const std::string& extension) {
  return "defines_" + extension + "_here";
}

}  // namespace

std::vector<std::string> extensions_named_in(const std::string& source) {
  clang::LangOptions language;
  language.LineComment = 1;
  clang::Lexer lexer{{}, language, source.c_str(), source.c_str(), source.c_str() + source.size()};
  std::set<std::string> names;
  std::string previous;
  for (bool is_done = false; !is_done;) {
    clang::Token token;
    is_done = lexer.LexFromRawLexer(token);
    std::string name = token.is(clang::tok::raw_identifier) ? token.getRawIdentifier().str() : "";
    // `#pragma OPENCL EXTENSION` tests nothing.
    if (previous != "EXTENSION" && base::is_identifier(name) &&
        (name.starts_with("cl_khr_") || name.starts_with("cl_intel_") ||
         name.starts_with("cl_ext_"))) {
      names.insert(name);
    }
    previous = std::move(name);
  }
  return {names.begin(), names.end()};
}

std::string extension_probe(const std::vector<std::string>& extensions) {
  std::string text = "kernel void always(void) {}\n";
  for (const std::string& name : extensions) {
    text += fmt::format("#ifdef {}\nkernel void {}(void) {{}}\n#endif\n", name, probe_kernel(name));
  }
  return text;
}

std::vector<bundle::Setting> extension_conditions(const std::vector<std::string>& extensions,
                                                  const std::string& probe_spirv) {
  std::vector<bundle::Setting> conditions;
  conditions.reserve(extensions.size());
  for (const std::string& name : extensions) {
    conditions.push_back({base::contains(probe_spirv, probe_kernel(name))
                              ? devices::condition::defined
                              : devices::condition::undefined,
                          name});
  }
  return conditions;
}

}  // namespace clpc::compiler::intel
