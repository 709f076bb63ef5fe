#include "compiler/frontend/type_reader.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

#include "base/text.hpp"

#include "compiler/frontend/built_in.hpp"

namespace clpc::compiler {
namespace {

using clang::BuiltinType;
using clang::QualType;

constexpr unsigned max_type_depth = 64;

struct Scalar {
  BuiltinType::Kind kind;
  const char* name;
  const char* device_spelling;
};

constexpr Scalar scalars[] = {
    {BuiltinType::Bool, "uchar", "bool"},
    {BuiltinType::Char_S, "char", "char"},
    {BuiltinType::SChar, "char", "signed char"},
    {BuiltinType::UChar, "uchar", "uchar"},
    {BuiltinType::Short, "short", "short"},
    {BuiltinType::UShort, "ushort", "ushort"},
    {BuiltinType::Int, "int", "int"},
    {BuiltinType::UInt, "uint", "uint"},
    {BuiltinType::Long, "long", "long"},
    {BuiltinType::ULong, "ulong", "ulong"},
    {BuiltinType::Half, "half", "half"},
    {BuiltinType::Float, "float", "float"},
    {BuiltinType::Double, "double", "double"},
};

constexpr const char* address_sized = "size_t ptrdiff_t intptr_t uintptr_t";

bool is_at_file_scope(const clang::TagDecl& tag) {
  return tag.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         tag.getLexicalDeclContext()->getRedeclContext()->getDeclKind() != clang::Decl::Function;
}

}  // namespace

TypePointer opaque_type(const std::string& name, const std::string& device_spelling) {
  Type type;
  type.name = name;
  type.device_spelling = device_spelling;
  return finish_type(std::move(type));
}

TypePointer TypeReader::read(QualType type, const clang::NamedDecl& owner) {
  if (depth_ >= max_type_depth) {
    return refuse(owner, "types nested more than " + std::to_string(max_type_depth) + " deep");
  }
  ++depth_;
  TypePointer result = read_canonical(type, owner);
  --depth_;
  for (const auto* sugar = type->getAs<clang::TypedefType>(); sugar != nullptr;
       sugar = sugar->desugar()->getAs<clang::TypedefType>()) {
    const std::string name = sugar->getDecl()->getNameAsString();
    if (base::has_word(address_sized, name)) {
      warn(owner, name, "its size depends on the device; use a type such as uint or ulong");
      Type respelled = *result;
      respelled.device_spelling = name;
      return finish_type(std::move(respelled));
    }
    add_alias(*sugar->getDecl(), result);
  }
  return result;
}

TypePointer TypeReader::read_canonical(QualType type, const clang::NamedDecl& owner) {
  if (type->isVoidType()) {
    return opaque_type("void", "void");
  }
  if (const auto* atomic = type->getAs<clang::AtomicType>()) {
    Type value = *read(atomic->getValueType(), owner);
    value.device_spelling = "atomic_" + value.name;
    return finish_type(std::move(value));
  }
  if (const auto* array = context_.getAsConstantArrayType(type)) {
    Type result = sized(type, TypeKind::array, "");
    result.element = read(array->getElementType(), owner);
    result.count = array->getZExtSize();
    result.alignment = result.element->alignment;
    return finish_type(std::move(result));
  }
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    return read_vector(*vector, owner);
  }
  if (const clang::TagDecl* tag = type->getAsTagDecl()) {
    return read_tag(*tag, owner);
  }
  if (type->isPointerType()) {
    warn(owner, "a pointer",
         "its size depends on the device, and it is valid only in shared virtual memory; use an "
         "index");
    return finish_type(
        sized(type, TypeKind::scalar, context_.getTypeSize(type) == 64 ? "ulong" : "uint"));
  }
  return read_scalar(type, owner);
}

TypePointer TypeReader::read_scalar(QualType type, const clang::NamedDecl& owner) {
  if (const auto* builtin = type->getAs<BuiltinType>()) {
    if (builtin->getKind() == BuiltinType::Bool) {
      warn(owner, "bool", "its size is up to each driver; use uchar");
    }
    for (const Scalar& scalar : scalars) {
      if (builtin->getKind() == scalar.kind) {
        Type result = sized(type, TypeKind::scalar, scalar.name);
        result.device_spelling = scalar.device_spelling;
        return finish_type(std::move(result));
      }
    }
  }
  return refuse(
      owner,
      "the type '" + type.getUnqualifiedType().getAsString(context_.getPrintingPolicy()) + "'");
}

TypePointer TypeReader::read_vector(const clang::VectorType& vector,
                                    const clang::NamedDecl& owner) {
  const std::string width = std::to_string(vector.getNumElements());
  if (!base::has_word("2 3 4 8 16", width) || vector.getElementType()->isBooleanType()) {
    return refuse(owner, "a vector type that OpenCL C does not define");
  }
  const TypePointer element = read(vector.getElementType(), owner);
  Type result = sized(QualType{&vector, 0}, TypeKind::vector, element->name + width);
  result.element = element;
  result.count = vector.getNumElements();
  if (vector.isExtVectorType() && element->device_spelling == element->name) {
    result.device_spelling = result.name;
  }
  return finish_type(std::move(result));
}

