#include "compiler/backend/gpu/compilation.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "base/failure.hpp"
#include "base/text.hpp"
#include "compiler/backend/builtin_names.hpp"
#include "compiler/backend/ir_steps.hpp"
#include "compiler/frontend/code_generation.hpp"

namespace clpc::compiler::gpu {
namespace {

constexpr const char* subnormal_mode = "denormal-fp-math-f32";

/// Without a handler, LLVM prints its errors and exits. Its warnings are about the libraries.
void collect_error(const llvm::DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() == llvm::DS_Error) {
    llvm::raw_string_ostream stream{*static_cast<std::string*>(errors)};
    llvm::DiagnosticPrinterRawOStream printer{stream};
    diagnostic->print(printer);
    stream << '\n';
  }
}

std::unique_ptr<llvm::TargetMachine> make_machine(const llvm::Triple& triple,
                                                  const Processor& processor, bool optimises) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  std::string error;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) {
    throw base::setup_failure(error);
  }
  llvm::TargetOptions options;
  // AMD's comments give each kernel's registers and occupancy. PTX is stored, and so is kept short.
  options.MCOptions.AsmVerbose = triple.isAMDGPU();
  return std::unique_ptr<llvm::TargetMachine>{target->createTargetMachine(
      triple, processor.name, processor.features, options, llvm::Reloc::PIC_, std::nullopt,
      optimises ? llvm::CodeGenOptLevel::Aggressive : llvm::CodeGenOptLevel::Less)};
}

/// A kernel only hands its parameters to the function that has its body. A second copy of a struct
/// would stay in slow memory if the code indexes it.
void pass_structs_uncopied(llvm::Module& module) {
  for (llvm::Function& body : module) {
    if (!body.getName().starts_with(kernel_body_prefix) || !body.hasOneUse()) {
      continue;
    }
    auto& call = *llvm::cast<llvm::CallBase>(body.user_back());
    for (unsigned i = 0; i < call.arg_size(); ++i) {
      const auto* own = llvm::dyn_cast<llvm::Argument>(call.getArgOperand(i));
      if (own != nullptr && own->hasByValAttr()) {
        call.removeParamAttr(i, llvm::Attribute::ByVal);
        body.removeParamAttr(i, llvm::Attribute::ByVal);
      }
    }
  }
}

/// Older Clangs, which built some libraries, put address space 0 into mangled names too.
void update_names(llvm::Module& library) {
  for (llvm::Function& function : library) {
    if (function.getName().contains("U3AS0")) {
      llvm::SmallVector<llvm::StringRef> parts;
      function.getName().split(parts, "U3AS0");
      function.setName(llvm::join(parts, ""));
    }
  }
}

}  // namespace

Compilation::Compilation(const Job& job, std::string target, Processor processor, std::ostream& log)
    : options_{job.input.options},
      environment_{job.environment},
      target_{std::move(target)},
      processor_{std::move(processor)},
      log_{log} {
  // For `refuse`. Under `-g`, AMD's code keeps whole tables, without which no tool shows its lines.
  const bool has_tables = options_.debug && llvm::Triple{environment_.triple}.isAMDGPU();
  std::vector<std::string> clang_options = has_tables ? std::vector<std::string>{} : with_lines();
  // Real kernels pass on vectors that they have not set in full, and read one type as another.
  clang_options.insert(clang_options.end(), {"-no-enable-noundef-analysis", "-relaxed-aliasing"});
  if (processor_.always_fuses || relaxes_maths() || options_.has_opencl_option("-cl-mad-enable")) {
    clang_options.emplace_back("-ffp-contract=fast-honor-pragmas");
  }
  module_ = generate_ir(job.input, job.environment, clang_options, context_, log);
  if (job.rewrite) {
    job.rewrite(*module_);
  }
  context_.setDiagnosticHandlerCallBack(collect_error, &llvm_errors_);
  machine_ = make_machine(module_->getTargetTriple(), processor_, options_.optimises());
  evaluate_global_constructors(*module_);
  hide_all_but_kernels(*module_);
  pass_structs_uncopied(*module_);
  inline_kernel_bodies(*module_);
  run("always-inline,globaldce,function(sroa)");
}

Compilation::~Compilation() = default;

bool Compilation::flushes_subnormals() const {
  return relaxes_maths() || options_.has_opencl_option("-cl-denorms-are-zero");
}

bool Compilation::relaxes_maths() const {
  return options_.has_opencl_option("-cl-fast-relaxed-math") ||
         options_.has_opencl_option("-cl-unsafe-math-optimizations");
}

void Compilation::run(const std::string& passes) {
  run_passes(*module_, passes, machine_.get());
}

