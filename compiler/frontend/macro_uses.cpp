#include "compiler/frontend/macro_uses.hpp"

#include <clang/Lex/MacroArgs.h>

#include "base/text.hpp"
#include "compiler/frontend/built_in.hpp"

namespace clpc::compiler {
namespace {

constexpr const char* questions =
    "__has_attribute __has_builtin __has_c_attribute __has_cpp_attribute __has_extension "
    "__has_feature __is_identifier __is_target_arch __is_target_os __is_target_vendor";

/// The built-in header has these macros only under the extension.
constexpr std::pair<const char*, const char*> macros_of_extensions[] = {
    {"cl_khr_fp16",
     "HALF_DIG HALF_EPSILON HALF_MANT_DIG HALF_MAX HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN "
     "HALF_MIN_10_EXP HALF_MIN_EXP HALF_RADIX M_1_PI_H M_2_PI_H M_2_SQRTPI_H M_E_H M_LN10_H "
     "M_LN2_H "
     "M_LOG10E_H M_LOG2E_H M_PI_2_H M_PI_4_H M_PI_H M_SQRT1_2_H M_SQRT2_H as_half as_half2 "
     "as_half3 "
     "as_half4 as_half8 as_half16"},
    {"cl_khr_fp64", "as_double as_double2 as_double3 as_double4 as_double8 as_double16"},
};

bool is_undefined_name(const clang::Token& token) {
  return token.is(clang::tok::identifier) && !token.getIdentifierInfo()->hasMacroDefinition();
}

}  // namespace

bool is_users(const clang::Preprocessor& preprocessor, clang::SourceLocation location) {
  const clang::SourceManager& sources = preprocessor.getSourceManager();
  const clang::SourceLocation spelled = sources.getSpellingLoc(location);
  // A pasted token is spelled in no file.
  if (sources.isWrittenInScratchSpace(spelled)) {
    return !is_built_in(sources, location);
  }
  return spelled.isValid() && !is_built_in(sources, spelled) &&
         sources.getFileID(spelled) != preprocessor.getPredefinesFileID();
}

void MacroUseFinder::see_token(const Token& token) {
  if (!question_.empty()) {
    see_in_question(token);
  } else if (pragma_) {
    see_in_pragma(token, *pragma_);
  } else if (preprocessor_.isParsingIfOrElifDirective() && is_undefined_name(token)) {
    note(token, nullptr, Manner::tested);
  }
}

void MacroUseFinder::MacroExpands(const Token& name, const Definition& definition,
                                  clang::SourceRange, const clang::MacroArgs* arguments) {
  const clang::MacroInfo& macro = *definition.getMacroInfo();
  const llvm::StringRef text = name.getIdentifierInfo()->getName();
  if (macro.isBuiltinMacro() && base::has_word(questions, text) &&
      is_users(preprocessor_, name.getLocation())) {
    question_ = text;
  }
  note(name, &macro, Manner::expanded);
  const auto spells = [](const Token& token) {
    return token.isOneOf(clang::tok::hash, clang::tok::hashhash);
  };
  if (arguments == nullptr || llvm::none_of(macro.tokens(), spells)) {
    return;
  }
  // An argument that came out of another macro would have been expanded, had it been defined.
  for (unsigned i = 0; i < arguments->getNumMacroArguments(); ++i) {
    for (const Token* token = arguments->getUnexpArgument(i); token->isNot(clang::tok::eof);
         ++token) {
      if (token->getLocation().isMacroID()) {
        see_spelled(*token);
      }
    }
  }
}

void MacroUseFinder::MacroUndefined(const Token& name, const Definition&,
                                    const clang::MacroDirective*) {
  if (is_users(preprocessor_, name.getLocation())) {
    undefined_by_user_.insert(name.getIdentifierInfo()->getName().str());
  }
}

/// Include guards often have reserved names, and are tested while they are still undefined.
void MacroUseFinder::EndOfMainFile() {
  std::erase_if(uses_, [&](const MacroUse& use) {
    const clang::MacroInfo* macro =
        preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(use.name));
    return macro != nullptr && macro->isUsedForHeaderGuard() && use.name.starts_with('_') &&
           owner_of(use.name, language_version_) == MacroOwner::driver;
  });
}