TypePointer TypeReader::read_tag(const clang::TagDecl& tag, const clang::NamedDecl& owner) {
  if (const auto known = tags_.find(tag.getCanonicalDecl()); known != tags_.end()) {
    return known->second;
  }
  const clang::NamedDecl* named = tag.getIdentifier() != nullptr
                                      ? static_cast<const clang::NamedDecl*>(&tag)
                                      : tag.getTypedefNameForAnonDecl();
  const std::string name = named != nullptr ? named->getNameAsString() : "";
  std::string spelling = named == &tag ? tag.getKindName().str() + " " + name : name;
  if (!is_at_file_scope(tag)) {
    spelling.clear();
  }
  const clang::TagDecl* definition = tag.getDefinition();
  if (definition == nullptr) {
    return opaque_type(name, spelling);
  }

  const QualType type = context_.getCanonicalTagType(definition);
  Type result = sized(type, tag.isUnion() ? TypeKind::union_type : TypeKind::structure, name);
  result.device_spelling = spelling;
  if (const auto* enumeration = llvm::dyn_cast<clang::EnumDecl>(definition)) {
    result.kind = TypeKind::enumeration;
    result.element = read_scalar(enumeration->getIntegerType(), owner);
    result.alignment = result.element->alignment;
    for (const clang::EnumConstantDecl* constant : enumeration->enumerators()) {
      result.enumerators.push_back(
          {constant->getNameAsString(), llvm::toString(constant->getInitVal(), 10)});
    }
  } else if (result.size == 0) {
    return refuse(owner, "a struct of no bytes");
  } else {
    read_fields(*llvm::cast<clang::RecordDecl>(definition), 0, result);
    std::ranges::stable_sort(result.fields, {}, &Field::offset);
  }
  auto finished = finish_type(std::move(result));
  tags_[tag.getCanonicalDecl()] = finished;
  return finished;
}

void TypeReader::read_fields(const clang::RecordDecl& record, std::uint64_t base, Type& result) {
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
  if (const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(&record)) {
    for (const clang::CXXBaseSpecifier& specifier : derived->bases()) {
      const clang::CXXRecordDecl* parent = specifier.getType()->getAsCXXRecordDecl();
      if (specifier.isVirtual()) {
        refuse(record, "a virtual base class");
      } else {
        read_fields(*parent, base + layout.getBaseClassOffset(parent).getQuantity(), result);
      }
    }
  }
  for (const clang::FieldDecl* field : record.fields()) {
    const QualType type = field->getType();
    if (field->isBitField()) {
      refuse(*field, "a bit-field");
    } else if (!type->isIncompleteArrayType() && context_.getTypeSize(type) != 0 &&
               !field->isZeroSize(context_)) {
      result.fields.push_back({field->getNameAsString(),
                               base + layout.getFieldOffset(field->getFieldIndex()) / 8,
                               read(type, *field)});
    }
  }
}

void TypeReader::add_alias(const clang::TypedefNameDecl& alias, const TypePointer& type) {
  const std::string name = alias.getNameAsString();
  if (alias.getLocation().isValid() &&
      !is_built_in(context_.getSourceManager(), alias.getLocation()) && name != type->name &&
      type->kind != TypeKind::opaque &&
      std::ranges::find(aliases_, name, &Alias::name) == aliases_.end()) {
    aliases_.push_back({name, type});
  }
}

std::vector<Alias> TypeReader::aliases() {
  for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
    const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(declaration);
    const clang::TagDecl* tag =
        alias != nullptr ? alias->getUnderlyingType()->getAsTagDecl() : nullptr;
    if (tag != nullptr && tags_.contains(tag->getCanonicalDecl())) {
      add_alias(*alias, tags_[tag->getCanonicalDecl()]);
    }
  }
  return aliases_;
}

Type TypeReader::sized(QualType type, TypeKind kind, const std::string& name) const {
  // Canonical, since an aligned typedef moves a member but does not change its type.
  const clang::TypeInfoChars info = context_.getTypeInfoInChars(type.getCanonicalType());
  Type result;
  result.kind = kind;
  result.name = name;
  result.size = info.Width.getQuantity();
  result.alignment = info.Align.getQuantity();
  return result;
}

void TypeReader::warn(const clang::NamedDecl& owner, const std::string& what,
                      const std::string& advice) {
  clang::DiagnosticsEngine& diagnostics = context_.getDiagnostics();
  if (!diagnostics.getIgnoreAllWarnings()) {
    const auto level = diagnostics.getWarningsAsErrors() ? clang::DiagnosticsEngine::Error
                                                         : clang::DiagnosticsEngine::Warning;
    diagnostics.Report(owner.getLocation(),
                       diagnostics.getCustomDiagID(level, "%0 shares %1 with the host: %2"))
        << &owner << what << advice;
  }
}

TypePointer TypeReader::refuse(const clang::NamedDecl& owner, const std::string& what) {
  clang::DiagnosticsEngine& diagnostics = context_.getDiagnostics();
  diagnostics.Report(owner.getLocation(),
                     diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error,
                                                 "%0 cannot share %1 with the host"))
      << &owner << what;
  return opaque_type("void", "");
}

}  // namespace clpc::compiler
