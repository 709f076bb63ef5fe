#include "compiler/random/comparison.hpp"

#include <numeric>

#include "base/text.hpp"
#include "compiler/random/generator.hpp"

namespace clpc::test::random {
namespace {

struct GeneratedProgram : Program {
  using Program::launch;
  using Program::Program;
};

std::vector<unsigned> values_from(const Bundle& bundle, const Queue& queue,
                                  const Options& options) {
  std::vector<unsigned> start(work_items * values_per_item);
  std::iota(start.begin(), start.end(), 0);
  Buffer<unsigned> out{queue, start};
  const Buffer<unsigned> in{
      queue, std::vector<unsigned>{3, 0, 7, 1, 0xFFFFFFFF, 2, 0x80000000, 1001, 5, 6}};
  const GeneratedProgram program{bundle, queue, options};
  try {
    program.launch(0, queue, Range{work_items}.local(group_size),
                   {Global<unsigned>{out}.argument(), Global<const unsigned>{in}.argument()}, {});
    return out.read(queue);
  } catch (const Error& error) {
    // A driver's own build of the source can fault too.
    throw Error{"from " + program.image() + ", " + error.what()};
  }
}

}  // namespace

Verdict compare_with_source(const Bundle& bundle, const Queue& queue,
                            const std::vector<std::string>& images) {
  Verdict verdict;
  const std::vector<unsigned> optimised = values_from(bundle, queue, Options{}.image("source"));
  std::vector<unsigned> plain;
  for (const std::string& image : images) {
    std::vector<unsigned> values;
    try {
      values = values_from(bundle, queue, Options{}.image(image));
    } catch (const Error& error) {
      if (!base::contains(error.what(), ": it assumed ")) {
        throw;
      }
      verdict.passed_over.push_back(image);
      continue;
    }
    if (values != optimised && plain.empty()) {
      plain =
          values_from(bundle, queue, Options{}.image("source").build_options("-cl-opt-disable"));
      verdict.driver_disagrees_with_itself = plain != optimised;
    }
    if (values != optimised && values != plain) {
      verdict.wrong.push_back(image);
    }
  }
  return verdict;
}

}  // namespace clpc::test::random