void MacroUseFinder::see_test(const Token& name, const Definition& definition) {
  const clang::MacroInfo* macro = definition.getMacroInfo();
  note(name, macro, Manner::tested);
  if (!is_users(preprocessor_, name.getLocation()) ||
      (macro != nullptr && is_users(preprocessor_, macro->getDefinitionLoc()))) {
    return;
  }
  for (const auto& [extension, macros] : macros_of_extensions) {
    if (base::has_word(macros, name.getIdentifierInfo()->getName())) {
      add({extension, macro != nullptr ? std::optional{"1"} : std::nullopt, true});
    }
  }
}

void MacroUseFinder::see_in_pragma(const Token& token, std::string& pragma) {
  if (token.is(clang::tok::eod) || token.isAnnotation()) {
    pragma_.reset();
  } else if (pragma.empty()) {
    pragma = preprocessor_.getSpelling(token);
  } else if (pragma == "pop_macro" && token.is(clang::tok::string_literal)) {
    undefined_by_user_.erase(llvm::StringRef{preprocessor_.getSpelling(token)}.trim('"').str());
  } else if (pragma != "OPENCL") {  // Those expand no macros.
    see_spelled(token);
  }
}

/// The answer follows the closing parenthesis.
void MacroUseFinder::see_in_question(const Token& token) {
  const std::string text = token.isAnnotation() ? "" : preprocessor_.getSpelling(token);
  if (!question_.ends_with(')')) {
    question_ += text;
  } else {
    add({std::exchange(question_, {}), text, true, false});
  }
}

/// Programs have many names of their own that start with one underscore.
void MacroUseFinder::see_spelled(const Token& token) {
  if (is_undefined_name(token)) {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (!name.starts_with("_") || name.starts_with("__")) {
      note(token, nullptr, Manner::spelled);
    }
  }
}

/// Macros of the built-in header, such as `__kernel_exec`, belong to the language.
bool MacroUseFinder::is_predefined(const clang::MacroInfo& macro) const {
  const clang::SourceManager& sources = preprocessor_.getSourceManager();
  const Location location = macro.getDefinitionLoc();
  return !macro.isBuiltinMacro() &&
         (sources.getFileID(location) == preprocessor_.getPredefinesFileID() ||
          sources.getFilename(location) == environment_file);
}

void MacroUseFinder::note(const Token& token, const clang::MacroInfo* macro, Manner manner) {
  if (macro != nullptr && !is_predefined(*macro)) {
    return;
  }
  MacroUse use{token.getIdentifierInfo()->getName().str(), std::nullopt, manner == Manner::expanded,
               manner != Manner::spelled};
  if (owner_of(use.name, language_version_) == MacroOwner::nobody ||
      !is_users(preprocessor_, token.getLocation()) ||
      (macro == nullptr && undefined_by_user_.contains(use.name)) ||
      (use.name == version_macro && !use.expanded)) {
    return;
  }
  if (macro != nullptr) {
    std::vector<std::string> parts;
    for (const Token& part : macro->tokens()) {
      parts.push_back(preprocessor_.getSpelling(part));
    }
    use.value = base::join(parts, " ");
  }
  add(use);
}

void MacroUseFinder::add(const MacroUse& use) {
  const auto known = std::ranges::find(uses_, use.name, &MacroUse::name);
  if (known == uses_.end()) {
    uses_.push_back(use);
  } else {
    known->expanded = known->expanded || use.expanded;
    known->is_branched_on = known->is_branched_on || use.is_branched_on;
  }
}

}  // namespace clpc::compiler
