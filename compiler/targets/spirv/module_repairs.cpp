#include "compiler/targets/spirv/module_repairs.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include <algorithm>
#include <set>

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

/// A C++ reference, or `this`, can get a hint of its object's size, which 1.0 does not have.
void drop_object_sizes(Module& module) {
  if (module.minor() == 0) {
    module.decorations.remove_if([](const Instruction& each) {
      return each.opcode == Op::OpDecorate &&
             each.operands[1] == word(spv::Decoration::MaxByteOffset);
    });
  }
}

/// An address in an initialiser is a variable and a number of bytes. The back end takes that number
/// for an index into the variable, and the validator does not look.
void count_constant_offsets_in_bytes(Module& module) {
  for (auto chain = module.globals.begin(); chain != module.globals.end(); ++chain) {
    Words& operands = chain->operands;
    if (chain->opcode == Op::OpSpecConstantOp &&
        (operands[0] == word(Op::OpInBoundsPtrAccessChain) ||
         operands[0] == word(Op::OpPtrAccessChain))) {
      chain->type = module.byte_pointer_type(module.definition(chain->type).operands[0]);
      operands = {operands[0], module.cast_constant(chain, operands[1], chain->type),
                  operands.back()};
    }
  }
}

/// The back end gives a table of pointers the type of its first entry, and does not cast the rest.
void cast_pointers_in_initialisers(Module& module) {
  for (auto global = module.globals.begin(); global != module.globals.end(); ++global) {
    Words& operands = global->operands;
    if (global->opcode == Op::OpConstantComposite) {
      for (std::size_t i = 0; i < operands.size(); ++i) {
        operands[i] =
            module.cast_constant(global, operands[i], module.member_type(global->type, i));
      }
    } else if (global->opcode == Op::OpVariable && operands.size() == 2) {
      operands[1] =
          module.cast_constant(global, operands[1], module.definition(global->type).operands[1]);
    }
  }
}

/// `vload_half` and `vstore_half` work on every device, and the back end asks for cl_khr_fp16 as
/// soon as there is a pointer to half.
void relax_half_capability(Module& module) {
  const auto is_half = [&](const Instruction& value) {
    if (value.type == 0) {
      return false;
    }
    const Instruction& type = module.definition(module.scalar(value.type));
    return type.opcode == Op::OpTypeFloat && type.operands[0] == 16;
  };
  if (module.has(spv::Capability::Float16) && std::ranges::none_of(module.globals, is_half) &&
      std::ranges::none_of(module.code, is_half)) {
    module.preamble.remove_if([](const Instruction& each) {
      return each.opcode == Op::OpCapability && each.operands[0] == word(spv::Capability::Float16);
    });
    module.require(spv::Capability::Float16Buffer);
  }
}

/// The placeholders' types are left over, and PoCL 7.1 crashes on one that has an event.
void drop_unused_function_types(Module& module) {
  std::set<Id> used;
  for (const Instruction& instruction : module.code) {
    if (instruction.opcode == Op::OpFunction) {
      used.insert(instruction.operands[1]);
    }
  }
  for (Instruction& type : module.globals) {
    if (type.opcode == Op::OpTypeFunction && !used.contains(type.result)) {
      type = {};
    }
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
    drop_object_sizes,
    count_constant_offsets_in_bytes,
    cast_pointers_in_initialisers,
    relax_half_capability,
    drop_unused_function_types,
};

constexpr void (*instruction_repairs[])(Module&, Position) = {
    decay_printf_format,
    widen_select_condition,
};

}  // namespace

Words trim_null_constants(const Words& words) {
  constexpr std::uint32_t null_size = 3;
  Words trimmed{words.begin(), words.begin() + header_size};
  for (auto start = words.begin() + header_size; start < words.end();) {
    const std::uint32_t size = std::max(*start >> spv::WordCountShift, 1U);
    if ((*start & spv::OpCodeMask) == word(Op::OpConstantNull)) {
      trimmed.insert(trimmed.end(), {null_size << spv::WordCountShift | word(Op::OpConstantNull),
                                     start[1], start[2]});
    } else {
      trimmed.insert(trimmed.end(), start, start + size);
    }
    start += size;
  }
  return trimmed;
}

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
