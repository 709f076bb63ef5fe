#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>

#include "base/failure.hpp"
#include "compiler/frontend/invocation.hpp"

namespace clpc::compiler {
namespace {

struct PrintAction : clang::PreprocessorFrontendAction {
  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    llvm::raw_string_ostream stream{text};
    clang::DoPrintPreprocessedInput(compiler.getPreprocessor(), &stream,
                                    compiler.getPreprocessorOutputOpts());
  }

  std::string text;
};

}  // namespace

std::string preprocessed_text(const Input& input, const Environment& environment,
                              std::ostream& log) {
  PrintAction action;
  if (!run_clang(action, input, environment, {"-E", "-fuse-line-directives"}, log)) {
    throw base::ReportedFailure{};
  }
  // The command line's definitions are the last of clpc's own text.
  const std::size_t definitions = action.text.find(command_line_file);
  return action.text.substr(
      action.text.find('\n', action.text.find("\"<built-in>\"", definitions)) + 1);
}

}  // namespace clpc::compiler
