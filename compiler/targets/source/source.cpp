#include "base/failure.hpp"
#include "compiler/backend/target.hpp"

namespace clpc::compiler {
namespace {

/// Adds no image to the source, which every bundle has.
class SourceOnly : public Target {
 public:
  std::string name() const override { return source_target; }
  Environment environment(std::ostream& /*log*/) const override { return Environment::typical(); }
  std::vector<bundle::Image> build(const Job& /*job*/, std::ostream& /*log*/) const override {
    return {};
  }
};

}  // namespace

Targets make_source(const std::string& argument, const ToolSettings& /*settings*/) {
  if (!argument.empty()) {
    throw base::setup_failure("the target 'source' takes nothing after a colon");
  }
  return {std::make_shared<SourceOnly>()};
}

}  // namespace clpc::compiler
