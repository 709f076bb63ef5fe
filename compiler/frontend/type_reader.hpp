#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Decl.h>

#include <map>

#include "interface/interface.hpp"

namespace clpc::compiler {

/// Turns Clang's types into plain ones with the device's layout.
class TypeReader {
 public:
  explicit TypeReader(clang::ASTContext& context) : context_{context} {}

  /// `owner` is the parameter or member that has the type, and where findings are reported.
  TypePointer read(clang::QualType type, const clang::NamedDecl& owner);

  /// The user's typedefs that were met on the way, and any others for the structs and enums.
  std::vector<Alias> aliases();

 private:
  TypePointer read_canonical(clang::QualType type, const clang::NamedDecl& owner);
  TypePointer read_scalar(clang::QualType type, const clang::NamedDecl& owner);
  TypePointer read_vector(const clang::VectorType& vector, const clang::NamedDecl& owner);
  TypePointer read_tag(const clang::TagDecl& tag, const clang::NamedDecl& owner);
  void read_fields(const clang::RecordDecl& record, std::uint64_t base, Type& result);
  void add_alias(const clang::TypedefNameDecl& alias, const TypePointer& type);
  Type sized(clang::QualType type, TypeKind kind, const std::string& name) const;

  void warn(const clang::NamedDecl& owner, const std::string& what, const std::string& advice);
  TypePointer refuse(const clang::NamedDecl& owner, const std::string& what);

  clang::ASTContext& context_;
  std::map<const clang::TagDecl*, TypePointer> tags_;
  std::vector<Alias> aliases_;
  unsigned depth_ = 0;
};

TypePointer opaque_type(const std::string& name, const std::string& device_spelling);

}  // namespace clpc::compiler
