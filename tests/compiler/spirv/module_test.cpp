// What a module says, where no CPU driver's results would show it.
#include "bundle/contents.hpp"
#include "devices/fit.hpp"
#include "support/workspace.hpp"

namespace clpc::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsEmpty;

class SpirvModule : public CommandTest {
 protected:
  test::Run compile(const std::string& source, Words options) const {
    write("test.cl", source);
    options.insert(options.end(), {"test.cl", "-o", "test.clpb"});
    return clpc(options);
  }

  std::string text(const std::string& source, Words options = {},
                   const std::string& image = "spirv:1.4") const {
    options.insert(options.end(), {"-t", image});
    EXPECT_THAT(compile(source, options), SucceedsSilently());
    return clpc({"inspect", "test.clpb", "--disassemble", image}).out;
  }

  Words needs(const std::string& source, Words options = {}) const {
    options.insert(options.end(), {"-t", "spirv32:1.0", "--no-source"});
    EXPECT_THAT(compile(source, options), SucceedsSilently());
    const bundle::Contents contents = bundle::open_contents(path("test.clpb"));
    Words names;
    for (const bundle::Setting& condition : contents.variants[0].images[0].conditions) {
      if (condition.name == devices::condition::needs) {
        names.push_back(condition.value);
      }
    }
    return names;
  }
};

constexpr const char* add_kernel = "kernel void k(global int* p) {\n  p[0] = p[1] + p[2];\n}";

TEST_F(SpirvModule, LoopsOfAKnownCountAreUnrolledIfTheyAskForIt) {
  const auto keeps_loop = [&](const std::string& pragma, const std::string& count) {
    const std::string module = text("kernel void k(global int* p, int n) {\n" + pragma +
                                    "\nfor (int i = 0; i < " + count + "; ++i) p[i] *= 3; }");
    return module.find("OpPhi") != std::string::npos;
  };
  EXPECT_FALSE(keeps_loop("#pragma unroll", "300"));
  EXPECT_FALSE(keeps_loop("#pragma unroll 300", "300"));
  EXPECT_FALSE(keeps_loop("__attribute__((opencl_unroll_hint))", "300"));
  EXPECT_TRUE(keeps_loop("", "4"));
  EXPECT_TRUE(keeps_loop("#pragma unroll 1", "4"));
  EXPECT_TRUE(keeps_loop("#pragma unroll 2", "4"));
  EXPECT_TRUE(keeps_loop("#pragma unroll", "(n & 3)"));
  EXPECT_TRUE(keeps_loop("#pragma unroll", "100000000"));
}

TEST_F(SpirvModule, AnIndexPassesThroughNoCall) {
  EXPECT_THAT(text("kernel void k(global int* p, int i) { p[mad24(clamp(i, 0, 9), i, 1)] = 0; }"),
              AllOf(HasSubstr("OpIMul"), Not(HasSubstr("OpExtInst "))));
}

TEST_F(SpirvModule, AFunctionsCopyOfAStructHasALifetime) {
  const std::string all = text(R"(typedef struct { int all[30]; } Many;
    int pick(Many many, int i) { many.all[1] = 2; return many.all[i]; }
    kernel void k(global int* p, Many many) { *p = pick(many, *p); })");
  // The kernel's own copy has the first.
  EXPECT_THAT(all, ContainsRegex("OpLifetimeStart.*OpLifetimeStart"));
}

TEST_F(SpirvModule, EachVersionAndWidthIsValid) {
  for (const std::string version : {"1.0", "1.1", "1.2", "1.3", "1.4"}) {
    EXPECT_THAT(
        text("#include \"" + checked_in("kernels/blur/blur.cl") + "\"", {}, "spirv:" + version),
        AllOf(HasSubstr("Version: " + version), HasSubstr("Physical64")));
  }
  EXPECT_THAT(text(add_kernel, {}, "spirv32:1.2"), HasSubstr("Physical32"));
}

TEST_F(SpirvModule, OnlyVersion14SaysThatIntegersDoNotWrap) {
  EXPECT_THAT(text(add_kernel), AllOf(HasSubstr("NoSignedWrap"), Not(HasSubstr("OpExtension"))));
  EXPECT_THAT(text(add_kernel, {}, "spirv:1.3"),
              AllOf(HasSubstr("OpIAdd"), Not(HasSubstr("Wrap")), Not(HasSubstr("OpExtension"))));
}

