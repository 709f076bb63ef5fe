// The GPU targets, as far as they can be judged with no GPU.
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "devices/tools/ptxas.hpp"
#include "support/drivers.hpp"

namespace clpc::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;

constexpr const char* mixed_kernel = R"(
typedef struct { char a; float4 b; } Pair;
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void mixed(global float* out, constant int* table, local float* scratch, Pair pair, short3 v,
                  read_only image2d_t picture, sampler_t sampler) {
  local float shared[32];
  float own[500];
  for (int i = 0; i < 500; ++i) { own[i] = exp(out[i]); }
  shared[get_local_id(0)] = scratch[0] = own[table[0]] + pair.b.y + v.z;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = shared[table[1]] + read_imagef(picture, sampler, (int2)0).x;
  printf("%d\n", pair.a);
})";

class GpuTargets : public CommandTest {
 protected:
  /// What `clpc inspect --json` says of the images.
  json images_of(const std::string& source, const std::string& targets,
                 const Variables& variables = {}) const {
    write("k.cl", source);
    EXPECT_THAT(clpc({"k.cl", "-t", targets, "-o", "k.clpb"}, variables), Succeeds());
    return json::parse(clpc({"inspect", "k.clpb", "--json"}).out)["images"];
  }

  test::Run compile_to_ptx(const std::string& source, Words options = {}) const {
    write("k.cl", source);
    options.insert(options.end(), {"k.cl", "-w", "-t", "nvidia:sm_90", "-o", "k.ptx"});
    return clpc(options, without_cuda);
  }

  static Words names_of(const json& images) {
    Words names;
    for (const json& image : images) {
      names.push_back(image["name"]);
    }
    return names;
  }
};

TEST_F(GpuTargets, EachArchitectureGetsThePtxThatItWouldGetAlone) {
  const auto ptx_for = [&](const std::string& architecture, const std::string& targets) {
    EXPECT_THAT(clpc({"k.cl", "-w", "-t", targets, "-o", "k.clpb"}, without_cuda), Succeeds());
    return clpc({"inspect", "k.clpb", "--disassemble", "nvidia:" + architecture + ":ptx"}).out;
  };
  const std::string all = "nvidia:sm_90,nvidia:sm_61,nvidia:sm_75,nvidia:sm_80";
  write("k.cl", "kernel void k(global float* p) { *p = exp(*p); }");
  for (const auto& [name, version] :
       {std::pair{"sm_61", "5.0"}, {"sm_75", "6.3"}, {"sm_80", "7.0"}}) {
    const std::string ptx = ptx_for(name, all);
    EXPECT_EQ(ptx, ptx_for(name, std::string{"nvidia:"} + name));
    EXPECT_THAT(ptx, HasSubstr(std::string{".version "} + version + "\n.target " + name + ","));
    EXPECT_EQ(base::starts_with(ptx, "// For sm_75 to sm_90"), name != std::string{"sm_61"});
  }
  write("k.cl",
        "kernel void k(global int* p) {\n#if __has_builtin(__nvvm_redux_sync_add)\n"
        "*p = 8080;\n#else\n*p = 7575;\n#endif\n}");
  EXPECT_THAT(ptx_for("sm_75", all), HasSubstr("7575"));
  EXPECT_THAT(ptx_for("sm_80", all), HasSubstr("8080"));
  write("k.cl", "kernel void k(global int* p) { *p = __nvvm_redux_sync_add(*p, -1); }");
  EXPECT_THAT(ptx_for("sm_80", "nvidia:sm_80"), HasSubstr("redux.sync.add"));
}

TEST_F(GpuTargets, AFiltersWindowIsUnrolledAndALoopOfUnknownLengthIsLeftToPtxas) {
  ASSERT_THAT(compile_to_ptx(R"(
    float weight(float t) {
      for (int i = 0; i < 10; ++i) { t = (t * (3 - fabs(t)) - i) / (t + 7); }
      return t;
    }
    kernel void window(global float* p, float x) {
      for (int i = 0; i < 6; ++i) { p[i] *= weight(x + i); }
    })"),
              Succeeds());
  EXPECT_THAT(read("k.ptx"), Not(HasSubstr("bra")));
  ASSERT_THAT(
      compile_to_ptx("kernel void k(global float* p, int n) { while (n-- > 0) { p[n] *= 3; } }"),
      Succeeds());
  EXPECT_THAT(read("k.ptx"), Not(HasSubstr("nounroll")));
}

