#include "compiler/targets/spirv/binary/placeholders.hpp"

#include <algorithm>
#include <set>

namespace clpc::compiler::spirv {
namespace {

Id declare_type(Module& module, const NumberType& type) {
  const Id scalar = type.is_float ? module.float_type(type.bits) : module.integer_type(type.bits);
  return module.vector_type(scalar, type.width);
}

Id pointee_for(Module& module, const Instruction& call, const Placeholder& placeholder) {
  if (placeholder.opcode == Op::OpGroupWaitEvents) {
    return module.declare(Op::OpTypeEvent, 0, {});
  }
  return placeholder.pointee ? declare_type(module, *placeholder.pointee)
                             : module.definition(call.type).operands[1];
}

void replace_call(Module& module, Position call, const Placeholder& placeholder) {
  Words operands{call->operands.begin() + 1, call->operands.end()};
  for (Id& operand : operands) {
    if (module.type_of(operand).opcode == Op::OpTypePointer) {
      operand = module.cast_pointer(call, operand, pointee_for(module, *call, placeholder));
    }
  }
  operands.insert(operands.end(), placeholder.literals.begin(), placeholder.literals.end());
  if (placeholder.opcode == Op::OpExtInst) {
    operands.insert(operands.begin(), {module.opencl_std(), placeholder.extended_opcode});
  } else if (module.definition(call->type).opcode == Op::OpTypeVoid) {
    call->type = 0;
    call->result = 0;
  }
  call->opcode = placeholder.opcode;
  call->operands = operands;
  for (const Words& decoration : placeholder.decorations) {
    module.decorate(call->result, decoration);
  }
  if (placeholder.capability) {
    module.require(*placeholder.capability);
  }
}

Instruction line_marker(const Module& module, const Instruction& call, const Words& files) {
  const auto argument = [&](std::size_t i) { return module.value_of(call.operands[i]).value(); };
  return {Op::OpLine, 0, 0, {files[argument(1)], argument(2), argument(3)}};
}

void realign_variable(Module& module, const Instruction& call) {
  Id variable = call.operands[1];
  while (module.definition(variable).opcode == Op::OpBitcast) {
    variable = module.definition(variable).operands[0];
  }
  module.decorations.remove_if([&](const Instruction& each) {
    return each.operands[0] == variable && each.operands[1] == word(spv::Decoration::Alignment);
  });
  module.decorate(variable,
                  {word(spv::Decoration::Alignment), module.value_of(call.operands[2]).value()});
}

void remove_declarations(Module& module,
                         const std::unordered_map<Id, const Placeholder*>& functions) {
  std::set<Id> removed;
  bool inside = false;
  for (Instruction& instruction : module.code) {
    if (instruction.opcode == Op::OpFunction) {
      inside = functions.contains(instruction.result);
    }
    if (inside) {
      removed.insert(instruction.result);
      instruction = {};
    }
  }
  const auto describes_removed = [&](const Instruction& each) {
    return (each.opcode == Op::OpName || each.opcode == Op::OpDecorate) &&
           removed.contains(each.operands[0]);
  };
  module.preamble.remove_if(describes_removed);
  module.decorations.remove_if(describes_removed);
}

}  // namespace

void replace_placeholders(Module& module, const Placeholders& placeholders) {
  std::unordered_map<Id, const Placeholder*> functions;
  for (const auto& [id, name] : module.imported_functions()) {
    if (const auto found = placeholders.instructions.find(name);
        found != placeholders.instructions.end()) {
      functions[id] = &found->second;
    }
  }
  Words files;
  for (const std::string& path : placeholders.files) {
    files.push_back(module.add_string(path));
  }
  for (auto call = module.code.begin(); call != module.code.end(); ++call) {
    if (call->opcode != Op::OpFunctionCall || !functions.contains(call->operands[0])) {
      continue;
    }
    const Placeholder& placeholder = *functions.at(call->operands[0]);
    if (placeholder.opcode == Op::OpLine) {
      *call = line_marker(module, *call, files);
    } else if (placeholder.opcode == Op::OpDecorate) {
      realign_variable(module, *call);
      *call = {};
    } else {
      replace_call(module, call, placeholder);
    }
  }
  remove_declarations(module, functions);
}

}  // namespace clpc::compiler::spirv
