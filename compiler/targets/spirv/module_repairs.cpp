#include "targets/spirv/module_repairs.hpp"

#include <spirv/unified1/OpenCL.std.h>

namespace clpc::compiler::spirv {
namespace {

/// The back end writes zero as OpConstantNull, and a struct's index must be an OpConstant.
void spell_out_zeros(Module& module) {
  for (Instruction& constant : module.globals) {
    if (constant.opcode != Op::OpConstantNull) {
      continue;
    }
    const Instruction& type = module.definition(constant.type);
    if (type.opcode == Op::OpTypeInt) {
      constant.opcode = Op::OpConstant;
      constant.operands.assign(type.operands[0] > 32 ? 2 : 1, 0);
    }
  }
}

/// No-wrap decorations are part of 1.4. Before it they need an extension that drivers may lack.
void settle_no_wrap(Module& module) {
  module.preamble.remove_if([](const Instruction& each) {
    return each.opcode == Op::OpExtension &&
           text_at(each.operands, 0) == "SPV_KHR_no_integer_wrap_decoration";
  });
  if (module.minor() < 4) {
    module.decorations.remove_if([](const Instruction& each) {
      return each.opcode == Op::OpDecorate &&
             (each.operands[1] == word(spv::Decoration::NoSignedWrap) ||
              each.operands[1] == word(spv::Decoration::NoUnsignedWrap));
    });
  }
}

/// The format must be a pointer to char, and the back end passes a pointer to the array.
void decay_printf_format(Module& module, Position call) {
  if (call->opcode != Op::OpExtInst || call->operands[1] != OpenCLLIB::Printf) {
    return;
  }
  call->operands[2] = module.cast_pointer(call, call->operands[2], module.integer_type(8));
}

/// One condition may choose between two vectors only from version 1.4.
void widen_select_condition(Module& module, Position select) {
  if (select->opcode != Op::OpSelect || module.minor() >= 4) {
    return;
  }
  Id& condition = select->operands[0];
  const unsigned width = module.width(select->type);
  if (module.width(module.definition(condition).type) != width) {
    condition = module.splat(select, condition, width);
  }
}

constexpr void (*whole_module_repairs[])(Module&) = {
    spell_out_zeros,
    settle_no_wrap,
};

constexpr void (*instruction_repairs[])(Module&, Position) = {
    decay_printf_format,
    widen_select_condition,
};

}  // namespace

void repair_module(Module& module) {
  for (const auto repair : whole_module_repairs) {
    repair(module);
  }
  for (auto position = module.code.begin(); position != module.code.end(); ++position) {
    for (const auto repair : instruction_repairs) {
      repair(module, position);
    }
  }
}

}  // namespace clpc::compiler::spirv