TEST_F(GpuTargets, MemoryThatIsReadSixteenBytesAtATimeIsAlignedToThem) {
  ASSERT_THAT(compile_to_ptx("kernel void k(global int* p) { *p = work_group_reduce_add(*p); }",
                             {"-cl-std=CL2.0"}),
              Succeeds());
  EXPECT_THAT(read("k.ptx"), HasSubstr(".shared .align 16 .b8 __clpc_warp_totals"));
}

TEST_F(GpuTargets, WithoutPtxasThereIsPtxOfTheOldestVersionAndAWarning) {
  write("k.cl", fill_kernel);
  const test::Run result =
      clpc({"k.cl", "-t", "nvidia:sm_61,nvidia:sm_120", "-o", "k.clpb"}, without_cuda);
  EXPECT_THAT(
      result,
      SucceedsSaying(
          "ptxas is not on PATH or under CUDA_PATH, so nvidia:sm_61 gives PTX and no cubin"));
  EXPECT_THAT(names_of(json::parse(clpc({"inspect", "k.clpb", "--json"}).out)["images"]),
              ElementsAre("nvidia:sm_120:ptx", "nvidia:sm_61:ptx", "source"));
  EXPECT_THAT(
      clpc({"inspect", "k.clpb", "--disassemble", "nvidia:sm_61"}).out,
      AllOf(HasSubstr(".version 5.0\n.target sm_61, texmode_independent"), HasSubstr("%envreg3")));
  EXPECT_THAT(clpc({"inspect", "k.clpb", "--disassemble", "nvidia:sm_120"}).out,
              HasSubstr(".version 8.7\n"));
}

TEST_F(GpuTargets, PtxDeclaresParametersAsTheDriverDoes) {
  ASSERT_THAT(compile_to_ptx(mixed_kernel), SucceedsSilently());
  EXPECT_THAT(read("k.ptx"), HasSubstr(R"(.entry mixed(
	.param .u64 .ptr .global .align 4 mixed_param_0,
	.param .u64 .ptr .const .align 4 mixed_param_1,
	.param .u64 .ptr .shared .align 4 mixed_param_2,
	.param .align 16 .b8 mixed_param_3[32],
	.param .align 8 .b8 mixed_param_4[8],
	.param .texref mixed_param_5,
	.param .samplerref mixed_param_6
)
.reqntid 8, 4, 1)"));
}

TEST_F(GpuTargets, NamesThatPtxCannotHoldAreRefusedForKernelsAndChangedOtherwise) {
  EXPECT_THAT(compile_to_ptx("\nkernel void glätten(void) {}"),
              FailsWith(1, "k.cl:2: error: the kernel name 'glätten', which is not ASCII,"));
  EXPECT_THAT(compile_to_ptx("kernel void WARP_SZ(void) {}"),
              FailsWith(1, "k.cl:1: error: the kernel name 'WARP_SZ', which PTX reserves,"));
  ASSERT_THAT(compile_to_ptx(R"(constant int größe[] = {1, 5, 2};
    __attribute__((noinline)) int WARP_SZ(int i) { return größe[i]; }
    kernel void k(global int* p) { local int ä[4]; ä[*p] = p[1]; barrier(1); *p = WARP_SZ(ä[p[2]]); })"),
              Succeeds());
  EXPECT_THAT(read("k.ptx"), AllOf(Not(HasSubstr("WARP_SZ")), Not(HasSubstr("\xC3")),
                                   Not(HasSubstr(std::string(1, '\0')))));
}

