#include "compiler/instrumenting/origins.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <cstddef>

#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "sanitizer/device_memory.hpp"

namespace clpc::compiler::instrumenting {
namespace {

using sanitizer::Object;

/// Every variable gets this, so that an offset which is aligned gives an address which is.
constexpr llvm::Align variables_alignment = llvm::Align::Constant<16>();

llvm::SmallVector<const Value*> sources_of(const Value* pointer) {
  llvm::SmallVector<const Value*> sources;
  llvm::getUnderlyingObjects(pointer, sources, nullptr, 0);
  return sources;
}

bool is_narrowing_call(const Value* pointer) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(pointer);
  return call != nullptr && call->getCalledFunction() != nullptr &&
         base::has_word("to_global to_local to_private", source_name(*call->getCalledFunction()));
}

}  // namespace

/// Clang calls a kernel's variable "KERNEL.NAME", and inlining adds ".i" to a private one.
std::string declared_name(const Value& variable) {
  std::vector<std::string> parts = base::split(variable.getName(), ".");
  std::erase_if(parts, [](const std::string& part) { return !base::is_identifier(part); });
  return parts.empty() ? "" : llvm::isa<llvm::AllocaInst>(variable) ? parts.front() : parts.back();
}

Origins::Origins(Kernel& kernel) : kernel_{kernel} {
  kernel.plan().objects = {{Object::Kind::unknown, "", sanitizer::unknown_size},
                           {Object::Kind::null}};
  for (llvm::Argument& argument : kernel.function().args()) {
    if (argument.getArgNo() < kernel.plan().parameters.size()) {
      number_of(&argument);
    }
  }
  for (llvm::Instruction& instruction : llvm::instructions(kernel.function())) {
    if (llvm::isa<llvm::StoreInst, llvm::PtrToIntInst>(instruction) &&
        instruction.getOperand(0)->getType()->isPointerTy()) {
      for (const Value* source : sources_of(instruction.getOperand(0))) {
        if (llvm::isa<llvm::AllocaInst>(source) && !llvm::is_contained(escaped_, source)) {
          escaped_.push_back(const_cast<Value*>(source));
        }
      }
    }
  }
}

llvm::ConstantInt* Origins::number(unsigned object) const {
  return llvm::ConstantInt::get(llvm::Type::getInt32Ty(kernel_.function().getContext()), object);
}

llvm::ConstantInt* Origins::number_of(Value* start) {
  if (llvm::ConstantInt* known = numbers_.lookup(start)) {
    return known;
  }
  const llvm::DataLayout& layout = kernel_.function().getDataLayout();
  Object object{Object::Kind::variable, declared_name(*start)};
  if (auto* argument = llvm::dyn_cast<llvm::Argument>(start)) {
    const sanitizer::Parameter& parameter = kernel_.plan().parameters.at(argument->getArgNo());
    const bool is_memory = parameter.passing == sanitizer::Passing::buffer ||
                           parameter.passing == sanitizer::Passing::local;
    if (!is_memory && !argument->hasByValAttr()) {
      return nullptr;
    }
    if (parameter.passing == sanitizer::Passing::local) {
      const llvm::Align alignment =
          std::max(argument->getParamAlign().valueOrOne(), variables_alignment);
      argument->addAttr(llvm::Attribute::getWithAlignment(argument->getContext(), alignment));
    }
    object = {is_memory ? Object::Kind::argument : Object::Kind::variable, parameter.name,
              parameter.size, argument->getArgNo()};
  } else if (auto* own = llvm::dyn_cast<llvm::AllocaInst>(start);
             own != nullptr && own->isStaticAlloca()) {
    object.size = own->getAllocationSize(layout).value_or(llvm::TypeSize::getZero());
    own->setAlignment(std::max(own->getAlign(), variables_alignment));
    if (llvm::is_contained(escaped_, own)) {
      // So that its end is not the start of the next.
      own->setAllocatedType(
          llvm::StructType::get(own->getAllocatedType(), llvm::Type::getInt8Ty(own->getContext())));
    }
  } else if (auto* shared = llvm::dyn_cast<llvm::GlobalVariable>(start)) {
    object.size = layout.getTypeAllocSize(shared->getValueType());
    if (shared->getAddressSpace() == local_space) {
      object.kind = Object::Kind::local_variable;
    }
    shared->setAlignment(std::max(layout.getPreferredAlign(shared), variables_alignment));
  } else {
    return llvm::isa<llvm::ConstantPointerNull, llvm::UndefValue>(start)
               ? number(sanitizer::null_object)
               : nullptr;
  }
  std::vector<Object>& objects = kernel_.plan().objects;
  objects.push_back(std::move(object));
  numbers_[start] = number(static_cast<unsigned>(objects.size() - 1));
  return numbers_[start];
}

