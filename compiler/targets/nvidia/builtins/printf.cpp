// The driver's `vprintf` takes the format and a struct of at most 32 arguments. It misreads
// vectors, and drops the text before them, so it is given their elements.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/targets/nvidia/builtins/builtins.hpp"

namespace clpc::compiler::nvidia {
namespace {

using llvm::Value;

constexpr unsigned global_space = 1;
constexpr unsigned constant_space = 4;

/// Gives generic pointers to strings. It copies them to global memory, as the driver does, since
/// PTX has no generic pointers to constants in a program that has `constant` arguments.
class StringMover {
 public:
  explicit StringMover(llvm::Module& module)
      : module_{module}, generic_{llvm::PointerType::get(module.getContext(), 0)} {}

  /// Inserts what it needs before `user`.
  Value* generic(Value* pointer, llvm::Instruction& user) {
    if (const auto known = moved_.find(pointer); known != moved_.end()) {
      return known->second;
    }
    if (pointer->getType()->getPointerAddressSpace() == constant_space) {
      if (auto* text = llvm::dyn_cast<llvm::GlobalVariable>(pointer)) {
        moved_[pointer] = copy(*text);
        return moved_[pointer];
      }
      if (auto* choice = llvm::dyn_cast<llvm::PHINode>(pointer)) {
        return copy(*choice);
      }
      if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
        Value* first = generic(choice->getTrueValue(), user);
        Value* second = generic(choice->getFalseValue(), user);
        return llvm::IRBuilder<>{&user}.CreateSelect(choice->getCondition(), first, second);
      }
      if (auto* part = llvm::dyn_cast<llvm::GEPOperator>(pointer)) {
        return llvm::IRBuilder<>{&user}.CreateGEP(part->getSourceElementType(),
                                                  generic(part->getPointerOperand(), user),
                                                  llvm::to_vector_of<Value*>(part->indices()));
      }
    }
    return llvm::IRBuilder<>{&user}.CreateAddrSpaceCast(pointer, generic_);
  }

 private:
  Value* copy(llvm::GlobalVariable& text) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the module owns it.
    auto* result = new llvm::GlobalVariable{module_,
                                            text.getValueType(),
                                            true,
                                            llvm::GlobalValue::PrivateLinkage,
                                            text.getInitializer(),
                                            "clpc_text",
                                            nullptr,
                                            llvm::GlobalValue::NotThreadLocal,
                                            global_space};
    return llvm::ConstantExpr::getAddrSpaceCast(result, generic_);
  }

  Value* copy(llvm::PHINode& choice) {
    llvm::PHINode* result =
        llvm::IRBuilder<>{&choice}.CreatePHI(generic_, choice.getNumIncomingValues());
    moved_[&choice] = result;
    for (llvm::BasicBlock* block : choice.blocks()) {
      // A block that leads here twice must bring the same value each time.
      result->addIncoming(
          result->getBasicBlockIndex(block) >= 0
              ? result->getIncomingValueForBlock(block)
              : generic(choice.getIncomingValueForBlock(block), *block->getTerminator()),
          block);
    }
    return result;
  }

  llvm::Module& module_;
  llvm::PointerType* generic_;
  std::map<Value*, Value*> moved_;
};

/// What one call of `vprintf` prints.
struct Part {
  std::string format;
  std::vector<Value*> arguments;
};

/// Rewrites a format and its arguments to have only scalars.
class Scalariser {
 public:
  explicit Scalariser(llvm::CallInst& call) : call_{call}, builder_{&call} {}

  std::vector<Part> split(llvm::StringRef format) {
    while (!format.empty()) {
      const std::size_t start = std::min(format.find('%'), format.size());
      parts_.back().format += format.take_front(start);
      format = format.drop_front(start);
      const std::size_t end =
          std::min(format.find_first_of("%aAcdeEfFgGiopsuxX", 1), format.size() - 1);
      convert(format.take_front(end + 1));
      format = format.substr(end + 1);
    }
    return parts_;
  }