TEST_F(GpuTargets, VectorsOfThreeKeepTheirRoomInNvidiasInitialisers) {
  ASSERT_THAT(compile_to_ptx(R"(typedef struct { char3 v; char n; } S;
    constant S table[] = {{(char3)(1, 2, 3), 4}, {(char3)(5, 6, 7), 8}};
    constant uchar3 plain[] = {(uchar3)(11, 12, 13), (uchar3)(14, 15, 16)};
    kernel void k(global int* p) { *p = table[*p].n + table[p[1]].v.y + plain[*p].x; })"),
              Succeeds());
  EXPECT_THAT(read("k.ptx"), AllOf(HasSubstr("{1, 2, 3, 0, 4, 0, 0, 0, 5, 6, 7, 0, 8"),
                                   HasSubstr("{11, 12, 13, 0, 14, 15, 16")));
}

TEST_F(GpuTargets, OptionsChooseNvidiasArithmetic) {
  const char* source =
      "kernel void k(global float* x) { x[0] = sqrt(x[1] / x[2]); x[3] = sin(x[4]); }";
  ASSERT_THAT(compile_to_ptx(source), Succeeds());
  EXPECT_THAT(read("k.ptx"), AllOf(HasSubstr("div.full.f32"), HasSubstr("sqrt.approx.f32"),
                                   Not(HasSubstr("sin.approx"))));
  ASSERT_THAT(
      compile_to_ptx(source, {"-cl-fp32-correctly-rounded-divide-sqrt", "-cl-denorms-are-zero"}),
      Succeeds());
  EXPECT_THAT(read("k.ptx"), AllOf(HasSubstr("div.rn.ftz.f32"), HasSubstr("sqrt.rn.ftz.f32")));
  ASSERT_THAT(compile_to_ptx(source, {"-cl-fast-relaxed-math"}), Succeeds());
  EXPECT_THAT(read("k.ptx"), HasSubstr("sin.approx.ftz.f32"));
}

TEST_F(GpuTargets, EachBuiltInThatNvidiaLacksIsNamedAtItsLine) {
  write("k.ptx", "earlier");
  write("lib.h", "\nint total(int x) { return sub_group_non_uniform_reduce_add(x); }\n");
  const test::Run result = compile_to_ptx(R"(#include "lib.h"
int unused(int x) { return sub_group_elect(); }
__attribute__((intel_reqd_sub_group_size(64))) kernel void k(global float* out, read_only pipe int p) {
  out[0] = total(get_sub_group_id());
  read_pipe(p, (global int*)out);
})",
                                          {"-cl-std=CL2.0",
                                           "-cl-ext=+cl_khr_subgroups,+cl_khr_subgroup_non_uniform_"
                                           "arithmetic,+cl_khr_subgroup_non_uniform_vote"});
  for (const char* message :
       {"lib.h:2:27: error: 'sub_group_non_uniform_reduce_add' is not available for nvidia:sm_90",
        "k.cl:3: error: a sub-group size of 64", "k.cl:5:3: error: 'read_pipe'"}) {
    EXPECT_THAT(result, FailsWith(1, message));
  }
  EXPECT_THAT(result.err, Not(HasSubstr("sub_group_elect")));
  EXPECT_EQ(read("k.ptx"), "earlier");
}

TEST_F(GpuTargets, WhatNvidiasDriverLacksHasItsMacroOnlyOnRequest) {
  write("k.cl", R"(kernel void k(global float* out) {
      #if defined(cl_khr_fp16) && defined(cl_khr_subgroups)
      #pragma OPENCL EXTENSION cl_khr_fp16 : enable
      *out = sub_group_reduce_add(fabs((half)*out));
      #endif
      })");
  const Words command{"k.cl", "-w", "-t", "nvidia:sm_50", "-o", "k.clpb"};
  const auto build = [&](Words words) {
    words.insert(words.end(), command.begin(), command.end());
    EXPECT_THAT(clpc(words, without_cuda), SucceedsSilently());
    EXPECT_THAT(clpc({"k.clpb", "-o", "k.ptx"}), Succeeds());
    return clpc({"inspect", "k.clpb"}).out + read("k.ptx");
  };
  EXPECT_THAT(build({}), AllOf(HasSubstr(".version 4.3"), Not(HasSubstr("shfl"))));
  // The image must not ask the device for them either.
  EXPECT_THAT(build({"-cl-ext=+cl_khr_fp16,+cl_khr_subgroups"}),
              AllOf(HasSubstr(".version 6.2"), HasSubstr("shfl.sync"), Not(HasSubstr("cl_khr_"))));
}

