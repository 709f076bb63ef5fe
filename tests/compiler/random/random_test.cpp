#include "base/text.hpp"
#include "bundle/contents.hpp"
#include "compiler/random/generator.hpp"
#include "compiler/random/reducer.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

class RandomKernels : public CommandTest {
 protected:
  test::Run tool(Words arguments, const Variables& variables = {}) const {
    arguments.insert(arguments.begin(), built("tests/compiler/random/random_kernels"));
    return run(arguments, variables);
  }
};

TEST_F(RandomKernels, CompileToTheSameBytesTwice) {
  EXPECT_THAT(tool({"compile", "spirv", "100", "12", "-t", "spirv,spirv32:1.0", "-cl-std=CL3.0"}),
              SucceedsSilently());
  EXPECT_THAT(tool({"compile", "ptx", "100", "2", "-t", "nvidia:sm_90"}, without_cuda), Succeeds());
}

TEST_F(RandomKernels, AWrongImageIsFound) {
  REQUIRE_DRIVER("intel");
  write("k.cl",
        "kernel void k(global uint* out, constant uint* in) { out[get_global_id(0)] = VALUE; }");
  ASSERT_THAT(clpc({"k.cl", "-DVALUE=1", "-o", "1.clpb"}), Succeeds());
  ASSERT_THAT(clpc({"k.cl", "-DVALUE=2", "-o", "2.clpb"}), Succeeds());
  bundle::Contents mixed = bundle::open_contents(path("1.clpb"));
  mixed.variants[0].images[1] = bundle::open_contents(path("2.clpb")).variants[0].images[1];
  write("1.clpb", write_contents(mixed));
  EXPECT_EQ(tool({"compare", ".", "spirv:1.4", "spirv:1.0"}, Driver::named("intel").alone()).out,
            "./1.clpb: other values from spirv:1.0\n2 programs compared, 1 with a difference\n");
}

TEST_F(RandomKernels, TheReducerKeepsOnlyWhatMatters) {
  const std::string program =
      "#define E(type, ...)\nvoid f() {  // kept\n  a;\n  if (E(int, b + E(int, c))) {\n    "
      "fault;\n"
      "    d;\n  } else {\n    e;\n  }\n  for (;;) {\n    g;\n  }\n}  // kept\n";
  EXPECT_EQ(random::reduce(program,
                           [](const std::string& text) {
                             return base::contains(text, "fault") &&
                                    base::contains(text, "#define");
                           }),
            "#define E(type, ...)\nvoid f() {  // kept\n  if (E(int, 0)) {\n    fault;\n  } else "
            "{\n  }\n}  // kept\n");
}

}  // namespace
}  // namespace clpc::test
