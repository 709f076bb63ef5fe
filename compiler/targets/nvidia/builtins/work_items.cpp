// The driver splits a range that exceeds the hardware's grid into several launches, and passes what
// the hardware does not know in environment registers:
//   %envreg0..2  the first group of this launch     %envreg6..8  the number of groups
//   %envreg3..5  the first global id of this launch %envreg9     the number of dimensions
#include "compiler/targets/nvidia/builtins/body.hpp"
#include "compiler/targets/nvidia/builtins/builtins.hpp"
#include "compiler/targets/nvidia/builtins/fences.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

/// One axis of the range. All values are `size_t`.
class Axis {
 public:
  Axis(Body& body, unsigned index) : body_{body}, builder_{body.builder}, index_{index} {}

  Value* local_id() const { return hardware("tid"); }
  Value* local_size() const { return hardware("ntid"); }
  Value* groups() const { return environment(6); }

  Value* group_id() const {
    Value* group = hardware("ctaid");
    return builder_.CreateNUWAdd(environment(0), group);
  }

  Value* global_size() const {
    Value* size = local_size();
    return builder_.CreateNUWMul(groups(), size);
  }

  Value* global_id() const {
    // Read before the size, since ptxas then keeps it in a register that a warp shares.
    Value* group = hardware("ctaid");
    Value* first = builder_.CreateNUWMul(group, local_size());
    Value* start = environment(3);
    return builder_.CreateNUWAdd(builder_.CreateNUWAdd(local_id(), start), first);
  }

  Value* global_offset() const {
    Value* size = local_size();
    Value* earlier = builder_.CreateMul(environment(0), size);
    return builder_.CreateAnd(builder_.CreateSub(environment(3), earlier), UINT32_MAX);
  }

  Value* id_without_offset() const {
    Value* local = local_id();
    Value* size = local_size();
    return builder_.CreateAdd(builder_.CreateMul(group_id(), size), local);
  }

 private:
  Value* read(const std::string& name) const {
    return builder_.CreateZExt(body_.call(builder_.getInt32Ty(), "llvm.nvvm.read.ptx.sreg." + name),
                               builder_.getInt64Ty());
  }
  Value* hardware(const std::string& name) const { return read(name + "." + "xyz"[index_]); }
  Value* environment(unsigned first) const {
    return read("envreg" + std::to_string(first + index_));
  }

  Body& body_;
  llvm::IRBuilder<>& builder_;
  unsigned index_;
};

using Query = Value* (Axis::*)() const;

struct AxisFunction {
  const char* name;
  Query query;
  /// For a dimension past the third.
  std::uint64_t otherwise;
};

constexpr AxisFunction axis_functions[] = {
    {"get_global_id", &Axis::global_id, 0},
    {"get_global_size", &Axis::global_size, 1},
    {"get_global_offset", &Axis::global_offset, 0},
    {"get_local_id", &Axis::local_id, 0},
    {"get_local_size", &Axis::local_size, 1},
    {"get_enqueued_local_size", &Axis::local_size, 1},
    {"get_group_id", &Axis::group_id, 0},
    {"get_num_groups", &Axis::groups, 1},
};

Value* by_dimension(Body& body, const AxisFunction& function) {
  llvm::IRBuilder<>& builder = body.builder;
  Value* result = builder.getInt64(function.otherwise);
  for (unsigned index = 0; index < 3; ++index) {
    Value* value = (Axis{body, index}.*function.query)();
    result =
        builder.CreateSelect(builder.CreateICmpEQ(body[0], builder.getInt32(index)), value, result);
  }
  return result;
}

Value* linear_id(Body& body, Query id, Query size) {
  Value* result = body.builder.getInt64(0);
  for (const unsigned index : {2, 1, 0}) {
    const Axis axis{body, index};
    result = body.builder.CreateMul(result, (axis.*size)());
    result = body.builder.CreateAdd(result, (axis.*id)());
  }
  return result;
}

/// `bar.sync` orders all memory within the work-group. A wider scope needs a fence as well.
Value* barrier(Body& body) {
  llvm::IRBuilder<>& builder = body.builder;
  if (body.size() == 2) {
    body.when(builder.CreateICmpUGT(body[1], builder.getInt32(work_group_scope)),
              [&] { insert_fence(body, body[1]); });
  }
  return body.call(body.type(), "llvm.nvvm.barrier.cta.sync.aligned.all", builder.getInt32(0));
}

Value* narrow_pointer(Body& body, const std::string& space) {
  Value* fits = is_in(body, space);
  return body.builder.CreateSelect(fits, body.builder.CreateAddrSpaceCast(body[0], body.type()),
                                   llvm::Constant::getNullValue(body.type()));
}

Value* define_work_item_function(Body& body) {
  const std::string& name = body.name;
  llvm::IRBuilder<>& builder = body.builder;
  for (const AxisFunction& function : axis_functions) {
    if (name == function.name) {
      return by_dimension(body, function);
    }
  }
  if (name == "get_work_dim") {
    return body.call(body.type(), "llvm.nvvm.read.ptx.sreg.envreg9");
  }
  if (name == "get_local_linear_id") {
    return linear_id(body, &Axis::local_id, &Axis::local_size);
  }
  if (name == "get_global_linear_id") {
    return linear_id(body, &Axis::id_without_offset, &Axis::global_size);
  }
  if (name == "barrier" || name == "work_group_barrier") {
    return barrier(body);
  }
  if (name == "get_fence") {
    return builder.CreateSelect(is_in(body, "shared"), builder.getInt32(local_fence),
                                builder.getInt32(global_fence));
  }
  for (const auto& [function, space] :
       {std::pair{"to_global", "global"}, {"to_local", "shared"}, {"to_private", "local"}}) {
    if (name == function) {
      return narrow_pointer(body, space);
    }
  }
  return nullptr;
}

}  // namespace

void define_work_items(llvm::Module& module) {
  define_functions(module, define_work_item_function);
}

}  // namespace clpc::compiler::nvidia
