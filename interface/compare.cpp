#include "interface/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clpc::compiler {
namespace {

/// The types differ. Narrows that down as far as it can.
Difference locate(const std::string& subject, const Type& first, const Type& second) {
  if (describe(first) != describe(second)) {
    return {subject, describe(first), describe(second)};
  }
  if (first.kind == TypeKind::array) {
    return locate(subject, *first.element, *second.element);
  }
  for (std::size_t i = 0; i < std::min(first.fields.size(), second.fields.size()); ++i) {
    const Field& left = first.fields[i];
    const Field& right = second.fields[i];
    const std::string member = fmt::format("member '{}' of {}", left.name, subject);
    if (left.name != right.name) {
      return {member, "present", fmt::format("replaced by '{}'", right.name)};
    }
    if (left.type->digest != right.type->digest) {
      return locate(member, *left.type, *right.type);
    }
    if (left.offset != right.offset) {
      return {member, fmt::format("at offset {}", left.offset),
              fmt::format("at offset {}", right.offset)};
    }
  }
  for (std::size_t i = 0; i < std::min(first.enumerators.size(), second.enumerators.size()); ++i) {
    const Enumerator& left = first.enumerators[i];
    const Enumerator& right = second.enumerators[i];
    if (left.name != right.name || left.value != right.value) {
      return {fmt::format("enumerator '{}' of {}", left.name, subject), left.value,
              fmt::format("{} = {}", right.name, right.value)};
    }
  }
  const auto outline = [](const Type& type) {
    return fmt::format("{} with {} members, {} bytes and alignment {}", describe(type),
                       type.fields.size() + type.enumerators.size(), type.size, type.alignment);
  };
  return {subject, outline(first), outline(second)};
}

}  // namespace

std::optional<Difference> compare(const Signature& first, const Signature& second) {
  for (std::size_t i = 0; i < std::max(first.parameters.size(), second.parameters.size()); ++i) {
    const Parameter* left = i < first.parameters.size() ? &first.parameters[i] : nullptr;
    const Parameter* right = i < second.parameters.size() ? &second.parameters[i] : nullptr;
    const std::string subject = fmt::format("parameter '{}' of kernel '{}'",
                                            (left != nullptr ? left : right)->name, first.name);
    const auto text = [](const Parameter* each) {
      return each != nullptr ? describe(*each) : "absent";
    };
    if (left == nullptr || right == nullptr || text(left) != text(right)) {
      return Difference{subject, text(left), text(right)};
    }
    if (left->type->digest != right->type->digest) {
      return locate(subject, *left->type, *right->type);
    }
  }
  return std::nullopt;
}

void absorb(Interface& interface, const Interface& other) {
  for (Signature& kernel : interface.kernels) {
    const Signature* same_kernel = other.find(kernel.name);
    kernel.optional = kernel.optional || same_kernel == nullptr || same_kernel->optional;
    if (same_kernel != nullptr && same_kernel->required_size != kernel.required_size) {
      kernel.required_size = {};
    }
    if (same_kernel != nullptr && same_kernel->parameters.size() == kernel.parameters.size()) {
      for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        kernel.parameters[i].is_written &= same_kernel->parameters[i].is_written;
      }
    }
  }
  for (const Signature& kernel : other.kernels) {
    if (interface.find(kernel.name) == nullptr) {
      interface.kernels.push_back(kernel);
      interface.kernels.back().optional = true;
    }
  }
  for (const Alias& alias : other.aliases) {
    if (std::ranges::find(interface.aliases, alias.name, &Alias::name) == interface.aliases.end()) {
      interface.aliases.push_back(alias);
    }
  }
  std::ranges::stable_sort(interface.kernels, {}, [](const Signature& kernel) {
    return kernel.optional ? kernel.name : "";
  });
}

}  // namespace clpc::compiler
