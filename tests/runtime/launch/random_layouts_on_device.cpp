// For random struct types, the host's mirror and the device agree on every size and offset, and
// values survive the round trip. The host program is generated, compiled and run by the test.
#include "support/on_device.hpp"
#include "support/struct_layouts.hpp"

namespace clpc::test {
namespace {

class RandomLayouts : public CommandTest {};

TEST_F(RandomLayouts, AgreeWithTheDevice) {
  // Each driver gets other types. CLPC_TEST_SEED tries more.
  const char* given = std::getenv("CLPC_TEST_SEED");
  const auto seed =
      static_cast<unsigned>(given != nullptr ? std::stoul(given) : Driver::current().name.size());
  TypeGenerator generator{seed};
  for (int i = 0; i < 16; ++i) {
    generator.add_type();
  }
  SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + generator.kernels());
  write("random.cl", generator.kernels());
  write("main.cpp", generator.host());
  write("only_c.c", "#include \"random.h\"\n");
  const std::string include = public_headers();
  ASSERT_THAT(clpc({"random.cl", "-w", "-t", "spirv:1.4", "-o", "random.hpp"}), Succeeds());
  ASSERT_THAT(clpc({"random.cl", "-w", "-t", "spirv:1.4", "-o", "random.h"}), Succeeds());
  EXPECT_THAT(run({"cc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only",
                   include, "only_c.c"}),
              Succeeds());
  ASSERT_THAT(
      run({"c++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", include, "main.cpp",
           built("runtime/libclpc.a"), "-static-libstdc++", "-static-libgcc", "-o", "main"}),
      Succeeds());
  for (const std::string& image :
       Driver::current().takes_spirv ? Words{"source", "spirv:1.4"} : Words{"source"}) {
    const test::Run result = run({"./main"}, {{"CLPC_IMAGE", image}});
    EXPECT_EQ(result.out, image + "\n") << result;
  }
}

}  // namespace
}  // namespace clpc::test