void Compilation::link(const std::string& library) {
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> source = llvm::getLazyIRFileModule(library, problem, context_);
  if (source == nullptr) {
    throw base::setup_failure(
        fmt::format("cannot read '{}': {}", library, problem.getMessage().str()));
  }
  update_names(*source);
  link_module(std::move(source), library);
}

void Compilation::link_source(const char* text) {
  const Input input{"clpc's built-ins", {}, text};
  link_module(generate_ir(input, environment_, {}, context_, log_), input.path);
}

void Compilation::set_processor(Processor processor) {
  processor_ = std::move(processor);
  machine_ = make_machine(module_->getTargetTriple(), processor_, options_.optimises());
}

void Compilation::link_module(std::unique_ptr<llvm::Module> source, const std::string& name) {
  source->setTargetTriple(module_->getTargetTriple());
  source->setDataLayout(module_->getDataLayout());
  if (llvm::Linker::linkModules(*module_, std::move(source), llvm::Linker::LinkOnlyNeeded)) {
    throw base::setup_failure(
        fmt::format("cannot link '{}': {}", name, base::trimmed(llvm_errors_)));
  }
}

void Compilation::refuse(const llvm::Instruction& place, const std::string& subject) {
  const llvm::DILocation* location = place.getDebugLoc().get();
  refuse_at(location == nullptr ? "clpc"
                                : fmt::format("{}:{}:{}", location->getFilename().str(),
                                              location->getLine(), location->getColumn()),
            subject);
}

void Compilation::refuse(const llvm::Function& place, const std::string& subject) {
  const llvm::DISubprogram* start = place.getSubprogram();
  refuse_at(start == nullptr ? "clpc"
                             : fmt::format("{}:{}", start->getFilename().str(), start->getLine()),
            subject);
}

void Compilation::refuse_at(const std::string& place, const std::string& subject) {
  const std::string message =
      fmt::format("{}: error: {} is not available for {}\n", place, subject, target_);
  if (refusals_.insert(message).second) {
    log_ << message;
  }
}

void Compilation::refuse_calls(const llvm::Function& function, const std::string& subject) {
  for (const llvm::User* user : function.users()) {
    if (const auto* call = llvm::dyn_cast<llvm::Instruction>(user)) {
      refuse(*call, subject);
    }
  }
}

void Compilation::refuse_undefined(const std::set<std::string>& provided) {
  for (const llvm::Function& function : *module_) {
    if (function.isDeclaration() && !function.isIntrinsic() &&
        !provided.contains(function.getName().str())) {
      refuse_calls(function, "'" + source_name(function) + "'");
    }
  }
}

std::string Compilation::finish(llvm::CodeGenFileType type, void (*optimise)(Compilation&)) {
  if (!refusals_.empty()) {
    throw base::ReportedFailure{};
  }
  if (!options_.debug) {
    llvm::StripDebugInfo(*module_);
    module_->setSourceFileName("");
  }
  hide_all_but_kernels(*module_);
  // Where none is given, the optimiser assumes a larger alignment than NVIDIA's back end declares.
  for (llvm::GlobalVariable& variable : module_->globals()) {
    if (!variable.isDeclaration() && !variable.getAlign()) {
      variable.setAlignment(module_->getDataLayout().getPreferredAlign(&variable));
    }
  }
  // The inliner joins only functions that agree on these.
  for (llvm::Function& function : *module_) {
    if (!function.isDeclaration()) {
      std::vector<std::string> features =
          base::split(function.getFnAttribute("target-features").getValueAsString().str(), ",");
      std::erase_if(features, [](const std::string& each) {
        return each.starts_with("+ptx") || each.starts_with("+sm_");
      });
      if (!processor_.features.empty()) {
        features.push_back(processor_.features);
      }
      function.addFnAttr("target-cpu", processor_.name);
      function.addFnAttr("target-features", base::join(features, ","));
      function.addFnAttr(subnormal_mode,
                         flushes_subnormals() ? "preserve-sign,preserve-sign" : "ieee,ieee");
      function.removeFnAttr("denormal-fp-math");
    }
  }
  llvm::raw_string_ostream faults{llvm_errors_};
  llvm::SmallString<0> bytes;
  if (!llvm::verifyModule(*module_, &faults)) {
    if (options_.optimises()) {
      optimise(*this);
    } else {
      run("default<O0>,globaldce");
    }
    llvm::raw_svector_ostream stream{bytes};
    llvm::legacy::PassManager passes;
    if (machine_->addPassesToEmitFile(passes, stream, nullptr, type)) {
      throw base::setup_failure("this LLVM cannot write code for " + target_);
    }
    passes.run(*module_);
  }
  if (!llvm_errors_.empty()) {
    throw base::kernel_failure(base::trimmed(llvm_errors_));
  }
  return bytes.str().str();
}

}  // namespace clpc::compiler::gpu
