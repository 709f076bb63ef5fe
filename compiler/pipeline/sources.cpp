#include "compiler/pipeline/sources.hpp"

#include "base/failure.hpp"
#include "source/reading.hpp"

namespace clpc::compiler {

Sources read_sources(std::string name, std::vector<Input> inputs, const Plan& plan) {
  Sources sources{std::move(name), std::move(inputs)};
  std::size_t size = 0;
  for (Input& input : sources.inputs) {
    input.files = sources.inputs[0].files;
    size += sources.texts.emplace_back(flatten(input, {})).text.size();
    if (size > source::max_source_size) {
      throw base::kernel_failure("with '" + input.path +
                                 "', the program is larger than the limit of 64 MiB");
    }
  }
  if (size * (plan.with_source ? plan.variants.size() : 1) > bundle::max_bundle_size) {
    throw base::setup_failure(
        "with the source of each variant, the bundle would be larger than the limit of 1 GiB");
  }
  return sources;
}

}  // namespace clpc::compiler