 private:
  /// `conversion` is such as "%5.2v4hlf".
  void convert(llvm::StringRef conversion) {
    if (conversion.size() < 2 || conversion.ends_with("%") || next_ == call_.arg_size()) {
      parts_.back().format += conversion;
      return;
    }
    for (std::size_t stars = conversion.count('*'); stars != 0 && next_ + 1 < call_.arg_size();
         --stars) {
      parts_.back().arguments.push_back(call_.getArgOperand(next_++));
    }
    Value* argument = call_.getArgOperand(next_++);
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(argument->getType());
    if (vector == nullptr) {
      add(conversion.str(), argument);
      return;
    }
    const char letter = conversion.back();
    const bool is_long = vector->getElementType()->isIntegerTy(64);
    const std::string scalar =
        conversion.drop_back().split('v').first.str() + (is_long ? "l" : "") + letter;
    for (unsigned i = 0; i < vector->getNumElements(); ++i) {
      Value* element = builder_.CreateExtractElement(argument, i);
      if (element->getType()->isIntegerTy() && !is_long) {
        element =
            builder_.CreateIntCast(element, builder_.getInt32Ty(), letter == 'd' || letter == 'i');
      }
      add(i == 0 ? scalar : "," + scalar, element);
    }
  }

  void add(const std::string& conversion, Value* argument) {
    constexpr std::size_t most_arguments = 32;
    if (parts_.back().arguments.size() >= most_arguments) {
      parts_.emplace_back();
    }
    parts_.back().format += conversion;
    parts_.back().arguments.push_back(argument);
  }

  llvm::CallInst& call_;
  llvm::IRBuilder<> builder_;
  unsigned next_ = 1;
  std::vector<Part> parts_{1};
};

Value* pack(const std::vector<Value*>& arguments, llvm::CallInst& call, StringMover& strings) {
  llvm::IRBuilder<> builder{&call};
  std::vector<Value*> values;
  std::vector<llvm::Type*> types;
  for (Value* argument : arguments) {
    if (argument->getType()->isPointerTy()) {
      argument = strings.generic(argument, call);
    } else if (argument->getType()->isFloatingPointTy()) {
      argument = builder.CreateFPExt(argument, builder.getDoubleTy());
    }
    values.push_back(argument);
    types.push_back(argument->getType());
  }
  if (values.empty()) {
    return llvm::ConstantPointerNull::get(builder.getPtrTy());
  }
  llvm::StructType* layout = llvm::StructType::get(call.getContext(), types);
  llvm::AllocaInst* packed =
      llvm::IRBuilder<>{&call.getFunction()->getEntryBlock().front()}.CreateAlloca(layout);
  for (unsigned i = 0; i < values.size(); ++i) {
    builder.CreateStore(values[i], builder.CreateStructGEP(layout, packed, i));
  }
  return packed;
}

/// Leaves a call whose format is not a constant, if it has a vector.
void translate(llvm::CallInst& call, llvm::FunctionCallee vprintf, StringMover& strings) {
  llvm::IRBuilder<> builder{&call};
  Value* failed = builder.getFalse();
  const auto print = [&](Value* format, const std::vector<Value*>& arguments) {
    format = strings.generic(format, call);
    Value* packed = pack(arguments, call, strings);
    // It gives the number of arguments, where OpenCL's gives 0.
    failed = builder.CreateOr(failed,
                              builder.CreateIsNeg(builder.CreateCall(vprintf, {format, packed})));
  };
  if (llvm::StringRef format; llvm::getConstantStringInfo(call.getArgOperand(0), format)) {
    for (const Part& part : Scalariser{call}.split(format)) {
      print(builder.CreateGlobalString(part.format, "clpc_format", global_space), part.arguments);
    }
  } else if (llvm::none_of(call.args(),
                           [](const Value* each) { return each->getType()->isVectorTy(); })) {
    print(call.getArgOperand(0), {call.arg_begin() + 1, call.arg_end()});
  } else {
    return;
  }
  call.replaceAllUsesWith(builder.CreateSExt(failed, builder.getInt32Ty()));
  call.eraseFromParent();
}

}  // namespace

void translate_printf(gpu::Compilation& compilation) {
  llvm::Module& module = compilation.module();
  llvm::Function* printf = module.getFunction("printf");
  if (printf == nullptr || !printf->isDeclaration()) {
    return;
  }
  if (llvm::GlobalValue* users_own = module.getNamedValue("vprintf")) {
    users_own->setName("vprintf_");
  }
  llvm::IRBuilder<> builder{module.getContext()};
  const llvm::FunctionCallee vprintf = module.getOrInsertFunction(
      "vprintf", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
  StringMover strings{module};
  for (llvm::User* user : llvm::make_early_inc_range(printf->users())) {
    translate(*llvm::cast<llvm::CallInst>(user), vprintf, strings);
  }
  compilation.refuse_calls(*printf, "'printf' of a vector, with a format that is not a literal,");
}

}  // namespace clpc::compiler::nvidia
