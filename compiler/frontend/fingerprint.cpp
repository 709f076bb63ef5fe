#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Bitcode/BitcodeWriter.h>

#include <sstream>

#include "base/hash.hpp"
#include "compiler/frontend/built_in.hpp"
#include "compiler/frontend/invocation.hpp"
#include "compiler/frontend/watcher.hpp"

namespace clpc::compiler {
namespace {

/// The code has the effect of every pragma. The tokens have what makes no code in this file, but
/// may in one that is linked with it.
class FingerprintAction : public clang::EmitLLVMOnlyAction {
 public:
  FingerprintAction(llvm::LLVMContext& context, unsigned language_version)
      : EmitLLVMOnlyAction{&context}, language_version_{language_version} {}

  std::string tokens;
  Preprocessing preprocessing;

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef file) override {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    watch_preprocessor(preprocessor, language_version_, preprocessing,
                       [&](const clang::Token& token) {
                         if (!token.isAnnotation() && token.isNot(clang::tok::eof) &&
                             !is_built_in(preprocessor.getSourceManager(), token.getLocation())) {
                           tokens += preprocessor.getSpelling(token) + '\n';
                         }
                       });
    return EmitLLVMOnlyAction::CreateASTConsumer(compiler, file);
  }

 private:
  unsigned language_version_;
};

}  // namespace

Fingerprint fingerprint(const Input& input, const Environment& environment) {
  llvm::LLVMContext context;
  FingerprintAction action{context, input.options.language.version};
  std::ostringstream ignored;
  if (!run_code_generator(action, input, environment, {}, ignored)) {
    return {};
  }
  llvm::raw_string_ostream bytes{action.tokens};
  llvm::WriteBitcodeToFile(*action.takeModule(), bytes);
  return {base::digest(action.tokens), std::move(action.preprocessing.macro_uses)};
}

}  // namespace clpc::compiler
