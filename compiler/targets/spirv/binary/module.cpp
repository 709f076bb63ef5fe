#include "compiler/targets/spirv/binary/module.hpp"

#include <algorithm>
#include <spirv-tools/libspirv.hpp>

#include "base/failure.hpp"

namespace clpc::compiler::spirv {
namespace {

constexpr std::size_t version_word = 1;
constexpr std::size_t bound_word = 3;

spv_result_t collect(void* instructions, const spv_parsed_instruction_t* parsed) {
  const std::size_t first = 1 + (parsed->type_id != 0 ? 1 : 0) + (parsed->result_id != 0 ? 1 : 0);
  static_cast<std::vector<Instruction>*>(instructions)
      ->push_back({static_cast<Op>(parsed->opcode), parsed->type_id, parsed->result_id,
                   Words(parsed->words + first, parsed->words + parsed->num_words)});
  return SPV_SUCCESS;
}

std::vector<Instruction> parse(const Words& words) {
  const spvtools::Context context{SPV_ENV_UNIVERSAL_1_4};
  std::vector<Instruction> instructions;
  spv_diagnostic diagnostic = nullptr;
  if (spvBinaryParse(context.CContext(), &instructions, words.data(), words.size(), nullptr,
                     collect, &diagnostic) != SPV_SUCCESS) {
    const std::string reason = diagnostic != nullptr ? diagnostic->error : "";
    spvDiagnosticDestroy(diagnostic);
    throw base::kernel_failure("LLVM made a module that cannot be read: " + reason);
  }
  return instructions;
}

bool is_decoration(Op opcode) {
  return opcode == Op::OpDecorate || opcode == Op::OpMemberDecorate;
}

bool is_type(Op opcode) {
  return opcode >= Op::OpTypeVoid && opcode <= Op::OpTypeForwardPointer;
}

void write(const Instruction& instruction, Words& words) {
  const std::size_t start = words.size();
  words.push_back(word(instruction.opcode));
  for (const Id id : {instruction.type, instruction.result}) {
    if (id != 0) {
      words.push_back(id);
    }
  }
  words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
  words[start] |= static_cast<std::uint32_t>(words.size() - start) << spv::WordCountShift;
}

}  // namespace

std::string text_at(const Words& operands, std::size_t first) {
  const std::string bytes = bytes_of(operands).substr(first * sizeof(std::uint32_t));
  return bytes.substr(0, bytes.find('\0'));
}

Module::Module(const Words& words) {
  for (Instruction& instruction : parse(words)) {
    const Op opcode = instruction.opcode;
    Instructions& section = !code.empty() || opcode == Op::OpFunction ? code
                            : is_decoration(opcode)                   ? decorations
                            : !globals.empty() || is_type(opcode)     ? globals
                                                                      : preamble;
    add(section, section.end(), std::move(instruction));
  }
  header_.assign(words.begin(), words.begin() + header_size);
}

Words Module::words() const {
  Words words = header_;
  for (const Instructions* section : {&preamble, &decorations, &globals, &code}) {
    for (const Instruction& instruction : *section) {
      if (instruction.opcode != Op::OpNop) {
        write(instruction, words);
      }
    }
  }
  return words;
}

unsigned Module::minor() const {
  return (header_[version_word] >> 8) & 0xFF;
}

void Module::set_minor(unsigned minor) {
  header_[version_word] = 1U << 16 | minor << 8;
}

Instruction& Module::definition(Id id) const {
  const auto found = definitions_.find(id);
  if (found == definitions_.end()) {
    throw base::kernel_failure("LLVM made a module that uses an undefined value");
  }
  return *found->second;
}

const Instruction& Module::type_of(Id value) const {
  return definition(definition(value).type);
}

unsigned Module::width(Id type) const {
  const Instruction& found = definition(type);
  return found.opcode == Op::OpTypeVector ? found.operands[1] : 1;
}

Id Module::scalar(Id type) const {
  const Instruction& found = definition(type);
  return found.opcode == Op::OpTypeVector ? found.operands[0] : type;
}

Id Module::member_type(Id type, std::size_t index) const {
  const Instruction& found = definition(type);
  return found.operands.at(found.opcode == Op::OpTypeStruct ? index : 0);
}

std::optional<std::uint32_t> Module::value_of(Id value) const {
  const Instruction& found = definition(value);
  if (found.opcode == Op::OpConstant) {
    return found.operands[0];
  }
  return found.opcode == Op::OpConstantNull ? std::optional{0U} : std::nullopt;
}

std::map<Id, std::string> Module::imported_functions() const {
  std::map<Id, std::string> names;
  for (const Instruction& each : decorations) {
    if (each.opcode == Op::OpDecorate &&
        each.operands[1] == word(spv::Decoration::LinkageAttributes) &&
        each.operands.back() == word(spv::LinkageType::Import) &&
        definition(each.operands[0]).opcode == Op::OpFunction) {
      names[each.operands[0]] = text_at(each.operands, 2);
    }
  }
  return names;
}

Id Module::opencl_std() const {
  return std::ranges::find(preamble, Op::OpExtInstImport, &Instruction::opcode)->result;
}

Id Module::declare(Op opcode, Id type, const Words& operands) {
  const auto found = std::ranges::find_if(globals, [&](const Instruction& each) {
    return each.opcode == opcode && each.type == type && each.operands == operands;
  });
  if (found != globals.end()) {
    return found->result;
  }
  const Id result = header_[bound_word]++;
  add(globals, globals.end(), {opcode, type, result, operands});
  return result;
}

Id Module::integer_type(unsigned bits) {
  if (bits != 32) {
    require(bits == 8    ? spv::Capability::Int8
            : bits == 16 ? spv::Capability::Int16
                         : spv::Capability::Int64);
  }
  return declare(Op::OpTypeInt, 0, {bits, 0});
}

Id Module::float_type(unsigned bits) {
  if (bits != 32) {
    require(bits == 16 ? spv::Capability::Float16Buffer : spv::Capability::Float64);
  }
  return declare(Op::OpTypeFloat, 0, {bits});
}

Id Module::vector_type(Id scalar, unsigned width) {
  if (width > 4) {
    require(spv::Capability::Vector16);
  }
  return width == 1 ? scalar : declare(Op::OpTypeVector, 0, {scalar, width});
}

Id Module::add_string(const std::string& text) {
  const auto before = std::ranges::find(preamble, Op::OpSource, &Instruction::opcode);
  const Id result = header_[bound_word]++;
  add(preamble, before, {Op::OpString, 0, result, words_of(text + std::string(4, '\0'))});
  return result;
}

Id Module::insert(Position before, Op opcode, Id type, Words operands) {
  const Id result = header_[bound_word]++;
  add(code, before, {opcode, type, result, std::move(operands)});
  return result;
}

Id Module::byte_pointer_type(std::uint32_t storage_class) {
  const Id byte = integer_type(8);
  const Id pointer = declare(Op::OpTypePointer, 0, {storage_class, byte});
  for (const Id id : {pointer, byte}) {
    globals.splice(globals.begin(), globals, std::ranges::find(globals, id, &Instruction::result));
  }
  return pointer;
}

Id Module::cast_constant(Position before, Id constant, Id type) {
  Instruction cast = definition(constant);
  if (cast.type == type) {
    return constant;
  }
  cast.type = type;
  if (cast.opcode == Op::OpConstantComposite) {
    for (std::size_t i = 0; i < cast.operands.size(); ++i) {
      cast.operands[i] = cast_constant(before, cast.operands[i], member_type(type, i));
    }
  } else if (cast.opcode == Op::OpVariable || cast.opcode == Op::OpSpecConstantOp) {
    cast = {Op::OpSpecConstantOp, type, 0, {word(Op::OpBitcast), constant}};
  } else if (cast.opcode != Op::OpConstantNull) {
    return constant;  // The validator will say what is wrong.
  }
  cast.result = header_[bound_word]++;
  add(globals, before, cast);
  return cast.result;
}

Id Module::cast_pointer(Position before, Id pointer, Id pointee) {
  const Id type = declare(Op::OpTypePointer, 0, {type_of(pointer).operands[0], pointee});
  const Instruction& value = definition(pointer);
  if (value.type == type) {
    return pointer;
  }
  if (value.opcode == Op::OpBitcast && definition(value.operands[0]).type == type) {
    return value.operands[0];
  }
  return insert(before, Op::OpBitcast, type, {pointer});
}

Id Module::splat(Position before, Id value, unsigned width) {
  // Not OpCompositeConstruct, which older drivers take only with constants.
  const Id type = vector_type(definition(value).type, width);
  const Id undefined = declare(Op::OpUndef, type, {});
  const Id first = insert(before, Op::OpCompositeInsert, type, {value, undefined, 0});
  Words operands{first, undefined};
  operands.resize(operands.size() + width, 0);
  return insert(before, Op::OpVectorShuffle, type, operands);
}

bool Module::has(spv::Capability capability) const {
  return std::ranges::any_of(preamble, [&](const Instruction& each) {
    return each.opcode == Op::OpCapability && each.operands[0] == word(capability);
  });
}

void Module::require(spv::Capability capability) {
  if (!has(capability)) {
    preamble.push_front({Op::OpCapability, 0, 0, {word(capability)}});
  }
}

void Module::decorate(Id target, Words decoration) {
  decoration.insert(decoration.begin(), target);
  decorations.push_back({Op::OpDecorate, 0, 0, std::move(decoration)});
}

void Module::add(Instructions& section, Position before, Instruction instruction) {
  Instruction& added = *section.insert(before, std::move(instruction));
  if (added.result != 0) {
    definitions_[added.result] = &added;
  }
}

}  // namespace clpc::compiler::spirv