Origin Origins::of(Value* pointer) {
  if (!origins_.contains(pointer)) {
    const Origin origin = derive(pointer);
    origins_[pointer] = origin;
  }
  return origins_[pointer];
}

Origin Origins::derive(Value* pointer) {
  llvm::IRBuilder<> builder{kernel_.prologue()};
  if (llvm::ConstantInt* object = number_of(pointer)) {
    return {object, builder.getInt64(0)};
  }
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(pointer)) {
    return merge(*phi);
  }
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(pointer)) {
    builder.SetInsertPoint(instruction->getNextNode());
  }
  if (auto* step = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
    const Origin base = of(step->getPointerOperand());
    Value* bytes = llvm::emitGEPOffset(&builder, kernel_.function().getDataLayout(), step, true);
    return {base.object,
            builder.CreateAdd(base.offset, builder.CreateSExt(bytes, builder.getInt64Ty()))};
  }
  if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(pointer)) {
    return of(cast->getPointerOperand());
  }
  if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
    const Origin first = of(choice->getTrueValue());
    const Origin second = of(choice->getFalseValue());
    return {builder.CreateSelect(choice->getCondition(), first.object, second.object),
            builder.CreateSelect(choice->getCondition(), first.offset, second.offset)};
  }
  if (is_narrowing_call(pointer)) {
    const Origin wide = of(llvm::cast<llvm::CallInst>(pointer)->getArgOperand(0));
    return {builder.CreateSelect(builder.CreateIsNull(pointer), number(sanitizer::null_object),
                                 wide.object),
            wide.offset};
  }
  return look_up_address(builder, pointer);
}

Origin Origins::merge(llvm::PHINode& phi) {
  llvm::IRBuilder<> builder{&phi};
  const llvm::SmallVector<const Value*> sources = sources_of(&phi);
  Value* only = sources.size() == 1 ? number_of(const_cast<Value*>(sources[0])) : nullptr;
  llvm::PHINode* object = only == nullptr ? builder.CreatePHI(builder.getInt32Ty(), 2) : nullptr;
  llvm::PHINode* offset = builder.CreatePHI(builder.getInt64Ty(), 2);
  // First, since a loop leads back here.
  const Origin merged = origins_[&phi] = {only != nullptr ? only : object, offset};
  for (unsigned i = 0; i < phi.getNumIncomingValues(); ++i) {
    const Origin incoming = of(phi.getIncomingValue(i));
    offset->addIncoming(incoming.offset, phi.getIncomingBlock(i));
    if (object != nullptr) {
      object->addIncoming(incoming.object, phi.getIncomingBlock(i));
    }
  }
  return merged;
}

std::vector<Value*> Origins::starts_in_reach(unsigned address_space) const {
  constexpr std::size_t most_private = 32;
  llvm::Function& function = kernel_.function();
  std::vector<Value*> starts = escaped_.size() <= most_private ? escaped_ : std::vector<Value*>{};
  for (llvm::Argument& argument : function.args()) {
    if (numbers_.contains(&argument)) {
      starts.push_back(&argument);
    }
  }
  llvm::append_range(starts, llvm::make_pointer_range(function.getParent()->globals()));
  const bool is_ptx = function.getParent()->getTargetTriple().isNVPTX();
  const unsigned generic_space = is_ptx ? 0 : 4;
  std::erase_if(starts, [&](const Value* start) {
    const unsigned own = start->getType()->getPointerAddressSpace();
    return own != address_space && (address_space != generic_space ||
                                    (own != 0 && own != global_space && own != local_space));
  });
  return starts;
}

