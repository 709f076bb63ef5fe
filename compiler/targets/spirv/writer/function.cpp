#include "compiler/targets/spirv/writer/function.hpp"

#include <fmt/core.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Operator.h>

#include "compiler/targets/spirv/builtins/call.hpp"
#include "compiler/targets/spirv/values/operations.hpp"

namespace clpc::compiler::spirv {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

class FunctionWriter {
 public:
  FunctionWriter(Context& context, const llvm::Function& function, bool debug)
      : function_{function},
        module_{context.module},
        code_{module_.functions},
        builder_{context, function_id(context, function), &code_},
        debug_{debug} {}

  void write(const std::vector<llvm::Type*>& pointees) {
    try {
      write_head(pointees);
      // In this order every value is defined before it is used, except by a phi.
      for (const BasicBlock* block : llvm::ReversePostOrderTraversal{&function_}) {
        write_block(*block);
      }
    } catch (Untranslatable& fault) {
      fault.location = location_text();
      throw;
    }
    builder_.perform(Op::OpFunctionEnd, {});
    for (const auto& [edge, place] : phi_places_) {
      code_[place] = phi_values_.at(edge);
    }
  }

 private:
  /// A phi, and a block that leads to it.
  using Edge = std::pair<const llvm::PHINode*, const BasicBlock*>;

  std::string location_text() const {
    if (location_ != nullptr) {
      return fmt::format("{}:{}:{}", location_->getFilename().str(), location_->getLine(),
                         location_->getColumn());
    }
    const llvm::DISubprogram* whole = function_.getSubprogram();
    return whole != nullptr ? fmt::format("{}:{}:1", whole->getFilename().str(), whole->getLine())
                            : "";
  }

  Id label(const BasicBlock* block) {
    Id& id = labels_[block];
    if (id == 0) {
      id = module_.new_id();
    }
    return id;
  }

  void write_head(const std::vector<llvm::Type*>& pointees) {
    using Control = spv::FunctionControlMask;
    if (function_.isVarArg()) {
      throw Untranslatable{"a function with a variable number of arguments"};
    }
    const auto pointee = [&](const llvm::Argument& each) {
      return pointees.empty() ? nullptr : pointees[each.getArgNo()];
    };
    Words types{builder_.type_of(function_.getReturnType())};
    for (const llvm::Argument& argument : function_.args()) {
      types.push_back(builder_.type_of(argument.getType(), pointee(argument)));
    }
    const Control control =
        function_.hasKernelCallingConv()                        ? Control::MaskNone
        : function_.hasFnAttribute(llvm::Attribute::NoInline)   ? Control::DontInline
        : function_.hasFnAttribute(llvm::Attribute::InlineHint) ? Control::Inline
                                                                : Control::MaskNone;
    builder_.perform(Op::OpFunction,
                     {types[0], function_id(builder_.context, function_), word(control),
                      module_.declare(Op::OpTypeFunction, 0, types)});
    for (const llvm::Argument& argument : function_.args()) {
      const Value value =
          builder_.emit(Op::OpFunctionParameter, argument.getType(), {}, pointee(argument));
      builder_.define(argument, value);
      decorate_parameter(argument, value.id);
    }
  }

  void decorate_parameter(const llvm::Argument& argument, Id id) {
    using Attribute = spv::FunctionParameterAttribute;
    constexpr std::pair<llvm::Attribute::AttrKind, Attribute> attributes[] = {
        {llvm::Attribute::ByVal, Attribute::ByVal},
        {llvm::Attribute::NoAlias, Attribute::NoAlias},
        {llvm::Attribute::ZExt, Attribute::Zext},
        {llvm::Attribute::SExt, Attribute::Sext}};
    for (const auto& [own, attribute] : attributes) {
      if (argument.hasAttribute(own) && !argument.getType()->isIntegerTy(1)) {
        module_.decorate(id, spv::Decoration::FuncParamAttr, {word(attribute)});
      }
    }
    if (const llvm::MaybeAlign alignment = argument.getAttributes().getAlignment()) {
      module_.decorate(id, spv::Decoration::Alignment, {word(alignment->value())});
    }
    // For `clGetKernelArgInfo`.
    if (debug_ || function_.hasKernelCallingConv()) {
      module_.name(id, argument.getName());
    }
  }

  void write_block(const BasicBlock& block) {
    builder_.perform(Op::OpLabel, {label(&block)});
    // A function's variables must come before all else.
    for (const Instruction& instruction : block) {
      if (llvm::isa<llvm::AllocaInst>(instruction)) {
        write_instruction(instruction);
      }
    }
    const llvm::DILocation* marked = nullptr;
    for (const Instruction& instruction : block) {
      if (const llvm::DILocation* own = instruction.getDebugLoc();
          own != nullptr && own->getLine() != 0) {
        location_ = own;
        if (debug_ && !llvm::isa<llvm::PHINode>(instruction) && std::exchange(marked, own) != own) {
          builder_.perform(Op::OpLine, {module_.file(own->getFilename().str()), own->getLine(),
                                        own->getColumn()});
        }
      }
      // The builder writes a cast of address spaces where it is used.
      if (!llvm::isa<llvm::AllocaInst, llvm::AddrSpaceCastInst>(instruction)) {
        write_instruction(instruction);
      }
    }
  }

  void write_instruction(const Instruction& instruction) {
    if (instruction.isTerminator()) {
      write_terminator(instruction);
      return;
    }
    const Value value = write_step(instruction);
    builder_.define(instruction, value);
    if (debug_ && value.id != 0) {
      module_.name(value.id, instruction.getName());
    }
  }

