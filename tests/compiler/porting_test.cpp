// What stands in the way when an existing project's kernels are built as they are.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "bundle/contents.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

constexpr const char* only_on_intel = R"(
#ifdef cl_intel_required_subgroup_size
#define WIDTH 16
#elif defined(cl_qcom_reqd_sub_group_size)
#define WIDTH 64
#endif
kernel void k(global int* out) { *out = WIDTH; }
)";

class Porting : public CommandTest {
 protected:
  test::Run build(const std::string& source, Words options = {}) const {
    write("k.cl", source);
    options.insert(options.end(), {"k.cl", "-o", "k.clpb"});
    return clpc(options, {{"PATH", "/usr/bin:/bin"}, {"CUDA_PATH", ""}});
  }

  bundle::Variant variant() const { return bundle::open_contents(path("k.clpb")).variants[0]; }

  Words image_names() const {
    Words names;
    for (const bundle::Image& image : variant().images) {
      names.push_back(image.name);
    }
    return names;
  }
};

TEST_F(Porting, FindsTheBuffersThatAKernelWrites) {
  // Each body, and which of the buffers `a` and `b` it is not found to write.
  const std::pair<const char*, const char*> bodies[] = {
      {"a[n] = b[n];", "b"},
      {"*(a + n) += 1; n = *b++;", "b"},
      {"--n[b];", "a"},
      {"((global int4*)a)[1].y = 1;", "b"},
      {"((global Pair*)b)->values[1] = *a;", "a"},
      {"a = (global int*)((global char*)a + n); b = b + n; *a++ = *b;", "b"},
      {"global int* p = &b[n]; global int* q; q = p - 1; *q = *a;", "a"},
      {"*(n ? a : b) = 1;", ""},
      {"copy(a, b);", "b"},
      {"copy(a, b); copy(b, a);", ""},
      {"vstore4(vload4(0, a), 0, b);", "a"},
      {"atomic_add(a, *b); prefetch(b, 1);", "b"},
      {"local int t[4]; async_work_group_copy(b, t, 4, async_work_group_copy(t, a, 4, 0));", "a"},
      {"View v = {a, b}; *v.to = *v.from;", "a"},
      {"View v; v.from = b; v.to = a; View* p = &v; *p->to = *p->from;", "b"},
      {"if (sizeof(int) == 8) { *a = 1; } else { *b = 1; }", "a"},
      {"a[b[0]++] = 1;", ""},
      // Only the order of the statements says where this write goes.
      {"global int* p = a; n = *p; p = b; *p = n;", "a b"},
  };
  std::string source =
      "typedef struct { int values[2]; } Pair;\n"
      "typedef struct { global int* from; global int* to; } View;\n"
      "void copy(global int* to, global int* from) { *to = *from; }\n";
  for (std::size_t i = 0; i < std::size(bodies); ++i) {
    source += "kernel void k" + std::to_string(i) + "(global int* a, global int* b, int n) { " +
              bodies[i].first + " }\n";
  }
  ASSERT_THAT(build(source, {"-t", "source"}), Succeeds());
  const std::vector<bundle::Kernel> kernels = variant().kernels;
  for (std::size_t i = 0; i < std::size(bodies); ++i) {
    EXPECT_EQ(base::join(kernels.at(i).unwritten_parameters, " "), bodies[i].second)
        << bodies[i].first;
  }
}

TEST_F(Porting, AnErrorNamesTheExtensionThatWouldHelp) {
  const std::tuple<std::string, Words, const char*> cases[] = {
      {only_on_intel, {}, "-cl-ext=+cl_intel_required_subgroup_size"},
      {"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
       "kernel void k(global half4* p) { *p = fabs(*p); }",
       {"-t", "nvidia:sm_90"},
       "-cl-ext=+cl_khr_fp16"},
      {"kernel void k(global atomic_float* p) { atomic_fetch_add(p, 1.0f); }",
       {"-cl-std=CL3.0", "-cl-ext=+cl_ext_float_atomics"},
       "-cl-ext=+__opencl_c_ext_fp32_global_atomic_add"},
      {"kernel void k(global int* p) { int* any = p; *any = 1; }",
       {"-t", "nvidia:sm_90"},
       "-cl-std=CL3.0 -cl-ext=+__opencl_c_generic_address_space"},
      {"#ifdef __AMD__\n#define N 1\n#endif\nkernel void k(global int* p) { *p = N; }",
       {},
       "-D__AMD__"},
  };
  for (const auto& [source, options, remedy] : cases) {
    EXPECT_THAT(build(source, options),
                FailsWith(1, "note: 'k.cl' compiles with " + std::string{remedy} + "\n"));
  }
  EXPECT_THAT(build(only_on_intel), FailsWith(1, "with -t source"));
  EXPECT_THAT(clpc({"check", "k.cl"}), FailsWith(1, "cl_intel_required_subgroup_size"));
  EXPECT_THAT(clpc({"check", "k.cl", "--profile", "intel-gpu,adreno"}), Succeeds());
  EXPECT_THAT(build(only_on_intel, {"-cl-ext=+cl_intel_required_subgroup_size"}), Succeeds());
  EXPECT_THAT(build(only_on_intel + std::string{"int f(void) { return typo; }"}).err,
              AllOf(HasSubstr("'typo'"), Not(HasSubstr("compiles with"))));
}

TEST_F(Porting, TheSourceTargetTakesWhatSomeDeviceCompiles) {
  ASSERT_THAT(build(only_on_intel, {"-t", "source"}), SucceedsSilently());
  EXPECT_THAT(image_names(), ElementsAre("source"));
  EXPECT_THAT(build("kernel void k(global int* p) { *p = typo; }", {"-t", "source"}),
              FailsWith(1, "'typo'"));
  EXPECT_THAT(build(fill_kernel, {"-t", "source", "--no-source"}), FailsWith(2, "no image"));
  EXPECT_THAT(build(fill_kernel, {"-t", "source", "-cl-std=CLC++"}), FailsWith(2, "no image"));
}

