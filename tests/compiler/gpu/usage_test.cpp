// Seeing what was built: listings, occupancy, and the budgets that fail a build.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "devices/tools/ptxas.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;

/// Keeps `VALUES` numbers alive through a loop, and has `FLOATS` of local memory.
constexpr const char* hungry_kernel = R"(kernel void k(global float* p, int rounds) {
  local float shared[FLOATS];
  float own[VALUES];
#pragma unroll
  for (int i = 0; i < VALUES; ++i) { own[i] = p[get_global_id(0) + i * rounds]; }
  shared[get_local_id(0) % FLOATS] = own[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < VALUES; ++i) { own[i] = own[i] * own[(i + 1) % VALUES] + shared[round]; }
  }
#pragma unroll
  for (int i = 0; i < VALUES; ++i) { p[get_global_id(0) + i * rounds] = own[i]; }
})";

class GpuUsage : public CommandTest {
 protected:
  void SetUp() override { write("k.cl", hungry_kernel); }

  test::Run build(const std::string& options, const Variables& variables = {}) const {
    return clpc(base::split("k.cl -o k.clpb " + options), variables);
  }

  json usage(const std::string& options) const {
    EXPECT_THAT(build(options), Succeeds());
    return json::parse(clpc({"inspect", "k.clpb", "--json"}).out)["images"][0]["usage"]["k"];
  }

  /// As the tests that need the GPU itself, those that need CUDA may be skipped anywhere.
  static void require_ptxas() {
    if (devices::find_ptxas("").empty()) {
      std::cout << "SKIPPED: cubins for NVIDIA's GPUs need CUDA's ptxas\n";
      std::exit(77);  // NOLINT(concurrency-mt-unsafe)
    }
  }
};

TEST_F(GpuUsage, OccupancyOnAmdIsLlvms) {
  std::set<std::string> limits;
  for (const char* target :
       {"gfx906", "gfx90a", "gfx1010", "gfx1030", "gfx1030 -mwavefrontsize64"}) {
    for (const char* sizes :
         {"-DVALUES=2 -DFLOATS=4", "-DVALUES=70 -DFLOATS=4", "-DVALUES=2 -DFLOATS=5000"}) {
      const std::string options = base::join({sizes, target}, " -t amd:");
      SCOPED_TRACE(options);
      const json found = usage(options);
      EXPECT_THAT(clpc(base::split("k.cl -S " + options)).out,
                  HasSubstr("; Occupancy: " + found["waves"].dump() + "\n"));
      EXPECT_EQ(found["simd_width"],
                base::contains(target, "gfx9") || base::contains(target, "64") ? 64 : 32);
      limits.insert(found["limited_by"].get<std::string>());
    }
  }
  EXPECT_THAT(limits, testing::ElementsAre("", "local memory", "registers"));
}

TEST_F(GpuUsage, OccupancyOnNvidiaFollowsRegistersMemoryAndSize) {
  require_ptxas();
  const auto occupancy = [&](const std::string& options) {
    const json found = usage("-t nvidia:sm_90 " + options);
    return found["occupancy"].dump() + " " + found["limited_by"].get<std::string>();
  };
  EXPECT_EQ(occupancy("-DVALUES=2 -DFLOATS=4"), "100 ");
  EXPECT_EQ(occupancy("-DVALUES=2 -DFLOATS=4 --local-size k=32"), "50 work-group size");
  EXPECT_EQ(occupancy("-DVALUES=2 -DFLOATS=10000"), "62 local memory");
  EXPECT_EQ(occupancy("-DVALUES=100 -DFLOATS=4 -Xptxas --maxrregcount=64"), "50 registers");
  EXPECT_THAT(clpc({"inspect", "k.clpb"}).out,
              HasSubstr("occupancy 50% in groups of 256, limited by registers"));
}

TEST_F(GpuUsage, ADeclaredSizeCanLaunch) {
  require_ptxas();
  const std::string options = "-t nvidia:sm_90 -DVALUES=120 -DFLOATS=4";
  EXPECT_GT(usage(options)["registers"], 64);
  EXPECT_EQ(usage(options + " --local-size k=1024")["registers"], 64);
  EXPECT_EQ(usage(options + " --local-size k=576")["registers"], 96);
  EXPECT_THAT(build(options + " --local-size k=2048"),
              FailsWith(1, "runs at most 1024 work-items"));
  EXPECT_THAT(build(options + " --local-size k=2048 --local-size k=64"), SucceedsSaying("warning"));
  EXPECT_THAT(build(options + " -Xptxas -v").err, HasSubstr("bytes spill stores"));
}