  Value write_step(const Instruction& instruction) {
    if (const std::optional<Value> atomic = translate_atomic_instruction(builder_, instruction)) {
      return *atomic;
    }
    switch (instruction.getOpcode()) {
      case Instruction::Alloca:
        return write_variable(llvm::cast<llvm::AllocaInst>(instruction));
      case Instruction::Load:
      case Instruction::Store:
        return write_access(instruction);
      case Instruction::PHI:
        return write_phi(llvm::cast<llvm::PHINode>(instruction));
      case Instruction::Call:
        return write_call(llvm::cast<llvm::CallInst>(instruction));
      default:
        return write_operation(builder_, llvm::cast<llvm::Operator>(instruction));
    }
  }

  Value write_variable(const llvm::AllocaInst& variable) {
    if (!variable.isStaticAlloca() || variable.isArrayAllocation()) {
      location_ = variable.getDebugLoc();
      throw Untranslatable{"private memory whose size is not a constant"};
    }
    const Value value =
        builder_.emit(Op::OpVariable, variable.getType(), {word(spv::StorageClass::Function)},
                      variable.getAllocatedType());
    module_.decorate(value.id, spv::Decoration::Alignment, {word(variable.getAlign().value())});
    return value;
  }

  Value write_access(const Instruction& access) {
    using Access = spv::MemoryAccessMask;
    llvm::Type* type = llvm::getLoadStoreType(&access);
    const Id pointer =
        builder_.pointing_to(builder_.value_of(llvm::getLoadStorePointerOperand(&access)), type).id;
    const std::uint32_t mask =
        word(access.isVolatile() ? Access::Aligned | Access::Volatile : Access::Aligned);
    const std::uint32_t alignment = word(llvm::getLoadStoreAlignment(&access).value());
    if (llvm::isa<llvm::LoadInst>(access)) {
      return builder_.emit(Op::OpLoad, type, {pointer, mask, alignment});
    }
    builder_.perform(Op::OpStore, {pointer, builder_.plain(access.getOperand(0)), mask, alignment});
    return {};
  }

  /// Leaves a place for each value, since some are not written yet.
  Value write_phi(const llvm::PHINode& phi) {
    const llvm::SmallSetVector<const BasicBlock*, 4> sources{llvm::from_range, phi.blocks()};
    Words operands;
    for (const BasicBlock* source : sources) {
      llvm::append_values(operands, Id{0}, label(source));
    }
    const Value value = builder_.emit(Op::OpPhi, phi.getType(), operands);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      phi_places_[{&phi, sources[i]}] = code_.size() - operands.size() + 2 * i;
    }
    return value;
  }

  Value write_call(const llvm::CallInst& call) {
    const llvm::Function* callee = call.getCalledFunction();
    if (callee == nullptr) {
      throw Untranslatable{call.isInlineAsm() ? "inline assembly" : "a call through a pointer"};
    }
    if (callee->isDeclaration()) {
      return translate_builtin(builder_, call);
    }
    Words operands{builder_.refer_to(function_id(builder_.context, *callee))};
    for (const llvm::Value* argument : call.args()) {
      operands.push_back(builder_.plain(argument));
    }
    return builder_.emit(Op::OpFunctionCall, call.getType(), operands);
  }

  void write_terminator(const Instruction& end) {
    for (const BasicBlock* next : llvm::successors(&end)) {
      for (const llvm::PHINode& phi : next->phis()) {
        phi_values_[{&phi, end.getParent()}] =
            builder_.plain(phi.getIncomingValueForBlock(end.getParent()));
      }
    }
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&end)) {
      write_switch(*choice);
    } else if (llvm::isa<llvm::BranchInst>(end) && llvm::all_equal(llvm::successors(&end))) {
      builder_.perform(Op::OpBranch, {label(end.getSuccessor(0))});
    } else if (llvm::isa<llvm::BranchInst>(end)) {
      builder_.perform(Op::OpBranchConditional,
                       {builder_.plain(end.getOperand(0)), label(end.getSuccessor(0)),
                        label(end.getSuccessor(1))});
    } else if (llvm::isa<llvm::ReturnInst>(end) && end.getNumOperands() != 0) {
      builder_.perform(Op::OpReturnValue, {builder_.plain(end.getOperand(0))});
    } else if (llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(end)) {
      builder_.perform(llvm::isa<llvm::ReturnInst>(end) ? Op::OpReturn : Op::OpUnreachable, {});
    } else {
      throw Untranslatable{"a computed jump"};
    }
  }

  void write_switch(const llvm::SwitchInst& choice) {
    Words operands{builder_.plain(choice.getCondition()), label(choice.getDefaultDest())};
    for (const auto& each : choice.cases()) {
      const std::uint64_t value = each.getCaseValue()->getZExtValue();
      operands.push_back(word(value));
      if (each.getCaseValue()->getBitWidth() > 32) {
        operands.push_back(word(value >> 32));
      }
      operands.push_back(label(each.getCaseSuccessor()));
    }
    builder_.perform(Op::OpSwitch, operands);
  }

  const llvm::Function& function_;
  Module& module_;
  Words& code_;
  Builder builder_;
  bool debug_;
  const llvm::DILocation* location_ = nullptr;
  llvm::DenseMap<const BasicBlock*, Id> labels_;
  /// In `code_`.
  std::map<Edge, std::size_t> phi_places_;
  std::map<Edge, Id> phi_values_;
};

}  // namespace

void write_function(Context& context, const llvm::Function& function,
                    const std::vector<llvm::Type*>& pointees, bool debug) {
  FunctionWriter{context, function, debug}.write(pointees);
}

}  // namespace clpc::compiler::spirv