TEST_F(GpuTargets, TheKernelsOfTheGpuTestsCompile) {
  for (const char* name : {"atomics", "conversions", "images", "work_items"}) {
    EXPECT_THAT(clpc({checked_in("tests/compiler/gpu/kernels/") + name + ".cl", "-w",
                      "-cl-std=CL2.0", "-t", "nvidia:sm_50,amd:gfx906", "-o", "k.clpb"},
                     without_cuda),
                SucceedsSilently());
  }
  for (const char* name :
       {"classes.clcpp", "extensions.cl", "groups.cl", "halves.cl", "images.cl"}) {
    const std::string_view file = name;
    EXPECT_THAT(
        clpc(
            {checked_in("tests/compiler/gpu/kernels/") + name, "-w", "-t", "nvidia:sm_50", "-o",
             "k.clpb", file == "classes.clcpp" ? "-cl-std=CLC++2021" : "-cl-std=CL3.1",
             "-cl-ext=+cl_khr_fp16,+cl_intel_subgroups,+__opencl_c_work_group_collective_functions",
             file == "extensions.cl"
                 ? "-cl-ext=+__opencl_c_generic_address_space"
                 : "-cl-ext=+__opencl_c_read_write_images,+__opencl_c_atomic_order_acq_rel"},
            without_cuda),
        SucceedsSilently());
  }
}

TEST_F(GpuTargets, AnImageAssumesOnlyWhatTheRuntimeCanSeeWithoutACompiler) {
  const json images = images_of(R"(kernel void k(global int* out) {
      #if defined(__NV_CL_C_VERSION) && !defined(__CUDA_ARCH__) && defined(cl_khr_fp64)
        *out = 1000 + __OPENCL_VERSION__;
      #endif
      })",
                                "nvidia:sm_90", without_cuda);
  EXPECT_EQ(images[0]["conditions"], json::parse(R"([{"name": "nvidia_ptx", "value": "90"},
                                                     {"name": "defined", "value": "cl_khr_fp64"}])"));
  EXPECT_THAT(clpc({"inspect", "k.clpb", "--disassemble", "nvidia"}).out, HasSubstr("1120"));
}

TEST_F(GpuTargets, CubinsAreReproducibleAndReportTheirUse) {
  const std::string ptxas = devices::find_ptxas("");
  if (ptxas.empty()) {
    // As the tests that need the GPU itself, this may be skipped anywhere.
    std::cout << "SKIPPED: cubins for NVIDIA's GPUs need CUDA's ptxas\n";
    std::exit(77);  // NOLINT(concurrency-mt-unsafe)
  }
  const json images = images_of(mixed_kernel, "nvidia:sm_90");
  ASSERT_THAT(names_of(images), ElementsAre("nvidia:sm_90:cubin", "nvidia:sm_90:ptx", "source"));
  const json& usage = images[0]["usage"]["mixed"];
  EXPECT_EQ(usage["local_bytes"], 128);
  EXPECT_GE(usage["private_bytes"], 2000);
  EXPECT_GT(usage["registers"], 8);
  EXPECT_THAT(clpc({"inspect", "k.clpb"}).out,
              ContainsRegex("kernel mixed: [0-9]+ registers, 0 spill bytes, 128 local bytes"));

  const std::string cuda = ptxas.substr(0, ptxas.rfind("/bin/"));
  ASSERT_THAT(clpc({"k.cl", "-t", "nvidia:sm_90", "-o", "again.clpb"},
                   {{"PATH", "/nowhere"}, {"CUDA_PATH", cuda}}),
              SucceedsSilently());
  EXPECT_EQ(read("again.clpb"), read("k.clpb"));
  ASSERT_THAT(
      clpc({"k.cl", "-g", "-t", "nvidia:sm_90", "--ptxas", ptxas, "-o", "k.cubin"}, without_cuda),
      SucceedsSilently());
  EXPECT_THAT(read("k.cubin"), AllOf(testing::StartsWith("\177ELF"), HasSubstr(".debug_line")));
}

