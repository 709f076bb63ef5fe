#include "support/workspace.hpp"

namespace clpc::test {
namespace {

class AddOpenclKernel : public CommandTest {
 protected:
  void SetUp() override {
    ASSERT_THAT(run({"cmake", "--install", built(""), "--prefix", path("prefix")}), Succeeds());
    write("my é/k.cl",
          "#include \"value.h\"\nconstant char text[] = TEXT;\n"
          "kernel void k(global int* out) { *out = VALUE + EXTRA + sizeof text + "
          "__OPENCL_C_VERSION__ / 10; }");
    write("my é/lib/value.h", "#define VALUE 10");
    write("my é/main.cpp",
          "#include \"k.hpp\"\nint main() { clpc::Queue queue; clpc::Buffer<int> out{queue, 1};\n"
          "app::gpu::k::Program{queue}.k(queue, 1, out); return out.read(queue)[0]; }");
  }

  test::Run configure(const std::string& keywords, const std::string& generator = "Ninja") const {
    write("my é/CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.21)\nproject(app CXX)\nfind_package(clpc REQUIRED)\n"
          "add_executable(app main.cpp)\nadd_opencl_kernel(app " +
              keywords + ")\n");
    return run({"cmake", "-S", "my é", "-B", "build", "-G", generator,
                "-DCMAKE_PREFIX_PATH=" + path("prefix")});
  }

  void check_rebuilds(const std::string& generator) const {
    ASSERT_THAT(configure(R"(SOURCES k.cl NAMESPACE app::gpu STANDARD CL1.1 INCLUDE_DIRECTORIES lib
                             DEFINITIONS "TEXT=\"a, b>\"" $<$<BOOL:0>:VALUE=0> "$<1:EXTRA=100;OTHER>")",
                          generator),
                Succeeds());
    ASSERT_THAT(run({"cmake", "--build", "build"}), Succeeds());
    EXPECT_EQ(run({"build/app"}).status, 127);
    EXPECT_THAT(run({"cmake", "--build", "build"}).out,
                Not(testing::AnyOf(HasSubstr("Compiling"), HasSubstr("Building"))));

    write("my é/lib/value.h", "#define VALUE 20");
    EXPECT_THAT(run({"cmake", "--build", "build"}).out,
                testing::AllOf(HasSubstr("Compiling"), Not(HasSubstr("main.cpp"))));
    EXPECT_EQ(run({"build/app"}).status, 137);
  }
};

TEST_F(AddOpenclKernel, RebuildsJustWhatChangedWithNinja) {
  check_rebuilds("Ninja");
}

TEST_F(AddOpenclKernel, RebuildsJustWhatChangedWithMake) {
  check_rebuilds("Unix Makefiles");
}

TEST_F(AddOpenclKernel, MistakesStopTheConfiguration) {
  EXPECT_THAT(configure("SOURCES k.cl TARGET native"), FailsWith(1, "unknown keyword 'TARGET'"));
  EXPECT_THAT(configure("TARGETS spirv"), FailsWith(1, "SOURCES names no file"));
  EXPECT_THAT(configure("SOURCES k.cl lib/k.cl"), FailsWith(1, "two kernel files named 'k'"));
}

TEST_F(AddOpenclKernel, MakefilesUsePkgConfigAndBindingsTheSharedLibrary) {
  write("k.cl", fill_kernel);
  write("main.c",
        "#include <stdio.h>\n#include \"k.h\"\nint main(void) { size_t size; cl_int status;\n"
        "cl_device_id device = clpc_select_device(NULL, NULL);\n"
        "cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);\n"
        "const void* bundle = kernels_k_bundle(&size);\n"
        "clCreateKernel(clpc_load(bundle, size, context, device, NULL, NULL), \"fill\", &status);\n"
        "printf(\"%d \", status); clpc_load(bundle, 9, context, device, NULL, &status);\n"
        "printf(\"%d %s\", status, clpc_last_error()); }");
  const std::string library = "$(pkg-config --libs-only-L clpc | sed 's/-L//')";
  for (const std::string& flags :
       Words{"$(pkg-config --libs clpc)", "-L" + library + " -lclpc-c -Wl,-rpath," + library}) {
    const test::Run result = run({"sh", "-c",
                                  "export PKG_CONFIG_PATH=$(dirname $(find $PWD/prefix -name "
                                  "clpc.pc)); prefix/bin/clpc k.cl -o k.h && "
                                  "cc $(pkg-config --cflags clpc) main.c " +
                                      flags + " -lOpenCL && ./a.out"});
    EXPECT_THAT(result.out, testing::StartsWith("0 -42 the bundle is damaged")) << result;
  }
}

}  // namespace
}  // namespace clpc::test
