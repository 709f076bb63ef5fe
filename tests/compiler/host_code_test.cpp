// Generated headers, as the host's compilers see them.
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

class HostCode : public CommandTest {
 protected:
  test::Run compile(const std::string& compiler, const std::string& file,
                    const Words& options = {"-fsyntax-only"}) const {
    Words command{compiler,         file.back() == 'c' ? "-std=c99" : "-std=c++17",
                  "-Wall",          "-Wextra",
                  "-Wpedantic",     "-Werror",
                  public_headers(), file};
    command.insert(command.end(), options.begin(), options.end());
    return run(command);
  }

  void generate(const std::string& source, const std::string& stem = "k",
                Words options = {}) const {
    write(stem + ".cl", source);
    options.insert(options.end(), {stem + ".cl", "-w", "--out-dir", ".", "--emit", "hpp"});
    ASSERT_THAT(clpc(options), Succeeds());
    options.back() = "h";
    ASSERT_THAT(clpc(options), Succeeds());
  }
};

TEST_F(HostCode, KernelsShareTheNamesOfMembersThatTakeNothing) {
  generate(
      "kernel void wait(void) {} kernel void is_ready(void) {} kernel void "
      "create_in_background(void) {}");
  write("use.cpp", R"(#include "k.hpp"
    #include "k.h"
    bool use(const kernels::k::Program& program, clpc::Queue& queue) {
      program.wait();
      program.wait(queue, 1);
      program.is_ready(queue, 1);
      kernels_k_create_in_background(kernels_k_create_in_background_(0, 0, 0, 0), 0, clpc_range_1d(1), 0);
      return program.is_ready();
    })");
  EXPECT_THAT(compile("g++", "use.cpp"), SucceedsSilently());
}

TEST_F(HostCode, StemsThatGiveOneNameAreWarnedOf) {
  write("x-y.cl", fill_kernel);
  write("x_y.cl", "kernel void other(void) {}");
  EXPECT_THAT(clpc({"x-y.cl", "x_y.cl", "--out-dir", ".", "--emit", "hpp"}),
              SucceedsSaying("warning: 'x-y.cl' and 'x_y.cl' are both named 'x_y'"));
  write("use.cpp", "#include \"x-y.hpp\"\n#include \"x_y.hpp\"\n");
  EXPECT_THAT(compile("g++", "use.cpp"), SucceedsSilently());
}

/// A call that must compile, and one beside it that must not.
struct Misuse {
  const char* right;
  const char* wrong;
};

constexpr Misuse misuses[] = {
    {"scale(queue, 1, floats, 2.0f, 1)", "scale(queue, 1, floats, 2.0f)"},
    {"scale(queue, 1, floats, 2.0f, 1, event)", "scale(queue, 1, floats, 2.0f, 1, 0)"},
    {"scale(queue, 1, nullptr, 2.0f, 1)", "scale(queue, 1, 0, 2.0f, 1)"},
    {"scale(queue, 1, floats, 2, 1)", "scale(queue, 1, ints, 2, 1)"},
    {"scale(queue, 1, floats, 2.0, 1)", "scale(queue, 1, floats, floats, 1)"},
    {"scale(queue, 1, floats, 2, host.size())", "scale(queue, 1, floats, 2, 1.5)"},
    {"scale(queue, 1u, floats, 2, 1)", "scale(queue, 1.5, floats, 2, 1)"},
    {"scale(queue, 1, clpc::svm(host.data()), 2, 1)", "scale(queue, 1, host.data(), 2, 1)"},
    {"peek(queue, 1, read_only)", "scale(queue, 1, read_only, 2, 1)"},
    {"peek(queue, 1, std::as_const(floats))", "scale(queue, 1, std::as_const(floats), 2, 1)"},
    {"count(queue, 1, ints)", "count(queue, 1, clpc::Buffer<unsigned>{})"},
    {"points(queue, 1, clpc::Buffer<clpc::float3>{})",
     "points(queue, 1, clpc::Buffer<clpc::float4>{})"},
    {"tile(queue, 1, clpc::Local<float>{4})", "tile(queue, 1, clpc::Local<int>{4})"},
    {"tile(queue, 1, clpc::Local<float>{host.size()})", "tile(queue, 1, 4)"},
    {"pair(queue, 1, k::A{1})", "pair(queue, 1, k::B{1})"},
    {"choose(queue, 1, k::Mode::ON)", "choose(queue, 1, 1)"},
    {"tiny(queue, 1, 1.5f)", "tiny(queue, 1, std::uint16_t{0x3c00})"},
    {"draw(queue, 1, flat)", "draw(queue, 1, solid)"},
    {"draw(queue, 1, memory)", "draw(queue, 1, floats)"},
    {"look(queue, 1, fixed)", "draw(queue, 1, fixed)"},
};

