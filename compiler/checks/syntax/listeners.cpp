#include "compiler/checks/syntax/listeners.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Path.h>

#include "base/text.hpp"
#include "compiler/frontend/advice.hpp"
#include "compiler/frontend/frontend.hpp"

namespace clpc::compiler::checks {
namespace {

constexpr std::size_t max_line_size = 4096;
/// High, since every use of a missing feature is an error, and a real one may come after them.
constexpr unsigned error_limit = 2000;

/// Without `./`, so that a header has one name wherever it is included from. Empty for Clang's and
/// clpc's own text.
std::string path_of(const clang::SourceManager& sources, clang::FileID file) {
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry || entry->getName().starts_with("/<") || entry->getName() == builtins_header()) {
    return "";
  }
  llvm::SmallString<256> path{entry->getName()};
  llvm::sys::path::remove_dots(path);
  return path.str().str();
}

std::string name_of_error(unsigned id) {
  switch (id) {
    case clang::diag::err_bad_kernel_param_type:
    case clang::diag::err_kernel_arg_address_space:
    case clang::diag::err_opencl_ptrptr_kernel_param:
    case clang::diag::err_record_with_pointers_kernel_param:
      return "kernel-parameter";
    default:
      return std::string{compile_error};
  }
}

/// Of the type, or of what it points to or is made of.
Subject subject_of(clang::QualType type) {
  while (type->isPointerType() || type->isReferenceType()) {
    type = type->getPointeeType();
  }
  const auto* vector = type->getAs<clang::VectorType>();
  const clang::QualType element = vector != nullptr ? vector->getElementType() : type;
  return type.getAddressSpace() == clang::LangAS::opencl_generic ? Subject::generic_pointer
         : element->isDoubleType()                               ? Subject::double_type
         : element->isHalfType()                                 ? Subject::half_type
                                                                 : Subject::other;
}

/// Of a type or an extension that Clang did not know.
Subject subject_of(llvm::StringRef name) {
  return name.contains("generic")                              ? Subject::generic_pointer
         : name.contains("fp64") || name.starts_with("double") ? Subject::double_type
         : name.starts_with("half")                            ? Subject::half_type
                                                               : Subject::other;
}

Subject subject_of(const clang::Diagnostic& error) {
  using Engine = clang::DiagnosticsEngine;
  namespace id = clang::diag;
  if (llvm::is_contained<unsigned>(
          {id::err_typecheck_incompatible_address_space, id::err_bad_cxx_cast_addr_space_mismatch,
           id::err_typecheck_incompatible_nested_address_space, id::err_reference_bind_drops_quals,
           id::err_typecheck_op_on_nonoverlapping_address_space_pointers,
           id::err_reference_bind_temporary_addrspace},
          error.getID())) {
    return Subject::generic_pointer;
  }
  Subject subject = Subject::other;
  for (unsigned i = 0; i < error.getNumArgs() && subject == Subject::other; ++i) {
    // NOLINTBEGIN(performance-no-int-to-ptr): that is how Clang stores arguments.
    if (error.getArgKind(i) == Engine::ak_qualtype) {
      subject = subject_of(
          clang::QualType::getFromOpaquePtr(reinterpret_cast<void*>(error.getRawArg(i))));
    } else if (error.getArgKind(i) == Engine::ak_declarationname) {
      subject = subject_of(
          clang::DeclarationName::getFromOpaqueInteger(error.getRawArg(i)).getAsString());
    } else if (error.getArgKind(i) == Engine::ak_identifierinfo) {
      subject = subject_of(error.getArgIdentifier(i)->getName());
    } else if (error.getArgKind(i) == Engine::ak_std_string) {
      subject = subject_of(error.getArgStdStr(i));
    } else if (error.getArgKind(i) == Engine::ak_c_string) {
      subject = subject_of(error.getArgCStr(i));
    }
    // NOLINTEND(performance-no-int-to-ptr)
  }
  return subject;
}

/// The places in the user's macros that lead to `place`, outermost first.
std::vector<Note> expansion_notes(const clang::SourceManager& sources,
                                  clang::SourceLocation place) {
  constexpr std::size_t most_notes = 6;
  const Location shown = locate(sources, place);
  std::vector<Note> notes;
  for (; place.isMacroID() && notes.size() < most_notes;
       place = sources.getImmediateMacroCallerLoc(place)) {
    // For an argument, the place of its parameter.
    const clang::SourceLocation in_macro =
        sources.isMacroArgExpansion(place) ? sources.getImmediateExpansionRange(place).getBegin()
                                           : place;
    const Location location = locate(sources, sources.getSpellingLoc(in_macro));
    if (location.line != 0 && location != shown) {
      const llvm::StringRef macro =
          clang::Lexer::getImmediateMacroNameForDiagnostics(place, sources, {});
      notes.insert(notes.begin(), {location, "expanded from macro '" + macro.str() + "'"});
    }
  }
  return notes;
}

class DiagnosticCollector : public clang::DiagnosticConsumer {
 public:
  DiagnosticCollector(std::string main_file, Survey& survey)
      : main_file_{std::move(main_file)}, survey_{survey} {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& diagnostic) override {
    llvm::SmallString<256> message;
    diagnostic.FormatDiagnostic(message);
    Location location = diagnostic.hasSourceManager()
                            ? locate(diagnostic.getSourceManager(), diagnostic.getLocation())
                            : Location{};
    if (level == clang::DiagnosticsEngine::Note) {
      // A built-in has a note for each of its overloads, all at the call.
      if (latest_ != nullptr && location.line != 0 && location != latest_->location) {
        latest_->notes.push_back({location, message.str().str()});
      }
      return;
    }
    if (location.line == 0) {
      location = {main_file_, 0, 0, ""};
    }
    const bool is_error = level >= clang::DiagnosticsEngine::Error;
    const std::string option = diagnostic.getDiags()
                                   ->getDiagnosticIDs()
                                   ->getWarningOptionForDiag(diagnostic.getID())
                                   .str();
    const bool is_refused_macro =
        is_error && diagnostic.getID() == clang::diag::ext_pp_opencl_variadic_macros;
    if (is_refused_macro) {
      message = "the device's compiler takes no macro with '...'";
    }
    const bool is_warning =
        !is_refused_macro &&
        (!is_error || !option.empty() ||
         !diagnostic.getDiags()->getDiagnosticIDs()->isDefaultMappingAsError(diagnostic.getID()));
    latest_ = nullptr;
    // The check of literals has its own rules, which are the same for all profiles.
    if (diagnostic.getID() != clang::diag::warn_double_const_requires_fp64) {
      const std::string name = !is_warning      ? name_of_error(diagnostic.getID())
                               : option.empty() ? "compile-warning"
                                                : option;
      Finding finding{name, location, message.str().str()};
      if (const std::string advice = advice_on(diagnostic); !advice.empty()) {
        finding.message += "; " + advice;
      }
      if (diagnostic.hasSourceManager()) {
        finding.notes = expansion_notes(diagnostic.getSourceManager(), diagnostic.getLocation());
      }
      latest_ = is_warning ? &survey_.warnings.emplace_back(finding)
                           : &survey_.errors.emplace_back(finding, subject_of(diagnostic));
      latest_->severity = is_error ? Severity::error : Severity::warning;
    }
  }

