#include "compiler/checks/surveyor.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/Lookup.h>

#include <sstream>

#include "base/text.hpp"
#include "compiler/checks/barriers/flow.hpp"
#include "compiler/checks/syntax/listeners.hpp"
#include "compiler/checks/syntax/program.hpp"
#include "compiler/frontend/invocation.hpp"
#include "compiler/frontend/remedy.hpp"

namespace clpc::compiler::checks {
namespace {

/// Runs `when_parsed` while the file's syntax tree exists.
class UnitAction : public clang::ASTFrontendAction {
 public:
  using Hook = std::function<void(clang::CompilerInstance&)>;

  UnitAction(Hook before, Hook when_parsed)
      : before_{std::move(before)}, when_parsed_{std::move(when_parsed)} {}

 protected:
  bool BeginInvocation(clang::CompilerInstance& compiler) override {
    compiler.getDiagnosticOpts().ShowCarets = false;  // Or it prints a count of the errors.
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    before_(compiler);
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    when_parsed_(getCompilerInstance());
  }

 private:
  Hook before_;
  Hook when_parsed_;
};

/// Clang lets a kernel share its name with the overloads of a built-in.
void check_kernel_name(const clang::FunctionDecl& kernel, clang::Sema& sema, Findings& findings) {
  clang::LookupResult found{sema, kernel.getDeclName(), kernel.getLocation(),
                            clang::Sema::LookupOrdinaryName};
  found.suppressDiagnostics();
  if (sema.LookupBuiltin(found)) {
    findings.push_back(
        {"builtin-name", locate(kernel),
         "kernel " + name_of(kernel) +
             " has the name of a built-in function, so some drivers cannot create it"});
  }
}

void check_kernels(const Program& program, const std::vector<clang::CompilerInstance*>& compilers,
                   Survey& survey) {
  check_linkage(program, survey.findings);
  for (const clang::FunctionDecl* kernel : program.kernels()) {
    const auto owner = std::ranges::find_if(compilers, [&](clang::CompilerInstance* each) {
      return &each->getASTContext() == &kernel->getASTContext();
    });
    check_kernel_name(*kernel, (*owner)->getSema(), survey.findings);
    survey.kernels.push_back(measure(program, *kernel));
  }
}

class Surveyor {
 public:
  Surveyor(const std::vector<Input>& units, const Profile& profile, Reading reading)
      : units_{units}, profile_{profile}, reading_{reading}, environment_{profile.environment} {
    if (reading == Reading::lenient) {
      for (const std::string& name : known_extensions()) {
        if (environment_.extensions.insert(name).second ||
            environment_.unannounced.erase(name) != 0) {
          hidden_.push_back(name);
        }
      }
    }
  }

  Survey run() {
    parse_next();
    return std::move(survey_);
  }

 private:
  bool warns() const { return reading_ == Reading::strict || reading_ == Reading::lenient; }

  /// Each file is parsed within the one before it, so that all trees exist at once in the end.
  void parse_next() {
    if (compilers_.size() == units_.size()) {
      check_program();
      return;
    }
    Input input = units_[compilers_.size()];
    input.options.colour = false;
    if (reading_ == Reading::lenient && !profile_.has_any("cl_khr_fp64")) {
      // As on the device. With `double`, `float4 * 0.5` would be an error.
      input.options.opencl_options.emplace_back("-cl-single-precision-constant");
    }
    std::vector<std::string> options{"-fsyntax-only"};
    if (!warns()) {
      options.emplace_back("-w");
    }
    bool parsed = false;
    UnitAction action{[&](clang::CompilerInstance& compiler) { listen(compiler); },
                      [&](clang::CompilerInstance& compiler) {
                        parsed = true;
                        list_files(compiler.getSourceManager(), survey_.files);
                        compilers_.push_back(&compiler);
                        parse_next();
                      }};
    std::ostringstream log;
    run_clang(action, input, environment_, options, log);
    if (!parsed) {
      survey_.errors.push_back(
          {{std::string{compile_error}, {input.path, 0, 0, ""}, base::trimmed(log.str())}});
    } else if (!log.view().empty()) {
      survey_.remarks.push_back(log.str());
    }
  }

  void listen(clang::CompilerInstance& compiler) {
    collect_diagnostics(compiler.getDiagnostics(), units_[compilers_.size()].path, survey_);
    listeners_.push_back(collect_suppressions(compiler.getPreprocessor(), survey_.suppressions));
    if (warns() && units_[0].options.language.version < 300 &&
        std::ranges::count(profile_.device.faults, "variadic-macros") != 0) {
      compiler.getDiagnostics().setSeverity(clang::diag::ext_pp_opencl_variadic_macros,
                                            clang::diag::Severity::Error, {});
    }
    if (!hidden_.empty()) {
      hide_from_conditions(compiler.getPreprocessor(), hidden_);
    }
  }

  void check_program() {
    std::vector<clang::ASTContext*> trees;
    for (clang::CompilerInstance* compiler : compilers_) {
      trees.push_back(&compiler->getASTContext());
      // Looking a name up below must not add to the findings.
      compiler->getDiagnostics().setSuppressAllDiagnostics(true);
    }
    const Program program{trees};
    if (reading_ != Reading::errors_only) {
      check_features(program, profile_, survey_.lacks);
    }
    if (!survey_.errors.empty()) {
      return;
    }
    check_kernels(program, compilers_, survey_);
    if (reading_ == Reading::needs) {
      survey_.features = features_used(program, profile_);
    }
    if (warns()) {
      check_expressions(program, profile_, survey_.findings);
      check_barriers(program, profile_, survey_.findings);
    }
    if (units_[0].options.has_opencl_option("-cl-single-precision-constant")) {
      std::erase_if(survey_.findings,
                    [](const Finding& each) { return each.name == "double-literal"; });
    }
  }

  const std::vector<Input>& units_;
  const Profile& profile_;
  Reading reading_;
  Environment environment_;
  std::vector<std::string> hidden_;
  std::vector<clang::CompilerInstance*> compilers_;
  std::vector<std::shared_ptr<void>> listeners_;
  Survey survey_;
};

}  // namespace

Survey survey(const std::vector<Input>& units, const Profile& profile, Reading reading) {
  return Surveyor{units, profile, reading}.run();
}

void SharedSurvey::before(clang::CompilerInstance& compiler) {
  listener = collect_suppressions(compiler.getPreprocessor(), found.suppressions);
}

void SharedSurvey::after(clang::CompilerInstance& compiler) {
  compiler.getDiagnostics().setSuppressAllDiagnostics(true);
  const std::vector trees{&compiler.getASTContext()};
  check_kernels(Program{trees}, {&compiler}, found);
}

}  // namespace clpc::compiler::checks