TEST_F(HostCode, WrongArgumentsDoNotCompile) {
  generate(R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    typedef struct { int x; } A;
    typedef struct { int x; } B;
    typedef enum { OFF, ON } Mode;
    kernel void scale(global float* values, float factor, uint count) {}
    kernel void peek(global const float* values) {}
    kernel void count(global int* values) {}
    kernel void points(global float3* values) {}
    kernel void tile(local float* scratch) {}
    kernel void pair(A a) {}
    kernel void other(B b) {}
    kernel void choose(Mode mode) {}
    kernel void tiny(half value) {}
    kernel void draw(write_only image2d_t picture) {}
    kernel void look(read_only image2d_t picture) {})");
  const std::string start =
      "#include \"k.hpp\"\nnamespace k = kernels::k;\nextern k::Program program; extern "
      "clpc::Queue queue; "
      "extern clpc::Buffer<float> floats; extern clpc::Buffer<int> ints; extern clpc::Buffer<const "
      "float> read_only; "
      "extern std::vector<float> host; extern clpc::Event event; extern cl_mem memory; extern "
      "clpc::Image2D flat; "
      "extern clpc::Image3D solid; extern clpc::Image<clpc::Shape::image2d, "
      "clpc::Access::read_only> fixed;\nvoid calls() {\n";
  std::string right = start;
  std::string wrong = start;
  for (const Misuse& misuse : misuses) {
    right += std::string{"program."} + misuse.right + ";\n";
    wrong += std::string{"program."} + misuse.wrong + ";\n";
  }
  write("right.cpp", right + "}");
  write("wrong.cpp", wrong + "}");
  for (const auto& [compiler, no_limit] :
       {std::pair{"g++", "-fmax-errors=0"}, {"clang++-22", "-ferror-limit=0"}}) {
    EXPECT_THAT(compile(compiler, "right.cpp"), Succeeds());
    const std::string errors =
        compile(compiler, "wrong.cpp", {"-fsyntax-only", "-w", no_limit}).err;
    int line = 5;
    for (const Misuse& misuse : misuses) {
      EXPECT_TRUE(testing::Value(
          errors, testing::ContainsRegex("wrong.cpp:" + std::to_string(line++) + ":[0-9]+: error")))
          << compiler << " took " << misuse.wrong;
    }
  }
}

TEST_F(HostCode, DeclaredMirrorsAreChecked) {
  generate(
      "typedef enum { A = 3 } E; typedef struct { int n; } In;\n"
      "typedef struct { float4 v; int a; float b; In in[2]; E e; } S; kernel void k(S s) {}");
  const auto declare = [&](const std::string& members) {
    write("m.cpp",
          "#include <array>\n#include \"k.hpp\"\nenum F { A = 3 }; namespace g { enum G { A = 4 }; "
          "}\n"
          "struct I { int n; }; struct U { unsigned n; };\nstruct alignas(16) Own {" +
              members + "};\nCLPC_MIRROR(Own, kernels::k::S);\n");
    return compile("g++", "m.cpp");
  };
  EXPECT_THAT(declare("std::array<float, 4> v; int a; float b; I in[2]; F e;"), Succeeds());
  EXPECT_THAT(declare("float v[4]; float b; int a; I in[2]; F e;"),
              FailsWith(1, "S::a must be at offset 16"));
  const test::Run types = declare("int v[4]; int a; int b; U in[2]; g::G e; char more[64];");
  for (const char* message :
       {"S must take 48 bytes", "S::v must have the kernel's type",
        "S::b must have the kernel's type", "In::n must have the kernel's type",
        "A must have the kernel's value"}) {
    EXPECT_THAT(types, FailsWith(1, message));
  }
}

TEST_F(HostCode, LayoutsHoldForEveryCompilerAndOn32Bits) {
  generate(
      "#include \"typed.cl\"\nstruct D { char c; double d; long l[2]; }; kernel void more(global "
      "struct D* d) {}",
      "k", {"-I" + checked_in("tests/runtime/launch/kernels")});
  write("a.cpp",
        "#include \"k.hpp\"\nstatic_assert(sizeof(kernels::k::Wide) == 16 && sizeof(kernels::k::D) "
        "== 32);\n"
        "constexpr kernels::k::Packed packed{1, 2, 3};\nstatic_assert(packed.far_one == 3);");
  write("a.c", "#include \"k.h\"\nCLPC_CHECK(wide, sizeof(kernels_k_Wide) == 16);\n");
  Words machines{"-O0"};
#ifdef __x86_64__
  machines.emplace_back("-m32");
#endif
  for (const std::string& machine : machines) {
    for (const auto& [compiler, file] : {std::pair{"g++", "a.cpp"},
                                         {"clang++-22", "a.cpp"},
                                         {"gcc", "a.c"},
                                         {"clang-22", "a.c"}}) {
      EXPECT_THAT(compile(compiler, file, {"-fsyntax-only", "-Wconversion", "-Wshadow", machine}),
                  Succeeds())
          << compiler << machine;
    }
  }
}

