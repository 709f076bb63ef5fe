// The checks that follow references from one definition to the next.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <set>

#include "compiler/checks/syntax/program.hpp"

namespace clpc::compiler::checks {
namespace {

using clang::FunctionDecl;
using clang::LangAS;
using llvm::dyn_cast;

Location locate(const Definition& user, const Reference& reference) {
  return checks::locate(*user.declaration, llvm::cast<clang::Expr>(reference.place)->getExprLoc());
}

void check_reference(const Program& program, const Definition& user, const Reference& reference,
                     std::set<const clang::Decl*>& reported, Findings& findings) {
  const clang::ValueDecl& target = *reference.target;
  const auto* function = dyn_cast<FunctionDecl>(&target);
  if (!reported.insert(target.getCanonicalDecl()).second || is_builtin(target)) {
    return;
  }
  if (program.definition_of(target) == nullptr) {
    if (function == nullptr || !function->isTrivial()) {
      const std::string kind = function != nullptr ? "function" : "variable";
      findings.push_back({"undefined-" + kind,
                          locate(user, reference),
                          kind + " " + name_of(target) + " is used but never defined",
                          {{checks::locate(target), "it is declared here"}}});
    }
  } else if (function != nullptr && !target.getASTContext().getLangOpts().CPlusPlus &&
             function->isInlined() && function->isExternallyVisible() &&
             !is_always_inlined(target) && !program.exports(target)) {
    findings.push_back({"plain-inline", checks::locate(target),
                        name_of(target) + " is 'inline' but not 'static', so it is undefined "
                                          "wherever a compiler chooses not to inline it"});
  }
}

/// A depth-first search of the calls, in which a call of a function on the path closes a cycle.
class CycleFinder {
 public:
  CycleFinder(const Program& program, Findings& findings)
      : program_{program}, findings_{findings} {}

  void visit(const Definition& caller) {
    if (!llvm::isa<FunctionDecl>(caller.declaration) || !visited_.insert(&caller).second) {
      return;
    }
    path_.push_back(&caller);
    std::set<const Definition*> callees;
    for (const Reference& call : caller.references) {
      const Definition* callee = program_.definition_of(*call.target);
      if (callee == nullptr || !callees.insert(callee).second) {
        continue;
      }
      std::string cycle;
      for (auto each = std::ranges::find(path_, callee); each != path_.end(); ++each) {
        cycle += name_of(*(*each)->declaration) + " calls ";
      }
      if (cycle.empty()) {
        visit(*callee);
      } else {
        findings_.push_back({"recursion", locate(caller, call),
                             "OpenCL forbids recursion, and " + cycle +
                                 (callee == &caller ? "itself" : name_of(*call.target))});
      }
    }
    path_.pop_back();
  }

 private:
  const Program& program_;
  Findings& findings_;
  std::set<const Definition*> visited_;
  std::vector<const Definition*> path_;
};

void place_after(std::uint64_t& total, std::uint64_t size, clang::CharUnits alignment) {
  total = llvm::SaturatingAdd(llvm::alignTo(total, alignment.getAsAlign()), size);
}

std::uint64_t size_of(const clang::ValueDecl& variable) {
  const auto size = variable.getASTContext().getTypeSizeInCharsIfKnown(variable.getType());
  return size ? static_cast<std::uint64_t>(size->getQuantity()) : 0;
}

/// The sum without padding, since compilers are free to order the variables.
std::uint64_t memory_in(LangAS space, const std::vector<const Definition*>& definitions) {
  std::uint64_t total = 0;
  for (const Definition* each : definitions) {
    const clang::QualType type = each->declaration->getType();
    if (llvm::isa<clang::VarDecl>(each->declaration) && type.getAddressSpace() == space &&
        !type->isSamplerT()) {
      total = llvm::SaturatingAdd(total, size_of(*each->declaration));
    }
  }
  return total;
}

}  // namespace

void check_linkage(const Program& program, Findings& findings) {
  for (const auto& [earlier, later] : program.clashes()) {
    findings.push_back({std::string{compile_error},
                        locate(*later),
                        name_of(*later) + " is defined in two of the files that are linked",
                        {{locate(*earlier), "the other definition is here"}}});
  }
  std::set<const clang::Decl*> reported;
  CycleFinder cycles{program, findings};
  for (const Definition* user : program.emitted()) {
    for (const Reference& reference : user->references) {
      check_reference(program, *user, reference, reported, findings);
    }
    cycles.visit(*user);
  }
}

KernelUse measure(const Program& program, const FunctionDecl& kernel) {
  KernelUse use{kernel.getNameAsString(), locate(kernel), {}};
  Resources& used = use.used;
  const std::vector<const Definition*> reached = program.reached_from({&kernel});
  used.local_memory = memory_in(LangAS::opencl_local, reached);
  used.constant_memory = memory_in(LangAS::opencl_constant, reached);
  for (const clang::ParmVarDecl* parameter : kernel.parameters()) {
    const clang::QualType type = parameter->getType();
    place_after(used.argument_size, size_of(*parameter),
                kernel.getASTContext().getTypeAlignInChars(type));
    if (type->isPointerType() || type->isReferenceType()) {
      const LangAS space = type->getPointeeType().getAddressSpace();
      used.constant_arguments += space == LangAS::opencl_constant ? 1 : 0;
      use.local_arguments += space == LangAS::opencl_local ? 1 : 0;
    }
  }
  const auto [x, y, z] = required_size(kernel);
  used.work_item_sizes = {x, y, z};
  used.work_group_size = llvm::SaturatingMultiply(x * y, z);
  return use;
}

}  // namespace clpc::compiler::checks