TEST_F(GpuTargets, AmdsMetadataAgreesWithTheInterface) {
  const json images = images_of(mixed_kernel, "amd:gfx1030");
  EXPECT_EQ(images[0]["usage"]["mixed"]["local_bytes"], 128);
  EXPECT_GE(images[0]["usage"]["mixed"]["private_bytes"], 2000);
  ASSERT_THAT(clpc({"k.clpb", "-o", "k.hsaco"}), Succeeds());
  const std::string notes = run({"llvm-readelf-22", "--notes", "k.hsaco"}).out;
  Words arguments;
  std::string size;
  for (const std::string& line : base::split(notes, "\n")) {
    const Words words = base::split(line, " :-");
    if (words.size() == 2 && words[0] == ".size") {
      size = words[1];
    } else if (words.size() == 2 && words[0] == ".value_kind" &&
               !base::starts_with(words[1], "hidden")) {
      arguments.push_back(words[1] + " " + size);
    }
  }
  EXPECT_THAT(arguments,
              ElementsAre("global_buffer 8", "global_buffer 8", "dynamic_shared_pointer 4",
                          "by_value 32", "by_value 8", "image 8", "sampler 8"));
  EXPECT_THAT(notes,
              AllOf(HasSubstr("amdgcn-amd-amdhsa--gfx1030"), HasSubstr("hidden_global_offset_x"),
                    HasSubstr("hidden_printf_buffer"), HasSubstr("amdhsa.printf"),
                    ContainsRegex("reqd_workgroup_size:\n +- 8\n +- 4\n +- 1\n")));
}

TEST_F(GpuTargets, AmdHasItsMediaFunctionsButNoDeviceQueue) {
  write("k.cl", R"(kernel void k(global uint4* x) {
      #ifdef cl_amd_media_ops
        x[0] = amd_bitalign(x[get_global_id(0)], x[2], x[3]);
      #endif
      #ifdef QUEUE
        enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ x[0] = 1; });
      #endif
      })");
  ASSERT_THAT(clpc({"k.cl", "-t", "amd:gfx1030", "-o", "k.hsaco"}), Succeeds());
  EXPECT_THAT(run({"llvm-objdump-22", "-d", "k.hsaco"}).out, HasSubstr("v_alignbit_b32"));
  EXPECT_THAT(clpc({"k.cl", "-DQUEUE", "-cl-std=CL2.0", "-t", "amd:gfx1030", "-o", "k.hsaco"}),
              FailsWith(1, "k.cl:6:9: error: 'enqueue_kernel' is not available for amd:gfx1030"));
}

TEST_F(GpuTargets, IntelsBinaryIsValidAndHasNoIr) {
  const json images = images_of(mixed_kernel, "intel:tgllp");
  EXPECT_EQ(images[0]["conditions"][0]["value"], "12.0.0");
  EXPECT_EQ(images[0]["usage"]["mixed"]["local_bytes"], 128);
  ASSERT_THAT(clpc({"k.clpb", "-o", "k.bin"}), Succeeds());
  EXPECT_THAT(run({"ocloc", "validate", "-file", "k.bin"}).out,
              AllOf(HasSubstr("Binary is VALID"), HasSubstr("named mixed")));
  EXPECT_THAT(run({"llvm-readelf-22", "--sections", "k.bin"}).out,
              AllOf(HasSubstr(".text.mixed"), Not(HasSubstr(".spv"))));
}