TEST_F(SpirvModule, AKernelHasOneBody) {
  EXPECT_THAT(text("__attribute__((noinline)) " + std::string{add_kernel}, {"-O0"}),
              AllOf(HasSubstr("OpIAdd"), Not(HasSubstr("kern_imp")), Not(HasSubstr("Export"))));
}

TEST_F(SpirvModule, OnlyDebugInformationNamesTheFile) {
  EXPECT_THAT(text(add_kernel, {"-g"}),
              AllOf(HasSubstr("test.cl\""), ContainsRegex("OpLine %[0-9]+ 2 15")));
  ASSERT_THAT(clpc({"test.cl", "-o", "first.spv"}), Succeeds());
  write("elsewhere/other.cl", add_kernel);
  ASSERT_THAT(clpc({path("elsewhere/other.cl"), "-o", "second.spv"}), Succeeds());
  EXPECT_EQ(read("first.spv"), read("second.spv"));
}

// Not run on drivers, since PoCL aligns to 128 at most, also from source.
TEST_F(SpirvModule, AnAlignmentBeyondAByteIsKept) {
  EXPECT_THAT(text("kernel void k(void) { volatile char c __attribute__((aligned(1024))) = 1; }"),
              HasSubstr("Alignment 1024"));
}

TEST_F(SpirvModule, AtomicsKeepTheirScopeAndOrder) {
  const std::string module = text(R"(kernel void k(global atomic_int* p, global int* q) {
      atomic_fetch_add(p, 7);
      atomic_fetch_or_explicit(p, 7, memory_order_release, memory_scope_work_group);
      atomic_sub(q, 7); })",
                                  {"-cl-std=CL2.0"});
  // The scopes are 1 for the device and 2 for the work-group.
  EXPECT_THAT(module, ContainsRegex("OpAtomicIAdd [^\n]* %uint_1 %uint_16 %uint_7"));
  EXPECT_THAT(module, ContainsRegex("OpAtomicOr [^\n]* %uint_2 %uint_4 %uint_7"));
  EXPECT_THAT(module, ContainsRegex("OpAtomicISub [^\n]* %uint_1 %uint_0 %uint_7"));
}

TEST_F(SpirvModule, MathsOptionsKeepTheirMeaning) {
  const char* source =
      "kernel void k(global float* p) { p[0] = p[1] * p[2] + p[3]; p[1] /= p[4]; }";
  EXPECT_THAT(text(source), AllOf(HasSubstr(" mad "), HasSubstr("ContractionOff"),
                                  Not(HasSubstr("FPFastMathMode"))));
  EXPECT_THAT(text(source, {"-cl-mad-enable"}),
              AllOf(HasSubstr("OpFDiv"), Not(HasSubstr("ContractionOff"))));
  EXPECT_THAT(text(source, {"-cl-finite-math-only"}), HasSubstr("FPFastMathMode NotNaN|NotInf\n"));
  EXPECT_THAT(text(source, {"-cl-no-signed-zeros"}), HasSubstr("FPFastMathMode NSZ\n"));
  EXPECT_THAT(text(source, {"-cl-fast-relaxed-math"}),
              AllOf(ContainsRegex("FPFastMathMode [^\n]*Fast"), HasSubstr("OpFAdd"),
                    Not(HasSubstr(" mad "))));
}

TEST_F(SpirvModule, AnImageNeedsOnlyWhatItUses) {
  EXPECT_THAT(needs("double unused(double x) { return x; }" + std::string{add_kernel}), IsEmpty());
  EXPECT_THAT(needs("kernel void k(global half* p) { vstore_half(vload_half(1, p), 0, p); }"),
              IsEmpty());
  EXPECT_THAT(needs(R"(kernel void k(global int* p, local int* q) {
      event_t event = async_work_group_copy(q, p, 1, 0);
      wait_group_events(1, &event); })"),
              IsEmpty());
  EXPECT_THAT(needs("kernel void k(global double* p) { p[0] *= 2; }"), ElementsAre("cl_khr_fp64"));
  EXPECT_THAT(needs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half* p) "
                    "{ p[0] *= p[1]; }"),
              ElementsAre("cl_khr_fp16"));
  EXPECT_THAT(needs("kernel void k(global long* p) { atom_max(p, 1L); }"),
              ElementsAre(HasSubstr("__opencl_c_int64"), "cl_khr_int64_extended_atomics"));
  EXPECT_THAT(
      needs("kernel void k(write_only image3d_t i) { write_imagef(i, (int4)0, (float4)0); }"),
      ElementsAre("__opencl_c_images", "cl_khr_3d_image_writes"));
  EXPECT_THAT(
      needs("kernel void k(global int* p) { p[0] = get_sub_group_id(); }", {"-cl-std=CL3.0"}),
      ElementsAre(HasSubstr("cl_khr_subgroups")));
  EXPECT_THAT(needs("kernel void k(write_only pipe int p) { int x = 1; write_pipe(p, &x); }",
                    {"-cl-std=CL2.0"}),
              testing::Contains("__opencl_c_pipes"));
}