TEST_F(HostCode, AwkwardNamesGiveWorkingCode) {
  generate(R"(
    typedef struct { int new; int new_; int errno; int WIDTH; int std; struct { int x; } Program; } class;
    typedef enum { EOF, delete, LIMIT } Program;
    kernel void template(global int* queue, int range, int after, int this, int WIDTH, class namespace) {
      *queue = range + after + this + WIDTH + namespace.new + namespace.new_ + namespace.errno;
    }
    kernel void image(Program linux) {}
    kernel void launch(int event) {}
    kernel void create(int program) {}
    kernel void bundle(void) {}
    kernel void LIMIT2(int été) {})",
           "3d-blur");
  write("main.cpp", R"(
    #include <cerrno>
    #include <cstdio>
    #define WIDTH 640
    #define LIMIT 1
    #define LIMIT2 2
    #include "3d-blur.hpp"
    static_assert(WIDTH == 640);
    int main() {
      namespace blur = kernels::_3d_blur;
      clpc::Queue queue;
      const blur::Program program{queue};
      clpc::Buffer<int> out{queue, 1};
      program.image_(queue, 1, blur::Program_::delete_);
      program.template_(queue, 1, out, 1, 2, 3, 4, blur::class_{10, 20, 30, 0, 0, {0}});
      std::printf("%d", out.read(queue)[0]);
    })");
  write("a.c",
        "#include <errno.h>\n#include <stdio.h>\n#define WIDTH 640\n#include \"3d-blur.h\"\n");
  EXPECT_THAT(compile("clang-22", "a.c"), Succeeds());
  ASSERT_THAT(
      compile("g++", "main.cpp", {"-std=gnu++20", built("runtime/libclpc.a"), "-o", "main"}),
      Succeeds());
  EXPECT_EQ(run({"./main"}).out, "70");
}

TEST_F(HostCode, ProgramsOfOneNameKeepTheirOwnKernelsAndLinkFromTwoFiles) {
  for (const std::string side : {"1", "2"}) {
    write(side + "/k.cl", "kernel void k(global int* out) { *out = " + side + "; }");
    ASSERT_THAT(clpc({side + "/k.cl", "-o", side + "/k.hpp"}), Succeeds());
    write(side + "/use.cpp",
          "#include \"k.hpp\"\nint use" + side +
              "() { clpc::Queue queue; clpc::Buffer<int> out{queue, 1};\n"
              "kernels::k::Program{queue}.k(queue, 1, out); return out.read(queue)[0]; }");
  }
  write("main.cpp",
        "#include \"1/k.hpp\"\nint use1(); int use2();\n"
        "int main() { return kernels::k::bundle().name() == \"k\" ? use1() * 10 + use2() : 0; }");
  ASSERT_THAT(compile("g++", "main.cpp",
                      {"1/use.cpp", "2/use.cpp", built("runtime/libclpc.a"), "-o", "main"}),
              Succeeds());
  EXPECT_EQ(run({"./main"}).status, 12);
}

TEST_F(HostCode, AnonymousStructWithAHalfGetsAName) {
  generate(
      "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
      "typedef struct { char a; struct { half2 h; int b; }; union { half u; struct { half v[2]; }; "
      "}; } S;\n"
      "kernel void k(global S* s) {}");
  write("a.cpp",
        "#include \"k.hpp\"\nusing kernels::k::S;\n"
        "static_assert(offsetof(S, anonymous.b) == 8 && offsetof(S, u) == 12 && offsetof(S, "
        "anonymous_.v) == 12);");
  write("a.c", "#include \"k.h\"\n");
  EXPECT_THAT(compile("g++", "a.cpp"), Succeeds());
  EXPECT_THAT(compile("clang++-22", "a.cpp"), Succeeds());
  EXPECT_THAT(compile("gcc", "a.c"), Succeeds());
}

TEST_F(HostCode, EveryImageTypeHasALauncher) {
  generate(R"(#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
    kernel void k(image1d_t a, write_only image1d_buffer_t b, read_write image1d_array_t c, image2d_depth_t d,
                  image2d_array_depth_t e, image2d_msaa_t f, image2d_array_msaa_t g, image2d_msaa_depth_t h,
                  image2d_array_msaa_depth_t i, write_only image3d_t j, queue_t q, global atomic_int* n) {})",
           "k", {"-cl-std=CL2.0", "-cl-ext=+cl_khr_gl_msaa_sharing"});
  write("a.cpp", "#include \"k.hpp\"\n");
  write("a.c", "#include \"k.h\"\n");
  EXPECT_THAT(compile("g++", "a.cpp"), Succeeds());
  EXPECT_THAT(compile("gcc", "a.c"), Succeeds());
  EXPECT_THAT(read("k.hpp"),
              HasSubstr("ImageParameter<clpc::Shape::image1d_array, clpc::Access::read_write>"));
}

TEST_F(HostCode, ProgramStartsWithoutOpenclAndSaysWhatToInstall) {
  const test::Run result =
      run({built("kernels/square")}, {{"CLPC_OPENCL_LIBRARY", path("libOpenCL.so.1")}});
  EXPECT_THAT(result, FailsWith(1, "cannot load the OpenCL library"));
  EXPECT_THAT(result.err, HasSubstr("apt install"));
  EXPECT_THAT(run({"readelf", "-d", built("kernels/square")}).out,
              testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("OpenCL"))));
}

}  // namespace
}  // namespace clpc::test