TEST_F(Porting, VendorsOptionsReachOnlyTheirOwnTools) {
  write("k.cl", fill_kernel);
  // So that no CUDA is needed, this ptxas prints its options and copies nothing.
  write("ptxas",
        "#!/bin/sh\n[ \"$1\" = --help ] && echo \"'sm_90'\" && exit\n"
        "echo \"given $4 and $5\"; for last; do :; done; echo cubin >\"$last\"\n");
  ASSERT_THAT(run({"chmod", "+x", "ptxas"}), Succeeds());
  const test::Run result =
      clpc({"k.cl", "-o", "k.clpb", "-t", "spirv,native,nvidia:sm_90,amd:gfx1030,intel:tgllp",
            "--ptxas", "./ptxas", "-cl-nv-verbose", "-cl-nv-maxrregcount=64", "-cl-nv-opt-level=2",
            "-cl-intel-256-GRF-per-thread", "-cl-no-subgroup-ifp"});
  EXPECT_THAT(result, SucceedsSaying("given --maxrregcount=64 and --opt-level=2"));
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb", "-cl-nv-verbos"}), FailsWith(2, "NVIDIA's are"));
  EXPECT_THAT(clpc({"k.cl", "-o", "k.clpb", "-cl-intel-a b"}), FailsWith(2, "unknown option"));
}

TEST_F(Porting, ConcatenatedFilesAreOneProgram) {
  write("types.cl", "\xEF\xBB\xBF#define N 3\r\ntypedef int Word; // no final newline");
  write("first one.cl", "kernel void first(global Word* p) { *p = N; }");
  write("last.cl", "kernel void last(global Word* p) {\n  *p = N + M; }");
  const Words files{"--concatenate", "types.cl", "first one.cl", "last.cl"};
  const auto with_files = [&](Words words) {
    words.insert(words.end(), files.begin(), files.end());
    return clpc(words);
  };
  EXPECT_THAT(with_files({"-o", "k.clpb"}), FailsWith(1, "last.cl:2:12: error"));
  ASSERT_THAT(with_files({"-o", "k.clpb", "-DM=1", "-MF", "k.d"}), SucceedsSilently());
  EXPECT_EQ(bundle::open_contents(path("k.clpb")).name, "types");
  EXPECT_EQ(variant().kernels.size(), 2U);
  EXPECT_THAT(read("k.d"), AllOf(HasSubstr("types.cl"), HasSubstr("one.cl"), HasSubstr("last.cl")));
  EXPECT_THAT(with_files({"check", "-DM=1"}), Succeeds());
  EXPECT_THAT(with_files({"check"}), FailsWith(1, "'M'"));
  EXPECT_THAT(with_files({"-o", "k.clpb", "-DM=1", "gone.cl"}), FailsWith(2, "gone.cl"));
}

TEST_F(Porting, AnOlderCppGetsOneClearError) {
  ASSERT_THAT(build(fill_kernel), Succeeds());
  ASSERT_THAT(clpc({"k.clpb", "-o", "k.hpp"}), Succeeds());
  write("main.cpp", "#include \"k.hpp\"\n");
  for (const char* compiler : {"g++", "clang++-22"}) {
    const test::Run result =
        run({compiler, "-std=c++11", "-fsyntax-only", public_headers(), "main.cpp"});
    EXPECT_THAT(result, FailsWith(1, "needs C++17"));
    EXPECT_LT(base::split(result.err, "\n").size(), 20U) << result.err;
  }
}

TEST_F(Porting, AFileOfDevicesGivesEachItsBestImage) {
  using nlohmann::json;
  const json local = json::parse(clpc({"devices", "--json"}).out)["platforms"][0];
  const auto platform = [&](const char* name, const char* vendor, const json& device) {
    json whole = local["devices"][0];
    whole["type"] = "gpu";
    whole.update(device);
    return json{{"name", name}, {"vendor", vendor}, {"devices", json::array({whole})}};
  };
  const json platforms{
      platform("NVIDIA CUDA", "NVIDIA Corporation", {{"offline_target", "nvidia:sm_86"}}),
      platform("AMD Accelerated Parallel Processing", "Advanced Micro Devices, Inc.",
               {{"name", "gfx906:xnack-"}}),
      platform("Intel(R) OpenCL Graphics", "Intel(R) Corporation", {{"architecture", 12 << 22}}),
      platform("rusticl", "Mesa", {{"spirv_versions", {"1.0", "1.2"}}, {"extensions", {"cl_x"}}}),
      local};
  write("my lab.json", json{{"platforms", platforms}}.dump());
  const test::Run result = build("kernel void k(global int* p) {\n#ifdef cl_x\n*p = 1;\n#endif\n}",
                                 {"-t", "device:my lab.json", "-MF", "k.d"});
  ASSERT_THAT(result, SucceedsSaying("gets only the source"));
  EXPECT_THAT(image_names(), testing::UnorderedElementsAre("nvidia:sm_86:ptx", "amd:gfx906:xnack-",
                                                           "intel:12.0.0", "spirv:1.2", "source"));
  EXPECT_THAT(variant().images[3].conditions,
              testing::Contains(bundle::Setting{"defined", "cl_x"}));
  EXPECT_THAT(read("k.d"), HasSubstr("lab.json"));
  EXPECT_THAT(build(fill_kernel, {"-t", "device:gone.json"}), FailsWith(2, "gone.json"));
}

}  // namespace
}  // namespace clpc::test
