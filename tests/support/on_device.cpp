#include "support/on_device.hpp"

#include "base/text.hpp"
#include "runtime/launch/program_state.hpp"

namespace clpc::test {
namespace {

void require_success(const Run& run) {
  if (run.status != 0) {
    throw std::runtime_error{run.err};
  }
}

}  // namespace

std::size_t AnyProgram::index_of(const std::string& kernel) const {
  return state().find_kernel(kernel);
}

Bundle DeviceTest::compile(const std::string& source, Words options,
                           const Variables& variables) const {
  write("test.cl", source);
  options.insert(options.end(), {"test.cl", "-o", "test.clpb"});
  require_success(clpc(options, variables));
  return Bundle::open(path("test.clpb"));
}

Bundle DeviceTest::with_native_images(const Bundle& bundle) {
  static std::map<std::string, Bundle> made;
  const std::string bytes = write_contents(bundle.state().contents);
  if (made.count(bytes) == 0) {
    const Workspace workspace;
    workspace.write("in.clpb", bytes);
    require_success(workspace.clpc_device({"add", "in.clpb", "-o", "out.clpb"}));
    made.emplace(bytes, Bundle::open(workspace.path("out.clpb")));
  }
  return made.at(bytes);
}

std::string ImageTest::target() const {
  if (base::starts_with(GetParam(), "nvidia")) {
    return CLPC_TEST_NVIDIA;
  }
  if (GetParam() == "source") {
    return "spirv:1.0";
  }
  return is_native() ? "native" : GetParam();
}

AnyProgram ImageTest::load(const std::string& source, Words options) const {
  if (GetParam() != "source") {
    options.push_back("--target=" + target());
  }
  // Without CUDA, the maths is libclc's.
  const Variables variables = GetParam() == CLPC_TEST_NVIDIA ":ptx" ? without_cuda : Variables{};
  return {compile(source, std::move(options), variables), queue, Options{}.image(GetParam())};
}

std::vector<int> ImageTest::results(const std::string& source, std::size_t count,
                                    Words options) const {
  const Buffer<int> out{queue, std::vector<int>(count)};
  load(source, std::move(options)).run("k", count, out);
  return out.read(queue);
}

std::string name_for_test(const testing::TestParamInfo<std::string>& image) {
  return base::join(base::split(image.param, ":."), "_");
}

Words images_like(const std::string& prefixes) {
  Words images;
  for (const std::string& name : Driver::current().images()) {
    for (const std::string& prefix : prefixes.empty() ? Words{""} : base::split(prefixes)) {
      if (base::starts_with(name, prefix)) {
        images.push_back(name);
      }
    }
  }
  return images;
}

}  // namespace clpc::test
