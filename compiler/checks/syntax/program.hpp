// The syntax trees of a program's files, and the checks that walk them.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "compiler/checks/syntax/profile.hpp"
#include "compiler/checks/syntax/survey.hpp"

namespace clang {
class ASTContext;
class Decl;
class FloatingLiteral;
class FunctionDecl;
class NamedDecl;
class SourceLocation;
class Stmt;
class ValueDecl;
}  // namespace clang

namespace clpc::compiler::checks {

/// A mention of a function, or of a variable that is not private.
struct Reference {
  /// The definition, in any file. Without one, the declaration.
  const clang::ValueDecl* target = nullptr;
  const clang::Stmt* place = nullptr;
};

/// A function with its body, or a variable with its initialiser.
struct Definition {
  const clang::ValueDecl* declaration = nullptr;
  /// May be null for a variable.
  const clang::Stmt* code = nullptr;
  /// Without those in code that a constant condition or `sizeof` keeps from running.
  std::vector<Reference> references;
};

class Program {
 public:
  explicit Program(const std::vector<clang::ASTContext*>& units);

  /// In the order of the source, and then the templates' instances and members that they use.
  const std::vector<Definition>& definitions() const { return definitions_; }
  const std::vector<const clang::FunctionDecl*>& kernels() const { return kernels_; }
  /// Pairs of an earlier and a later definition of one name, in two files.
  const auto& clashes() const { return clashes_; }

  /// Null for a built-in, and for what is never defined.
  const Definition* definition_of(const clang::ValueDecl& declaration) const;

  /// The definitions that the roots need, with the roots themselves.
  std::vector<const Definition*> reached_from(std::vector<const clang::ValueDecl*> roots) const;
  /// Those that a compiler makes code for: all but the unused ones that other files cannot see.
  std::vector<const Definition*> emitted() const;
  /// Whether some file has a definition of it that a linker would find.
  bool exports(const clang::ValueDecl& declaration) const;

 private:
  void add(const clang::ValueDecl& declaration);
  void add_scope(const clang::Decl& scope);
  void add_references(std::size_t index, const clang::Stmt* code);
  const clang::ValueDecl* resolve(const clang::ValueDecl& declaration) const;

  std::vector<Definition> definitions_;
  std::vector<const clang::FunctionDecl*> kernels_;
  std::vector<std::pair<const clang::ValueDecl*, const clang::ValueDecl*>> clashes_;
  std::map<const clang::ValueDecl*, std::size_t> indexes_;
  std::map<std::string, const clang::ValueDecl*> exported_;
};

/// Whether the compiler declares it, and not the program.
bool is_builtin(const clang::Decl& declaration);
bool is_always_inlined(const clang::Decl& declaration);

/// `owner` is any declaration in the same file's tree.
Location locate(const clang::Decl& owner, clang::SourceLocation place);
Location locate(const clang::Decl& declaration);

/// With quotes.
std::string name_of(const clang::NamedDecl& declaration);

/// Visits parents before their children, and those only if `visit` gives true for the parent.
void walk(const clang::Stmt* code, const std::function<bool(const clang::Stmt&)>& visit);

/// Its type does not tell, since that is `float` on a device without `double`.
bool lacks_suffix(const clang::FloatingLiteral& literal, const clang::ASTContext& context);

using Findings = std::vector<Finding>;

/// What is not defined, plain `inline`, and recursion.
void check_linkage(const Program& program, Findings& findings);
/// The first use, in each definition, of each thing that the profile lacks.
void check_features(const Program& program, const Profile& profile, Findings& findings);
/// Each extension or feature that the program uses, with those that would do in its place.
std::set<std::string> features_used(const Program& program, const Profile& profile);
/// Literals, indexes and loops.
void check_expressions(const Program& program, const Profile& profile, Findings& findings);

KernelUse measure(const Program& program, const clang::FunctionDecl& kernel);
/// Zeros unless it has a `reqd_work_group_size`.
std::array<std::uint64_t, 3> required_size(const clang::FunctionDecl& kernel);

}  // namespace clpc::compiler::checks
