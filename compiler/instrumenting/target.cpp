#include "compiler/instrumenting/target.hpp"

#include <llvm/IR/Module.h>

#include "base/packing.hpp"
#include "compiler/frontend/code_generation.hpp"
#include "compiler/instrumenting/instrument.hpp"

namespace clpc::compiler::instrumenting {
namespace {

class Instrumenting : public Target {
 public:
  Instrumenting(std::shared_ptr<const Target> inner, sanitizer::Request request)
      : inner_{std::move(inner)}, request_{std::move(request)} {}

  std::string name() const override { return "the sanitizer"; }
  std::string vendor() const override { return inner_ ? inner_->vendor() : ""; }
  std::string tool_identity() const override {
    return inner_ ? inner_->name() + inner_->tool_identity() : "";
  }

  Environment environment(std::ostream& log) const override {
    return vendor().empty() ? Environment::of(request_.device)
                            : inner_->environment(log).as_on(request_.device);
  }

  std::vector<bundle::Image> build(const Job& job, std::ostream& log) const override {
    sanitizer::Plan plan;
    bundle::Image image;
    image.name = "signature";
    image.kind = bundle::ImageKind::machine_code;
    if (inner_) {
      Job own = job;
      own.rewrite = [&](llvm::Module& module) { plan = instrument(module, job, request_, log); };
      image = inner_->build(own, log).at(0);
    } else {
      llvm::LLVMContext context;
      plan = describe_kernel(*generate_ir(job.input, job.environment, with_lines(), context, log),
                             job, request_.kernel);
    }
    image.answers = base::pack(plan);
    return {image};
  }

 private:
  std::shared_ptr<const Target> inner_;
  sanitizer::Request request_;
};

}  // namespace

std::shared_ptr<const Target> make_target(std::shared_ptr<const Target> inner,
                                          sanitizer::Request request) {
  return std::make_shared<Instrumenting>(std::move(inner), std::move(request));
}

}  // namespace clpc::compiler::instrumenting