/// For a pointer that was in memory, or that was an integer. Of buffers that overlap, the largest
/// counts. Where one object ends and another starts, the pointer could be from either.
Origin Origins::look_up_address(llvm::IRBuilder<>& builder, Value* pointer) {
  may_be_unknown_ = true;
  const Origin unknown{number(sanitizer::unknown_object),
                       builder.getInt64(sanitizer::unknown_size / 2)};
  const auto choose = [&](Value* condition, const Origin& first, const Origin& second) {
    return Origin{builder.CreateSelect(condition, first.object, second.object),
                  builder.CreateSelect(condition, first.offset, second.offset)};
  };
  const auto address_of = [&](Value* each) {
    return builder.CreatePtrToInt(builder.CreateAddrSpaceCast(each, pointer->getType()),
                                  builder.getInt64Ty());
  };
  Value* address = address_of(pointer);
  Origin found = unknown;
  Value* largest = builder.getInt64(0);
  Value* is_at_an_end = builder.getFalse();
  for (Value* start : starts_in_reach(pointer->getType()->getPointerAddressSpace())) {
    const Origin within{number_of(start), builder.CreateSub(address, address_of(start))};
    Value* size = size_of(builder, within.object);
    is_at_an_end = builder.CreateOr(builder.CreateICmpEQ(within.offset, size), is_at_an_end);
    Value* is_better = builder.CreateAnd(builder.CreateICmpULT(within.offset, size),
                                         builder.CreateICmpUGT(size, largest));
    largest = builder.CreateSelect(is_better, size, largest);
    found = choose(is_better, within, found);
  }
  // On some GPUs, local memory starts at the address 0.
  Value* is_null = builder.CreateAnd(builder.CreateIsNull(pointer), builder.CreateIsNull(largest));
  return choose(is_null, {number(sanitizer::null_object), builder.getInt64(0)},
                choose(is_at_an_end, unknown, found));
}

const Object* Origins::fixed_object(const Origin& origin) const {
  const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(origin.object);
  return fixed != nullptr ? &kernel_.plan().objects.at(fixed->getZExtValue()) : nullptr;
}

Value* Origins::size_of(llvm::IRBuilder<>& builder, Value* object) {
  const Object* fixed = fixed_object({object});
  return fixed != nullptr && fixed->kind != Object::Kind::argument
             ? builder.getInt64(fixed->size)
             : from_extent(builder, object, offsetof(sanitizer::Extent, size));
}

Value* Origins::is_read_only(llvm::IRBuilder<>& builder, Value* object) {
  const Object* fixed = fixed_object({object});
  const bool may_be_buffer =
      fixed == nullptr ||
      (fixed->kind == Object::Kind::argument &&
       kernel_.plan().parameters[fixed->parameter].passing == sanitizer::Passing::buffer);
  return may_be_buffer ? builder.CreateIsNotNull(from_extent(
                             builder, object, offsetof(sanitizer::Extent, is_read_only)))
                       : builder.getFalse();
}

Value* Origins::from_extent(llvm::IRBuilder<>& builder, Value* object, std::size_t member) {
  const auto load = [&](llvm::IRBuilder<>& at) {
    Value* bytes = at.CreateMul(at.CreateZExt(object, at.getInt64Ty()),
                                at.getInt64(sizeof(sanitizer::Extent)));
    bytes = at.CreateAdd(bytes, at.getInt64(sizeof(sanitizer::Header) + member));
    return at.CreateLoad(at.getInt64Ty(), at.CreatePtrAdd(kernel_.header(), bytes));
  };
  if (!llvm::isa<llvm::Constant>(object)) {
    return load(builder);
  }
  Value*& loaded = loaded_[{object, member}];
  if (loaded == nullptr) {
    llvm::IRBuilder<> at_start{&kernel_.function().getEntryBlock().front()};
    loaded = load(at_start);
  }
  return loaded;
}

}  // namespace clpc::compiler::instrumenting