TEST_F(SpirvModule, AnImageNeedsItsIntegersScopesAndOrders) {
  const auto of_atomic = [&](const std::string& statement) {
    return needs(
        "kernel void k(global atomic_int* p, global int* q, int n) {" + statement + "; }",
        {"-cl-std=CL3.0",
         "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"});
  };
  EXPECT_THAT(needs("kernel void k(global long* p) { ++*p; }"),
              ElementsAre("__opencl_c_int64 cles_khr_int64"));
  EXPECT_THAT(of_atomic("atomic_inc(q); barrier(CLK_GLOBAL_MEM_FENCE); mem_fence(n)"), IsEmpty());
  EXPECT_THAT(of_atomic("atomic_load_explicit(p, memory_order_relaxed, memory_scope_work_group)"),
              IsEmpty());
  EXPECT_THAT(of_atomic("atomic_load_explicit(p, memory_order_relaxed)"),
              ElementsAre("__opencl_c_atomic_scope_device"));
  EXPECT_THAT(of_atomic("atomic_load_explicit(p, n, memory_scope_work_group)"),
              ElementsAre("__opencl_c_atomic_order_seq_cst"));
  EXPECT_THAT(of_atomic("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, "
                        "memory_scope_device)"),
              ElementsAre("__opencl_c_atomic_scope_device"));
  EXPECT_THAT(of_atomic("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, "
                        "memory_scope_work_group)"),
              IsEmpty());
  EXPECT_THAT(of_atomic("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, "
                        "memory_scope_work_group)"),
              ElementsAre("__opencl_c_atomic_order_seq_cst"));
  EXPECT_THAT(of_atomic("__atomic_thread_fence(__ATOMIC_ACQUIRE)"),
              ElementsAre("__opencl_c_atomic_scope_all_devices"));
  EXPECT_THAT(of_atomic("atomic_load_explicit(p, memory_order_acquire, memory_scope_work_group)"),
              ElementsAre("__opencl_c_atomic_order_acq_rel"));
}

TEST_F(SpirvModule, AFenceIsSequentiallyConsistent) {
  for (const std::string fence : {"mem_fence", "read_mem_fence", "write_mem_fence"}) {
    // 16 is that order, and 256 local memory.
    EXPECT_THAT(text("kernel void k(void) { " + fence + "(CLK_LOCAL_MEM_FENCE); }"),
                HasSubstr("OpMemoryBarrier %uint_2 %uint_272"));
  }
}

TEST_F(SpirvModule, AVersionThatCannotHoldTheProgramIsLeftOut) {
  const std::string source =
      "\n__attribute__((intel_reqd_sub_group_size(8))) kernel void k(void) {}";
  const std::string reason = "'intel_reqd_sub_group_size' needs SPIR-V 1.1";
  EXPECT_THAT(
      compile(source, {"-t", "spirv", "-Werror"}),
      SucceedsSaying("test.cl:2:1: note: " + reason + ", so the bundle has no spirv:1.0 image"));
  EXPECT_THAT(clpc({"inspect", "test.clpb"}).out,
              AllOf(HasSubstr("spirv:1.4"), Not(HasSubstr("spirv:1.0"))));
  EXPECT_THAT(compile(source, {"-t", "spirv:1.0"}), FailsWith(1, "test.cl:2:1: error: " + reason));
  EXPECT_THAT(
      compile("kernel void k(global int* p) {\n *p = sub_group_elect(); }",
              {"-t", "spirv:1.2", "-cl-std=CL3.0", "-cl-ext=+cl_khr_subgroup_non_uniform_vote"}),
      FailsWith(1, "test.cl:2:7: error: 'sub_group_elect' needs SPIR-V 1.3"));
}

