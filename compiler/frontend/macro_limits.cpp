#include "compiler/frontend/macro_limits.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>

#include <cstring>

namespace clpc::compiler {
namespace {

constexpr unsigned max_expansions = 4'000'000;
constexpr std::uint64_t max_argument_text = 4 << 20;
constexpr std::uint64_t max_expanded_text = 256 << 20;

bool limit_reached = false;

/// With a space after each token.
std::uint64_t text_size(const clang::Token* token) {
  std::uint64_t size = 0;
  for (; token->isNot(clang::tok::eof); ++token) {
    size += token->isAnnotation() ? 1 : token->getLength() + 1;
  }
  return size;
}

class MacroMeter : public clang::PPCallbacks {
 public:
  explicit MacroMeter(clang::Preprocessor& preprocessor) : preprocessor_{preprocessor} {}

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition,
                    clang::SourceRange, const clang::MacroArgs* arguments) override {
    if (++expansions_ > max_expansions) {
      stop(name, "macros are expanded more often than the limit of 4000000 times");
    }
    const clang::MacroInfo& macro = *definition.getMacroInfo();
    const std::uint64_t size =
        arguments != nullptr ? inserted_text(macro, const_cast<clang::MacroArgs&>(*arguments)) : 0;
    if (size > max_argument_text) {
      stop(name, "this macro's arguments expand to more text than the limit of 4 MiB");
    }
    text_ += size + own_text(name, macro);
    if (text_ > max_expanded_text) {
      stop(name, "macros expand to more text than the limit of 256 MiB");
    }
  }

 private:
  /// What the macro gives apart from its arguments. A single token can be a long string.
  std::uint64_t own_text(const clang::Token& name, const clang::MacroInfo& macro) const {
    // `#line` can give the file a name of any length.
    if (macro.isBuiltinMacro() && name.getIdentifierInfo()->getName().contains("FILE")) {
      const clang::SourceManager& sources = preprocessor_.getSourceManager();
      clang::PresumedLoc place = sources.getPresumedLoc(name.getLocation());
      while (name.getIdentifierInfo()->isStr("__BASE_FILE__") && place.isValid() &&
             place.getIncludeLoc().isValid()) {
        place = sources.getPresumedLoc(place.getIncludeLoc());
      }
      return place.isValid() ? std::strlen(place.getFilename()) : 0;
    }
    std::uint64_t size = 0;
    for (const clang::Token& token : macro.tokens()) {
      size += token.getLength();
    }
    return size;
  }

  /// Expands the arguments that Clang is about to, in the same order. Clang keeps the results.
  std::uint64_t inserted_text(const clang::MacroInfo& macro, clang::MacroArgs& arguments) const {
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    std::uint64_t size = 0;
    for (std::size_t i = 0; i < body.size(); ++i) {
      const clang::IdentifierInfo* name = body[i].getIdentifierInfo();
      const int parameter = name != nullptr ? macro.getParameterNum(name) : -1;
      if (parameter < 0) {
        continue;
      }
      const clang::Token* tokens = arguments.getUnexpArgument(parameter);
      const bool is_spelled =
          (i > 0 && body[i - 1].isOneOf(clang::tok::hash, clang::tok::hashhash)) ||
          (i + 1 < body.size() && body[i + 1].is(clang::tok::hashhash));
      if (!is_spelled && arguments.ArgNeedsPreexpansion(tokens, preprocessor_)) {
        tokens = arguments.getPreExpArgument(parameter, preprocessor_).data();
      }
      size += text_size(tokens);
    }
    return size;
  }

  [[noreturn]] void stop(const clang::Token& name, const std::string& message) const {
    limit_reached = true;
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    throw MacroLimitReached{sources.getExpansionLoc(name.getLocation()).printToString(sources) +
                            ": error: " + message + "\n"};
  }

  clang::Preprocessor& preprocessor_;
  unsigned expansions_ = 0;
  std::uint64_t text_ = 0;
};

/// The one hook by which Clang hands over the preprocessor of any action.
struct MeterInstaller : clang::DependencyCollector {
  void attachToPreprocessor(clang::Preprocessor& preprocessor) override {
    preprocessor.addPPCallbacks(std::make_unique<MacroMeter>(preprocessor));
  }
};

}  // namespace

void limit_macros(clang::CompilerInstance& compiler) {
  compiler.addDependencyCollector(std::make_shared<MeterInstaller>());
}

bool has_reached_macro_limit() {
  return limit_reached;
}

}  // namespace clpc::compiler