TEST_F(GpuUsage, AKernelOverItsBudgetFailsTheBuildAlsoFromTheCache) {
  const Variables cache{{"CLPC_CACHE_DIR", path("cache")}};
  const std::string options =
      "-t amd:gfx906 -DFLOATS=4 --local-size k=1024 --variant VALUES=2,100 ";
  ASSERT_THAT(build(options + "--max-registers 64 --min-occupancy 40", cache), SucceedsSilently());
  const std::string earlier = read("k.clpb");
  const std::string start = "in amd:gfx906, the kernel 'k' of 'k' with VALUES=100 ";
  EXPECT_THAT(build(options + "--max-registers 63", cache),
              FailsWith(1, start + "uses 64 registers"));
  EXPECT_THAT(build(options + "--max-spill 0", cache), FailsWith(1, start + "spills "));
  EXPECT_THAT(build(options + "--min-occupancy 41", cache),
              FailsWith(1, start + "has an occupancy of 40% in groups of 1024"));
  EXPECT_EQ(read("k.clpb"), earlier);
}

TEST_F(GpuUsage, ABudgetThatNothingIsMeasuredAgainstIsAnError) {
  const std::string sizes = "-DVALUES=2 -DFLOATS=4 ";
  EXPECT_THAT(build(sizes + "--max-spill 0"),
              FailsWith(2, "need an nvidia:, amd: or intel: target"));
  EXPECT_THAT(build(sizes + "--max-spill 0 -t nvidia:sm_90", without_cuda),
              FailsWith(2, "install ptxas"));
  EXPECT_THAT(build(sizes + "--min-occupancy 101"), FailsWith(2, "--min-occupancy"));
}

TEST_F(GpuUsage, MachineCodeIsDisassembled) {
  ASSERT_THAT(build("-DVALUES=2 -DFLOATS=4 -g -t amd:gfx1030,intel:tgllp"), Succeeds());
  const auto listing = [&](const char* image) {
    return clpc({"inspect", "k.clpb", "--disassemble", image});
  };
  EXPECT_THAT(listing("amd").out,
              testing::AllOf(HasSubstr("s_barrier"), HasSubstr("k.cl:7\n;   barrier(CLK_LOCAL")));
  EXPECT_THAT(listing("intel:tgllp").out,
              testing::AllOf(HasSubstr("// kernel k\n"), HasSubstr("sync.bar")));
  EXPECT_THAT(listing("nvidia"), FailsWith(2, "it has amd:gfx1030, intel:tgllp, source"));
}

TEST_F(GpuUsage, ACubinIsDisassembled) {
  require_ptxas();
  ASSERT_THAT(build("-DVALUES=2 -DFLOATS=4 -t nvidia:sm_90"), Succeeds());
  const Words command{"inspect", "k.clpb", "--disassemble", "nvidia:sm_90:cubin"};
  EXPECT_THAT(clpc(command, {{"CUDA_PATH", CLPC_NVDISASM_PREFIX}}).out, HasSubstr("BAR.SYNC"));
  EXPECT_THAT(clpc(command, without_cuda), FailsWith(2, "nvdisasm is not on PATH"));
}

TEST_F(GpuUsage, TextIsPrintedAfterThePreprocessorOrTheCompiler) {
  write("k.cl",
        "#include \"a.h\"\n#ifdef __AMDGCN__\nkernel void k(global T* p) { *p = A; }\n#endif\n");
  write("a.h", "#define A 42\ntypedef int T;\n");
  const std::string text = clpc({"k.cl", "-E", "-t", "amd:gfx1030"}).out;
  EXPECT_THAT(text, testing::AllOf(testing::StartsWith("#line 1 \"k.cl\""),
                                   HasSubstr("typedef int T;"), HasSubstr("*p = 42;")));
  write("again.cl", text);
  EXPECT_THAT(clpc({"again.cl", "-S"}).out, HasSubstr("OpConstant %uint 42"));
  EXPECT_THAT(clpc({"again.cl", "-S", "-t", "nvidia:sm_90", "-o", "k.s"}), Succeeds());
  EXPECT_THAT(read("k.s"), HasSubstr(".entry k("));
  EXPECT_THAT(clpc({"again.cl", "-E", "-o", "again.cl"}), FailsWith(2, "it is also the input"));
  EXPECT_THAT(clpc({"absent.cl", "-E"}), FailsWith(2, "absent.cl"));
}

}  // namespace
}  // namespace clpc::test