 private:
  std::string main_file_;
  Survey& survey_;
  Finding* latest_ = nullptr;
};

class CommentReader : public clang::CommentHandler {
 public:
  explicit CommentReader(std::vector<Suppression>& suppressions) : suppressions_{suppressions} {}

  bool HandleComment(clang::Preprocessor& preprocessor, clang::SourceRange range) override {
    const clang::SourceManager& sources = preprocessor.getSourceManager();
    const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
    const llvm::StringRef text = sources.getBufferData(file);
    if (auto found =
            suppression_in(text.slice(offset, sources.getFileOffset(range.getEnd())), text)) {
      found->file = path_of(sources, file);
      suppressions_.push_back(std::move(*found));
    }
    return false;
  }

 private:
  std::vector<Suppression>& suppressions_;
};

}  // namespace

Location locate(const clang::SourceManager& sources, clang::SourceLocation place) {
  if (place.isInvalid()) {
    return {};
  }
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(place));
  Location location{path_of(sources, file), 0, 0, ""};
  if (location.file.empty()) {
    return location;
  }
  location.line = sources.getLineNumber(file, offset);
  location.column = sources.getColumnNumber(file, offset);
  llvm::StringRef text = sources.getBufferData(file).substr(offset + 1 - location.column);
  if (location.line == 1 && location.column > 3 && text.consume_front("\xEF\xBB\xBF")) {
    location.column -= 3;
  }
  text = text.take_front(max_line_size);
  location.text = text.substr(0, text.find_first_of("\r\n")).str();
  return location;
}

void list_files(const clang::SourceManager& sources, std::vector<std::string>& files) {
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i) {
    if (const clang::SrcMgr::SLocEntry& entry = sources.getLocalSLocEntry(i); entry.isFile()) {
      const std::string path = path_of(
          sources, sources.getFileID(clang::SourceLocation::getFromRawEncoding(entry.getOffset())));
      if (!path.empty()) {
        files.push_back(path);
      }
    }
  }
}

void collect_diagnostics(clang::DiagnosticsEngine& diagnostics, const std::string& main_file,
                         Survey& survey) {
  diagnostics.setErrorLimit(error_limit);
  diagnostics.setClient(new DiagnosticCollector{main_file, survey});
}

std::shared_ptr<void> collect_suppressions(clang::Preprocessor& preprocessor,
                                           std::vector<Suppression>& suppressions) {
  auto reader = std::make_shared<CommentReader>(suppressions);
  preprocessor.addCommentHandler(reader.get());
  return reader;
}

void hide_from_conditions(clang::Preprocessor& preprocessor,
                          const std::vector<std::string>& macros) {
  preprocessor.setPreprocessToken(true);
  // Only the tokens that go to the parser are counted. The others belong to directives and macros.
  preprocessor.setTokenWatcher(
      [&preprocessor, macros, count = 0U,
       hidden = std::vector<clang::IdentifierInfo*>{}](const clang::Token& token) mutable {
        const unsigned before = std::exchange(count, preprocessor.getTokenCount());
        if (count != before) {
          for (clang::IdentifierInfo* name : std::exchange(hidden, {})) {
            name->setHasMacroDefinition(true);
          }
        } else if (hidden.empty() && token.getLocation().isFileID() &&
                   locate(preprocessor.getSourceManager(), token.getLocation()).line != 0) {
          for (const std::string& macro : macros) {
            if (clang::IdentifierInfo* name = preprocessor.getIdentifierInfo(macro);
                name->hasMacroDefinition()) {
              name->setHasMacroDefinition(false);
              hidden.push_back(name);
            }
          }
        }
      });
}

}  // namespace clpc::compiler::checks