TEST_F(GpuTargets, IntelBuildsAFamilyAndCppAndShowsTheUsersLine) {
  write("k.clcpp",
        "template <class T> T twice(T x) { return x + x; }\nkernel void k(global int* x) { *x = "
        "twice(*x); }");
  ASSERT_THAT(clpc({"k.clcpp", "-t", "intel:gen11", "-o", "k.clpb"}), Succeeds());
  EXPECT_THAT(names_of(json::parse(clpc({"inspect", "k.clpb", "--json"}).out)["images"]),
              ElementsAre("intel:11.0.0", "intel:11.1.0", "intel:11.2.0"));
  write("wide.cl", "\n\nkernel void k(global double* x) { *x *= 3; }");
  EXPECT_THAT(clpc({"wide.cl", "-t", "intel:tgllp", "-o", "k.bin"}), FailsWith(1, "wide.cl:3:"));
}

TEST_F(GpuTargets, LinkedFilesVariantsAndVendorDefinitionsReachEachTarget) {
  write("a.cl", "static int own(void) { return N; }\nkernel void a(global int* x) { *x = own(); }");
  write("b.cl", R"(static int own(void) { return 1; }
      kernel void b(global int* x) { *x = own(); }
      #ifdef VENDOR
      kernel void special(global int* x) { *x = VENDOR; }
      #endif)");
  ASSERT_THAT(clpc({"a.cl", "b.cl", "--name", "k", "--variant", "N=1001,1002", "--vendor-define",
                    "nvidia:VENDOR=777", "--vendor-define", "intel:VENDOR=888", "-t",
                    "nvidia:sm_90,amd:gfx1030,intel:tgllp", "-o", "k.clpb"}),
              Succeeds());
  const json variants = json::parse(clpc({"inspect", "k.clpb", "--json"}).out)["variants"];
  ASSERT_EQ(variants.size(), 2);
  EXPECT_EQ(variants[1]["definitions"]["N"], "1002");
  std::map<std::string, std::size_t> kernels;
  for (const json& image : variants[1]["images"]) {
    kernels[image["name"]] = image["usage"].size();
  }
  EXPECT_EQ(kernels["amd:gfx1030"], 2);
  EXPECT_EQ(kernels["intel:tgllp"], 3);
  EXPECT_THAT(clpc({"inspect", "k.clpb"}).out, HasSubstr("\nVariant N=1002\n"));
  EXPECT_THAT(clpc({"inspect", "k.clpb", "--disassemble", "nvidia"}).out,
              ContainsRegex("Variant N=1001.*, 1001;.*, 777;.*Variant N=1002.*, 1002;"));
}

TEST_F(GpuTargets, WrongNamesAndMissingToolsSayWhatToDo) {
  write("k.cl", fill_kernel);
  const std::pair<const char*, const char*> names[] = {
      {"nvidia", "they are sm_35"},
      {"nvidia:sm_91", "names no NVIDIA architecture"},
      {"amd:gfx9999", "names no AMD GPU"},
      {"amd:gfx1030:xnack+", "'xnack+' in 'amd:gfx1030:xnack+' is no setting of gfx1030"},
      {"intel:--help", "names no Intel GPU"},
      {"intel:1.2.3", "names no Intel GPU"},
  };
  for (const auto& [target, message] : names) {
    EXPECT_THAT(clpc({"k.cl", "-t", target, "-o", "k.clpb"}), FailsWith(2, message));
  }
  const Variables bare{{"PATH", "/nowhere"}, {"CLPC_LIBCLC", path("")}, {"ROCM_PATH", path("")}};
  EXPECT_THAT(clpc({"targets"}, bare).out,
              AllOf(HasSubstr("install libclc-22"), HasSubstr("install rocm-device-libs"),
                    HasSubstr("install intel-opencl-icd")));
  EXPECT_THAT(clpc({"targets"}, without_cuda).out, HasSubstr("But ptxas is not on PATH"));
  write("nvptx64--.bc", "not bitcode");
  EXPECT_THAT(clpc({"k.cl", "-t", "nvidia:sm_90", "-o", "k.clpb"}, bare),
              FailsWith(2, "is not from libclc 22"));
}

}  // namespace
}  // namespace clpc::test
