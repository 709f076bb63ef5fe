#include "compiler/emit/host_layout.hpp"

#include <algorithm>

#include "base/rounding.hpp"

namespace clpc::compiler {
namespace {

bool aligns_naturally(const Type& record) {
  std::uint64_t end = 0;
  for (const Field& field : record.fields) {
    const std::optional<std::uint64_t> alignment = member_alignment(field, end, record);
    // An anonymous member has no declarator that could be aligned further.
    if (!alignment || (field.name.empty() &&
                       (*alignment != field.type->alignment || !aligns_naturally(*field.type)))) {
      return false;
    }
    end = std::max(end, field.offset + field.type->size);
  }
  return base::rounded_up(std::max<std::uint64_t>(end, 1), record.alignment) == record.size;
}

}  // namespace

std::optional<std::uint64_t> member_alignment(const Field& field, std::uint64_t end,
                                              const Type& record) {
  const std::uint64_t start = record.kind == TypeKind::union_type ? 0 : end;
  for (std::uint64_t alignment = field.type->alignment;
       alignment != 0 && alignment <= record.alignment; alignment *= 2) {
    if (base::rounded_up(start, alignment) == field.offset) {
      return alignment;
    }
  }
  return std::nullopt;
}

bool needs_packing(const Type& record) {
  return !aligns_naturally(record);
}

}  // namespace clpc::compiler