TEST_F(SpirvModule, EachFunctionHasANameOfItsOwn) {
  EXPECT_THAT(text("int f(int n) { return n; } kernel void k(global int* p) { *p = f(1); }"),
              ContainsRegex("OpName [^ ]+ \"f\\.[0-9]+\""));
}

TEST_F(SpirvModule, AVolumeIsReadWithThreeGradients) {
  EXPECT_THAT(text(R"(kernel void k(global float4* p, image3d_t volume, sampler_t sampler) {
      *p = read_imagef(volume, sampler, p[1], p[2], p[3]); })",
                   {"-cl-std=CL2.0", "-cl-ext=+cl_khr_mipmap_image"}),
              AllOf(HasSubstr("OpVectorShuffle %v3float"), HasSubstr(" Grad ")));
}

TEST_F(SpirvModule, WhatHasNoRuleIsAnErrorAtItsLine) {
  const std::pair<std::string, std::string> cases[] = {
      {"__builtin_trap();", "test.cl:2:1: error: cannot translate 'llvm.trap' to SPIR-V"},
      {"__asm__(\"nop\");", "test.cl:2:1: error: cannot translate inline assembly to SPIR-V"},
      {"*(global int5*)p += 1;",
       "test.cl:2:18: error: cannot translate a value of LLVM's type <5 x i32>"},
  };
  for (const auto& [statement, message] : cases) {
    const std::string source =
        "typedef int int5 __attribute__((ext_vector_type(5))); kernel void k(global int* p) {\n" +
        statement + "}";
    EXPECT_THAT(compile(source, {"-t", "spirv"}), FailsWith(1, message));
    EXPECT_THAT(compile(source, {}), SucceedsSaying("The bundle goes on without that image"));
  }
}

TEST_F(SpirvModule, AnUndefinedFunctionIsAnErrorAtItsCall) {
  EXPECT_THAT(
      compile("int missing(int);\nkernel void k(global int* p) {\n  p[0] = missing(1);\n}", {}),
      FailsWith(1, "test.cl:3:10: error: function 'missing' is used but never defined"));
  EXPECT_THAT(compile("extern constant int far;\nkernel void k(global int* p) { p[0] = far; }", {}),
              FailsWith(1, "test.cl:2:39: error: variable 'far' is used but never defined"));
  EXPECT_THAT(compile("struct S { int get(); };\nkernel void k(global int* p) { *p = S{}.get(); }",
                      {"-cl-std=CLC++"}),
              FailsWith(1, "test.cl:2:41: error: function 'get' is used but never defined"));
  EXPECT_THAT(compile("int unused(int);" + std::string{add_kernel}, {}), SucceedsSilently());
}

TEST_F(SpirvModule, ABareFileNamesTheAssumptionsThatChangedItsCode) {
  const auto build = [&](const std::string& test, const std::string& then,
                         const char* option = "-O2") {
    write("k.cl", "kernel void k(global int* o) {\n#if " + test + "\n" + then + "\n#endif\n}");
    return clpc({"k.cl", option, "-o", "k.spv"});
  };
  EXPECT_THAT(build("defined(cl_khr_fp16) && !defined(__AMDGCN__)", "*o = 1;"),
              SucceedsSaying("the code in 'k.spv' assumes that cl_khr_fp16 is defined, and that "
                             "!defined(__AMDGCN__) holds; a .spv file cannot say so"));
  EXPECT_THAT(build("__OPENCL_VERSION__ >= 300", "*o = 1;"),
              SucceedsSaying("__OPENCL_VERSION__ is 300 or 310;"));
  EXPECT_THAT(build("__OPENCL_VERSION__ >= 110", "*o = 1;"), SucceedsSilently());
  EXPECT_THAT(build("defined(cl_khr_fp16)", ""), SucceedsSilently());
  EXPECT_THAT(build("defined(cl_khr_fp16)", "*o = 1;", "-w"), SucceedsSilently());
}

TEST_F(SpirvModule, WhatWouldNotRunIsRefused) {
  EXPECT_THAT(compile("struct S { int x; S() { x = get_global_id(0); } }; global S s;\nkernel void "
                      "k(global int* "
                      "p) { *p = s.x; }",
                      {"-cl-std=CLC++"}),
              FailsWith(1, "has a constructor that must run on the device"));
}

}  // namespace
}  // namespace clpc::test
